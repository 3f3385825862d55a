"""An edition as an email: the headers for one recipient, and the body that all share."""

from datetime import UTC, datetime
from email import policy
from email.headerregistry import Address
from email.message import EmailMessage, MIMEPart
from typing import cast

from reporter.render.post import Post

# Seven bits pass through every server unchanged.
POLICY = policy.SMTP.clone(cte_type="7bit")
LONGEST_LINE = 998  # by RFC 5322. At the usual 78, long file names and ids would be encoded.


def headers_of(
    post: Post, sender: Address, recipient: Address, id: str, earlier: list[str], unsubscribe: str
) -> bytes:
    """Header lines to put before the body. `earlier` holds the ids of messages that it corrects."""
    message = EmailMessage(POLICY)
    message["From"] = sender
    message["To"] = recipient
    # Even in a value, the library would decode =?…?= as an encoded word.
    message["Subject"] = " ".join(post.subject.split()).replace("=?", "= ?")
    message["Date"] = datetime.now(UTC)
    message["MIME-Version"] = "1.0"
    message["Auto-Submitted"] = "auto-generated"  # so that no out-of-office reply comes back
    # Folded by the library, a long address would be encoded and no longer work.
    verbatim = {"Message-ID": id, "List-Unsubscribe": f"<{unsubscribe}>"}
    if earlier:
        verbatim |= {"In-Reply-To": earlier[-1], "References": "\r\n ".join(earlier)}
    lines = "".join(f"{name}: {value}\r\n" for name, value in verbatim.items())
    return lines.encode("ascii") + message.as_bytes().removesuffix(b"\r\n")


def body_of(post: Post, domain: str) -> bytes:
    """A text part, the HTML with its charts, and the PDF, from Content-Type onwards."""
    ids = {
        chart.name: f"{post.date}.{post.revision}.{number}@{domain}"
        for number, chart in enumerate(post.charts)
    }
    body = MIMEPart(POLICY)
    body.set_content(post.text, cte="quoted-printable")
    html = post.email_html({name: f"cid:{id}" for name, id in ids.items()})
    body.add_alternative(html, subtype="html", cte="quoted-printable")
    page = cast(MIMEPart, body.get_body(("html",)))
    for chart in post.charts:
        page.add_related(
            chart.path.read_bytes(),
            "image",
            "png",
            cid=f"<{ids[chart.name]}>",
            disposition="inline",
            filename=chart.path.name,
        )
    if post.pdf:
        body.add_attachment(
            post.pdf.read_bytes(), "application", "pdf", filename=f"{post.date}.pdf"
        )
    return body.as_bytes(policy=POLICY.clone(max_line_length=LONGEST_LINE))
