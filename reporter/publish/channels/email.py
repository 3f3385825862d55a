"""One email for each recipient, over SMTP."""

import re
import smtplib
import ssl
from collections.abc import Collection
from contextlib import suppress
from datetime import timedelta
from email.headerregistry import Address
from email.utils import getaddresses
from functools import cached_property
from typing import Annotated, Literal, Self
from urllib.parse import quote

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from reporter.config.base import Table
from reporter.publish import channel
from reporter.publish.channel import Channel, Job, NotSent, Unavailable, Uncertain, fingerprint
from reporter.publish.message import body_of, headers_of
from reporter.publish.secrets import Variable, is_loopback, secret
from reporter.publish.smtp_replies import needs_new_connection, refusal

PORTS = {"starttls": 587, "tls": 465, "none": 25}
ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]+@[\w-]+(\.[\w-]+)*", re.ASCII)


def mailbox(text: str) -> Address:
    """Read `a@example.org` or `Name <a@example.org>`."""
    found = getaddresses([text])
    if len(found) == 1 and text.isprintable():
        name, spec = found[0]
        user, _, domain = spec.rpartition("@")
        with suppress(ValueError):
            domain = domain.encode("idna").decode()
            # The parser closes up spaces, which would turn a slip into someone else's address.
            if ADDRESS.fullmatch(f"{user}@{domain}") and spec in text:
                return Address(name, user, domain)
    raise ValueError('Give one address in each string, as "a@example.org" or "A <a@example.org>".')


def _checked(text: str) -> str:
    mailbox(text)
    return text


def _unsubscribe(text: str) -> str:
    # A page's address goes between < and > in a header, so it is printable ASCII without them.
    return text if re.fullmatch(r"https://[!-;=?-~]+", text) else _checked(text)


def _host(text: str) -> str:
    if not re.fullmatch(r"[\w.-]+|[0-9a-fA-F]*(:[0-9a-fA-F.]*){2,7}", text):
        raise ValueError('Give only the name, like "smtp.example.org". The port has its own key.')
    return text


Mailbox = Annotated[str, AfterValidator(_checked)]


class EmailSettings(Table):
    host: Annotated[str, AfterValidator(_host)]
    port: int | None = Field(None, ge=1, le=65535)
    security: Literal["starttls", "tls", "none"] = "starttls"
    sender: Mailbox = Field(alias="from")
    to: Annotated[
        tuple[Mailbox, ...], BeforeValidator(lambda to: [to] if isinstance(to, str) else to)
    ]
    username: str | None = None
    password_env: Variable | None = None
    unsubscribe: Annotated[str, AfterValidator(_unsubscribe)] | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.username and not self.password_env:
            raise ValueError("Add password_env, the name of the variable that holds the password.")
        if self.password_env and self.security == "none" and not is_loopback(self.host):
            raise ValueError('A password may not travel without TLS. Set security = "starttls".')
        if self.port == PORTS["tls"] and self.security != "tls":
            raise ValueError('Port 465 speaks TLS from the start. Set security = "tls".')
        return self


class Email(Channel[EmailSettings]):
    Settings = EmailSettings
    shares_targets = True  # The first server that takes the message sends it.
    shelf_life = timedelta(days=40)  # Last month's edition still goes, but not a year's backlog.
    _smtp: smtplib.SMTP | None = None
    _body: tuple[object, bytes] = (None, b"")

    @property
    def label(self) -> str:
        return f"{self.kind} {self.settings.host}"

    def targets(self) -> Collection[str]:
        return self._recipients.keys()

    def check(self) -> str:
        sender = mailbox(self.settings.sender).addr_spec
        self._begin(sender)
        return f"The server takes mail from {sender}."

    def send(self, job: Job) -> str:
        post, sender = job.post, mailbox(self.settings.sender)
        recipient = self._recipients[job.target]
        if self._body[0] != post:  # It is encoded once for the whole list.
            self._body = (post, body_of(post, sender.domain))
        # The ids of the revisions that were handed over, so that a correction joins their thread.
        ids = dict(job.progress.get("ids", {}))
        name = fingerprint(self.tracker, post.date, post.revision, job.target)
        own = ids.pop(str(post.revision), f"<{name}@{sender.domain}>")
        headers = headers_of(post, sender, recipient, own, [*ids.values()], self._unsubscribe())

        smtp = self._begin(sender.addr_spec)
        try:
            _expect(smtp.rcpt(recipient.addr_spec), 250, 251)
            _expect(smtp.docmd("DATA"), 354)
            # The server discards a message without its closing dot, so only the dot is in doubt.
            smtp.send((headers + self._body[1]).replace(b"\r\n.", b"\r\n.."))
            job.save(ids=ids | {str(post.revision): own})
            job.point_of_no_return()
            _expect(self._close_message(smtp), *range(200, 300))
        except BaseException as error:
            if isinstance(error, NotSent) and not isinstance(error, Uncertain):
                self._reset(smtp)  # The server has answered, so the connection can be used again.
            else:
                self._hang_up()  # A QUIT could be taken for part of the message.
            if isinstance(error, OSError):
                raise self._unavailable(error) from None
            raise
        return ""

    def close(self) -> None:
        if self._smtp:
            with suppress(OSError):  # Every message is already accepted or refused.
                self._smtp.quit()
        self._hang_up()
        self._body = (None, b"")

    def _reset(self, smtp: smtplib.SMTP) -> None:
        try:
            smtp.rset()
        except OSError:
            self._hang_up()

    def _close_message(self, smtp: smtplib.SMTP) -> tuple[int, bytes]:
        with suppress(OSError):
            if smtp.sock:  # Servers scan the message before they answer.
                smtp.sock.settimeout(5 * channel.TIMEOUT)
            code, words = smtp.docmd(".")
            if 200 <= code < 600:
                return code, words
        raise Uncertain(f"{self.settings.host} took the message and gave no answer.")

    def _begin(self, sender: str) -> smtplib.SMTP:
        """A connection that has accepted the sender."""
        if self._smtp:
            with suppress(OSError):
                code, words = self._smtp.mail(sender)
                if code == 250:
                    return self._smtp
                if not needs_new_connection(code, words):
                    raise refusal(code, words, of_recipient=False)
            self._hang_up()  # Servers limit the messages on one connection.
        try:
            smtp = self._connect()
            code, words = smtp.mail(sender)
            if code != 250:
                raise smtplib.SMTPSenderRefused(code, words, sender)
        except OSError as error:
            self._hang_up()
            raise self._unavailable(error) from None
        return smtp

    def _connect(self) -> smtplib.SMTP:
        settings, sender = self.settings, mailbox(self.settings.sender)
        password = settings.password_env and secret(settings.password_env)
        if password and not password.isascii():
            raise Unavailable(
                f"{settings.password_env} must be ASCII for SMTP. Use an app password."
            )
        place = (settings.host, settings.port or PORTS[settings.security], sender.domain)
        verified = ssl.create_default_context  # smtplib's own accepts any certificate.
        if settings.security == "tls":
            self._smtp = smtplib.SMTP_SSL(*place, timeout=channel.TIMEOUT, context=verified())
        else:
            self._smtp = smtplib.SMTP(*place, timeout=channel.TIMEOUT)
        if settings.security == "starttls":
            self._smtp.starttls(context=verified())
        self._smtp.ehlo_or_helo_if_needed()
        if password:
            self._smtp.login(settings.username or sender.addr_spec, password)
        return self._smtp

    def _hang_up(self) -> None:
        if self._smtp:
            self._smtp.close()
        self._smtp = None

    def _unavailable(self, error: OSError) -> NotSent:
        host = self.settings.host
        if isinstance(error, ssl.SSLCertVerificationError):
            return Unavailable(f"{host} has no valid TLS certificate: {error.verify_message}.")
        if isinstance(error, smtplib.SMTPResponseException):
            return refusal(error.smtp_code, error.smtp_error, of_recipient=False)
        return Unavailable(f"{host}: {str(error).rstrip('.')}. Check host, port and security.")

    def _unsubscribe(self) -> str:
        if given := self.settings.unsubscribe:
            return given if given.startswith("https://") else _mailto(given)
        try:
            return _mailto(self.tracker.contact)
        except ValueError:  # The contact is absent, or is no email address.
            return _mailto(self.settings.sender)

    @cached_property
    def _recipients(self) -> dict[str, Address]:
        return {each.addr_spec.lower(): each for each in map(mailbox, self.settings.to)}


def _mailto(text: str) -> str:
    return f"mailto:{quote(mailbox(text).addr_spec, safe='@')}?subject=unsubscribe"


def _expect(reply: tuple[int, bytes], *good: int) -> None:
    if reply[0] not in good:
        raise refusal(*reply, of_recipient=True)
