"""An edition worded for email, blogs and social sites, with the pictures that they need."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from reporter.render.charts import card, figures
from reporter.render.look import Look, write
from reporter.render.story.blocks import Figure, Section
from reporter.render.story.cells import TableBlock
from reporter.render.story.report import Story

EMAIL_LIMIT = 80_000  # bytes. Gmail clips at about 100,000, and encoding adds some.


def _card(look: Look, page: dict[str, Any], lead: Figure | None) -> bytes:
    words, edition, story = look.words, page["edition"], page["story"]
    day = edition.headline.day
    footer = words("post.card_footer", day=day) if day else ""
    return card.card(
        f"{edition.title}  ·  {words.date(edition.date)}",
        story.title,
        lead.subtitle if lead else story.summary,
        [line for line in (story.warning, footer, lead.source if lead else page["source"]) if line],
        lead.plots[0] if lead else None,
        look.accent,
        words,
    )


def _email(render: Callable[..., str], sections: list[Section]) -> str:
    """The email, less as many of its last tables (and then its commentary) as must go."""
    html = render(sections=sections, shortened=False)
    tables = [
        block for section in sections for block in section.blocks if isinstance(block, TableBlock)
    ]
    while len(html.encode()) > EMAIL_LIMIT:
        if not tables:
            return render(sections=sections, shortened=True, commentary="")
        dropped = tables.pop()
        sections = [replace(s, blocks=[b for b in s.blocks if b is not dropped]) for s in sections]
        html = render(sections=sections, shortened=True)
    return html


def post_values(
    look: Look, page: dict[str, Any], lead: Figure | None, folder: Path
) -> dict[str, Any]:
    """Write the pictures into `folder`, and return the fields of its `Post`."""
    words, edition = look.words, page["edition"]
    story: Story = page["story"]
    charts = []
    for figure in story.figures:
        png, width, height = figures.picture(figure.plots, figure.height, figure.small, words)
        path = f"charts/{figure.name}.png"
        write(folder / path, png)
        charts.append(
            {"name": figure.name, "path": path, "alt": figure.alt, "width": width, "height": height}
        )
    write(folder / "card.png", _card(look, page, lead))
    width, height = card.SIZE

    facts = {
        "corrected": bool(edition.correction),
        "revised": edition.revision > 1,
        "title": story.title,
    }
    subject = words("post.subject", **facts)
    facts |= {
        "subject": subject,
        "summary": story.summary,
        "warning": story.warning,
        "site": edition.title,
        "date": edition.date,
    }
    return {
        "date": edition.date.isoformat(),
        "revision": edition.revision,
        "language": words.tag,
        "site_title": edition.title,
        "author": edition.author,
        "title": story.title,
        "summary": story.summary,
        "subject": subject,
        "url": page["url"],
        "correction": story.correction,
        "text": look.render("email.txt", **page),
        "charts": charts,
        "card": {
            "name": "card",
            "path": "card.png",
            "alt": page["card_alt"],
            "width": width,
            "height": height,
        },
        "pdf": page["pdf"],
        "social": [
            words(f"post.social_{length}", **facts) for length in ("long", "medium", "short")
        ],
        "email": _email(
            lambda **more: look.render("email.html", **page | more), list(story.sections)
        ),
        "blog": look.render("blog.html", **page),
        "blog_pdf_link": look.render("blog-pdf.html"),
    }
