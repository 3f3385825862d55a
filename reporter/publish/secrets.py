"""Secrets: reading them from the environment, where they may travel, and keeping them unseen."""

import base64
import ipaddress
import os
import re
from typing import Annotated
from urllib.parse import quote, urlsplit

from pydantic import AfterValidator

from reporter.errors import ReporterError

_hidden: set[str] = set()
# Session tokens change with every run, so they are known by their shape.
_JWT = re.compile(r"eyJ[\w-]+\.[\w-]+\.[\w-]+")


def hide(*values: str) -> None:
    """Have `redact` blank these, also as a URL or a traceback would spell them."""
    for value in filter(None, map(str.strip, values)):
        _hidden.update((value, quote(value, safe="", errors="replace"), repr(value)[1:-1]))


def redact(text: str) -> str:
    for value in sorted(_hidden, key=len, reverse=True):
        text = text.replace(value, "[secret]")
    return _JWT.sub("[secret]", text)


def secret(variable: str) -> str:
    value = os.environ.get(variable, "").strip()
    if not value:
        raise ReporterError(f"The environment variable {variable} is not set. Set it.")
    if not value.isprintable():
        raise ReporterError(f"{variable} holds a line break or control character. Set it again.")
    hide(value)
    return value


def basic_authorization(username: str, variable: str) -> str:
    """The Authorization header for a name and a password. Its encoded form is hidden too."""
    token = base64.b64encode(f"{username}:{secret(variable)}".encode()).decode()
    hide(token)
    return f"Basic {token}"


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address((host or "").strip("[]")).is_loopback
    except ValueError:
        return False


def safe_url(url: str) -> str:
    """`url` without its last slash, if credentials may be sent there; otherwise a ValueError."""
    # Parsers disagree about where the host ends in an address with @ or a backslash.
    if not re.fullmatch(r"https?://[^/\\@?#\s]+(/[^\\?#\s]*)?", url):
        raise ValueError("Give a plain address, such as https://example.org, with no password.")
    parts = urlsplit(url)
    if parts.scheme == "http" and not is_loopback(parts.hostname):
        raise ValueError("Credentials may not travel without TLS. Use an https:// address.")
    return url.rstrip("/")


def _variable_name(name: str) -> str:
    # Capitals only, so that a secret pasted here is refused and never printed as a name.
    if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", name):
        raise ValueError(
            "Give the name of an environment variable, in capitals, such as BLOG_PASSWORD. "
            "The secret itself does not belong in this file."
        )
    hide(os.environ.get(name, ""))
    return name


SafeUrl = Annotated[str, AfterValidator(safe_url)]
Variable = Annotated[str, AfterValidator(_variable_name)]
