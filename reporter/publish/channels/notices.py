"""Short messages for the tracker's keeper, through Apprise."""

import logging
import re
from datetime import timedelta
from typing import Any, Literal, get_args

from reporter.config.base import Table
from reporter.publish import channel
from reporter.publish.channel import Channel, Job, Unavailable, Uncertain
from reporter.publish.secrets import Variable, is_loopback, secret
from reporter.publish.text import shorten, without_mentions
from reporter.store import faults

HEADINGS = {
    "edition": "new edition",
    "draft": "a draft is waiting",
    "source": "a source needs attention",
    "delivery": "a delivery needs attention",
    "run": "a run failed",
}
Event = Literal["edition", faults.Event]
# Apprise joins the title and the body, and the link takes a line of its own.
LINE_BREAKS = 4
SHORTEST_TEXT = 40  # characters that are kept, however long the title and the link are


class NoticesSettings(Table):
    url_env: Variable
    events: tuple[Event, ...] = get_args(Event)


class Notices(Channel[NoticesSettings]):
    Settings = NoticesSettings
    shelf_life = timedelta(0)

    def carries(self, event: str) -> bool:
        return event in self.settings.events

    def targets(self) -> list[str]:
        return [self.settings.url_env]  # The address itself is the secret.

    def check(self) -> str:
        return f"A valid address for {self._service().service_name}; only a notice can test it."

    def send(self, job: Job) -> str:
        import apprise

        service = self._service()
        event = job.progress.get("event", "edition")
        if event == "edition":
            post = job.post
            heading = HEADINGS[event] if post.revision == 1 else "revised edition"
            text = "\n".join(filter(None, (post.title, post.correction, post.summary)))
            link = post.url or ""
        else:
            heading, text, link = HEADINGS[event], job.progress["text"], ""
        title = without_mentions(f"{self.tracker.title}: {heading}")
        # Apprise does not cut a message to the service's limit.
        room = max(service.body_maxlen - len(title) - len(link) - LINE_BREAKS, SHORTEST_TEXT)
        body = f"{shorten(without_mentions(text), room)}\n{link}".strip()
        level = apprise.NotifyType.INFO if event == "edition" else apprise.NotifyType.WARNING

        job.point_of_no_return()
        _log.lines.clear()
        if apprise.Apprise(service).notify(body, title, level, apprise.NotifyFormat.TEXT):
            return ""
        raise _failure(str(service.service_name), "\n".join(_log.lines))

    def _service(self) -> Any:
        import apprise

        # Its log quotes addresses, so it is read here and passed on to no one.
        logger = logging.getLogger("apprise")
        logger.propagate = False
        logger.setLevel(logging.DEBUG)
        logger.addHandler(_log)

        variable = self.settings.url_env
        # Its own deadline would report failure while a thread goes on sending.
        asset = apprise.AppriseAsset(service_timeout=0, async_mode=False)
        service: Any = apprise.Apprise.instantiate(secret(variable), asset)
        if service is None:
            raise Unavailable(f"{variable} is not one address that Apprise knows. Set it again.")
        if not _is_private(service):
            raise Unavailable(
                f"The address in {variable} would travel without verified TLS. "
                "Use the service's secure scheme, such as jsons:// for json://."
            )
        # These overrule the address, since a retry could send twice and `optional` hides a failure.
        service.redirects, service.retry, service.optional = False, 0, False
        service.socket_read_timeout = channel.TIMEOUT
        return service


def _is_private(service: Any) -> bool:
    """Whether the notice stays on this machine, or travels over verified TLS."""
    if is_loopback(getattr(service, "smtp_host", None) or service.host):
        return True
    # A service with one scheme chooses its own transport; ntfy's own cloud is always https.
    has_choice = service.protocol and service.secure_protocol and service.host
    plain = not service.secure or getattr(service, "secure_mode", None) == "insecure"
    return service.verify_certificate and not (has_choice and plain)


def _failure(name: str, log: str) -> Unavailable | Uncertain:
    """Apprise says only that it failed. Its log tells whether the notice can have arrived."""
    if status := re.search(r"error=(\d{3})\b", log):
        unsure = status[1] in ("500", "502", "504")
        return (Uncertain if unsure else Unavailable)(f"{name} answered {status[1]}.")
    if re.search("Read timed out|Connection aborted|Connection broken|unexpectedly closed", log):
        return Uncertain(f"{name} took the notice and gave no answer.")
    return Unavailable(f"{name} could not be reached, or refused the notice. Check its address.")


class _Log(logging.Handler):
    lines: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        # Debug lines also quote the notice, which may well speak of time-outs.
        line = record.getMessage()
        if record.levelno >= logging.WARNING or line.startswith("Socket Exception"):
            self.lines.append(line)


_log = _Log()
