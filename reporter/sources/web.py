"""One polite, bounded, conditional GET."""

import time
from dataclasses import dataclass
from email.message import Message
from importlib.metadata import version
from typing import Any
from urllib.parse import quote

import requests
import urllib3
from requests.adapters import HTTPAdapter, Retry

from reporter.sources import SourceError
from reporter.sources.grid import check_bytes

# In seconds.
TIMEOUT = 20  # to connect, or to hear anything
DEADLINE = 120  # for the whole body
LONGEST_WAIT = 60  # when the server asks for a pause
BACKOFF = 0.5  # between retries, doubling each time


@dataclass(frozen=True)
class Reply:
    content: bytes
    conditions: dict[str, str]
    charset: str
    # Whether the server said where the body ends. If not, a lost connection looks like the end.
    measured: bool


class Refused(SourceError):
    """The server will not answer this client, or not now."""


class _Retry(Retry):
    def get_retry_after(self, response: Any) -> float | None:
        """Give up for this run where obeying the server would take too long."""
        wait = super().get_retry_after(response)
        if wait and wait > LONGEST_WAIT:
            raise Refused(f"its server asks for a pause of {wait:.0f} seconds. Try later.")
        return wait


def get(url: str, contact: str, conditions: dict[str, str]) -> Reply | None:
    """The body at `url`, or None if it has not changed since `conditions` were noted."""
    retry = _Retry(
        total=3,
        backoff_factor=BACKOFF,
        status_forcelist=(429, 500, 502, 503, 504),
        raise_on_status=False,
    )
    headers = {"User-Agent": _user_agent(contact)} | conditions
    try:
        with requests.Session() as session:
            for scheme in ("http://", "https://"):
                session.mount(scheme, HTTPAdapter(max_retries=retry))
            response = session.get(url, headers=headers, timeout=TIMEOUT, stream=True)
            if response.status_code == 304 and conditions:
                return None
            if response.status_code != 200:
                refused = response.status_code in (403, 429)
                raise (Refused if refused else SourceError)(
                    f"its server answered with HTTP {response.status_code}. "
                    "Check the address or title, or try later."
                )
            content = _body(response)
    except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
        # The library's own message holds the address, and with it any token.
        raise SourceError(
            f"it could not be fetched ({type(error).__name__}). "
            "Check the address and the network, or run with --offline."
        ) from None
    asked = {"If-None-Match": "ETag", "If-Modified-Since": "Last-Modified"}
    measured = response.raw.chunked or response.raw.length_remaining is not None
    # The version of a body that may be incomplete is not noted, or the rest would never be sent.
    noted = {k: response.headers[v] for k, v in asked.items() if measured and v in response.headers}
    media = Message()
    media["Content-Type"] = response.headers.get("Content-Type", "")
    return Reply(content, noted, media.get_content_charset(""), measured)


def _user_agent(contact: str) -> str:
    about = quote(contact, safe=" @:/;+?=&%") or "a poll tracker"
    return f"ReporterBot/{version('reporter')} ({about}) requests/{requests.__version__}"


def _body(response: requests.Response) -> bytes:
    deadline = time.monotonic() + DEADLINE
    content = bytearray()
    try:
        # read1 returns whatever has come, so a server that drips cannot outlast the deadline.
        while chunk := response.raw.read1(2**16, decode_content=True):
            content += chunk
            check_bytes(len(content))
            if time.monotonic() > deadline:
                raise SourceError(f"it took more than {DEADLINE} seconds to arrive. Try later.")
    except urllib3.exceptions.ProtocolError:
        raise SourceError("its download was cut short. Try later.") from None
    return bytes(content)
