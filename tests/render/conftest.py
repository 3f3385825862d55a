"""Two rendered sites that the tests share: a routine one, and a French one of hostile text."""

from dataclasses import replace

import pytest

from tests import editions
from tests.editions import HOSTILE
from tests.render.sites import publish, with_polls
from tests.render.support import tracker_in

COMMENTARY = """# A heading

Some *emphasis*, a [link](https://example.org/note), <script>alert(1)</script>,
![a chart](https://images.example.org/chart.png) and [a trap](javascript:alert(1)).
"""


def _corrected():
    """Both revisions of an earlier edition, with firms and a series that the latest lacks."""
    first = editions.edition("one-poll", date=editions.LAST_EDITION)
    renamed = first.headline.model_copy(update={"name": "earlier"})
    first = first.model_copy(update={"series": {"earlier": renamed}})
    second = first.model_copy(update={"revision": 2, "correction": "A firm was misnamed."})
    return (
        with_polls(first, lambda *_: {"pollster": "Misspelt"}),
        with_polls(second, lambda *_: {"pollster": "Bygone Polls"}),
    )


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("routine")
    tracker = tracker_in(folder, url="https://polls.example.org/federal")
    return publish(tracker, *_corrected(), editions.edition("outlier"), pdf=True)


@pytest.fixture(scope="session")
def hostile_site(tmp_path_factory):
    """Also a corrected edition with commentary, on Letter paper, with a look of its own."""
    folder = tmp_path_factory.mktemp("hostile")
    (folder / "templates").mkdir()
    (folder / "secret.css").write_text("h1::after { content: 'LEAKED' }")
    (folder / "templates" / "custom.css").write_text(
        f"@import url({(folder / 'secret.css').as_uri()}) print; h2::after {{ content: ' §§' }}"
    )
    (folder / "logo.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 1"><path d="M0 0h2v1z"/></svg>'
    )
    report = {"paper": "Letter", "logo": "logo.svg", "accent": "#fc0", "colours": {"Blue": "#000"}}
    tracker = tracker_in(
        folder, language="fr", timezone="Pacific/Honolulu", title=HOSTILE, report=report
    )
    edition = editions.edition(
        "hostile", revision=2, correction=f"{HOSTILE}\x0b", commentary=COMMENTARY
    )
    credit = replace(edition.credits[0], text=HOSTILE, url="javascript:alert(1)")
    printed = dict.fromkeys(edition.headline.answers, 48)
    edition = with_polls(edition, lambda *_: {"link": "javascript:alert(1)", "printed": printed})
    edition = edition.model_copy(update={"credits": (credit,)})
    return publish(tracker, edition.model_copy(update={"revision": 1}), edition, pdf=True)
