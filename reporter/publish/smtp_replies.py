"""What a mail server's refusal means: whom it concerns, and whether it will pass."""

import re

from reporter.publish.channel import NotSent, Refused, Unavailable

# Providers share no status code for their limits, so their words are read too.
THROTTLE = re.compile(
    r"\b[45]\.4\.5\b|\b4\.7\.(0|28)\b|quota|throttl|rate.?limit|too (many|fast|much mail)"
    r"|(sending|daily|hourly|message|connections?) limit|per (second|minute|hour|day)",
    re.IGNORECASE,
)
# The same words are used of a reader's full or busy mailbox, and of one message's size.
ONE_MAILBOX = re.compile(
    r"\b[45]\.(2\.[123]|3\.4)\b|(mailbox|inbox) (is )?(full|over|quota|size)|over.?quota|grey|gray",
    re.IGNORECASE,
)
# Microsoft 365's codes for a login by password that is switched off.
NO_PASSWORDS = re.compile(r"\b5\.7\.139\b|\b5\.7\.30 Basic auth", re.IGNORECASE)
CLOSING, LOGIN_NEEDED = 421, 530


class Throttled(Unavailable):
    """A limit on the sender. Another login would only count against it."""


def refusal(code: int, words: bytes | str, *, of_recipient: bool) -> NotSent:
    """The error for a reply to one recipient's message, or else to the login or the sender."""
    text = words.decode(errors="replace") if isinstance(words, bytes) else words
    answer = f"The mail server answered {code} {text.rstrip('.')}."
    if NO_PASSWORDS.search(text):
        return Unavailable(
            "Microsoft 365 turns off logins by password for SMTP, and reporter has no other kind. "
            "Have the administrator allow SMTP AUTH with basic authentication for this mailbox, "
            f"or send through another provider. {answer}"
        )
    if THROTTLE.search(text) and not (of_recipient and ONE_MAILBOX.search(text)):
        return Throttled(f"The account has reached its provider's limit for now. {answer}")
    if code == CLOSING or (code < 500 and not of_recipient):
        return Unavailable(answer)
    if code == LOGIN_NEEDED or not of_recipient:
        return Unavailable(f"{answer} Check from, username and the password.")
    return Refused(answer) if code >= 500 else NotSent(answer)


def needs_new_connection(code: int, words: bytes) -> bool:
    """Whether the sender was refused only because this connection has carried enough."""
    throttled = isinstance(refusal(code, words, of_recipient=False), Throttled)
    return not throttled or bool(re.search(rb"(?i)(this|one|per) (connection|session)", words))
