"""Calling a service's JSON API with credentials."""

import re
import time
from datetime import datetime
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urlsplit

import requests

from reporter.publish import channel
from reporter.publish.channel import Refused, Unavailable
from reporter.publish.secrets import is_loopback, safe_url

AGENT = "reporter (poll report publisher)"
# These statuses refuse what was sent, so sending it again would not help.
ABOUT_THE_CONTENT = {400, 413, 415, 422}


class Api:
    """Requests are never repeated here: only the channel knows whether that is safe."""

    def __init__(self, root: str, authorization: str = "", **headers: str) -> None:
        self.root = safe_url(root)
        self.host = urlsplit(root).netloc
        self.authorization = authorization
        self.headers = {"User-Agent": AGENT, "Accept": "application/json"} | headers

    def call(self, method: str, path: str, **options: Any) -> Any:
        return self.read(self.request(method, path, **options))

    def request(
        self, method: str, path: str, headers: dict[str, str] | None = None, **options: Any
    ) -> requests.Response:
        # A proxy would carry plain loopback traffic, and so the credentials, off this machine.
        direct = is_loopback(urlsplit(self.root).hostname)
        try:
            return requests.request(
                method,
                self.root + path,
                headers=self.headers | (headers or {}),
                auth=self._authorize,
                allow_redirects=False,
                proxies=dict.fromkeys(("http", "https", "all"), "") if direct else None,
                timeout=channel.TIMEOUT,
                **options,
            )
        except requests.RequestException as error:
            raise Unavailable(f"{self.host} {failure(error)}.") from None

    def read(self, response: requests.Response) -> Any:
        """The answer's JSON, or the error that its status calls for."""
        status = response.status_code
        if 200 <= status < 300:
            try:
                return response.json()
            except ValueError:
                raise Unavailable(
                    f"{self.host} answered with a page, not with its API. Check the channel's url."
                ) from None
        if response.is_redirect:
            raise Unavailable(
                f"{self.host} redirects to {response.headers['Location'].partition('?')[0]}, and "
                "credentials do not follow redirects. Give the service's final address as url."
            )
        message = f"{self.host} answered {status}: {_complaint(response)}."
        if status in ABOUT_THE_CONTENT:
            raise Refused(message)
        if status in (401, 403):
            message += " Check the credentials and their permissions."
        elif status == 404:
            message += " Check the channel's url."
        raise Unavailable(message, _rate_limit_seconds(response) if status in (429, 503) else 0)

    def _authorize(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        # Set through `auth`, because an entry in ~/.netrc would replace a plain header.
        if self.authorization:
            request.headers["Authorization"] = self.authorization
        return request


def failure(error: requests.RequestException) -> str:
    """What a host did, in words."""
    if isinstance(error, requests.Timeout):
        return "did not answer in time"
    if isinstance(error, requests.exceptions.SSLError):
        return "has no valid TLS certificate"
    cause = re.search(r"\[Errno -?\d+\] ([\w ]+)", str(error))
    return f"could not be reached ({cause[1]})" if cause else "broke off the connection"


def error_code(response: requests.Response) -> str:
    """The name that the service gives to its error, or ""."""
    body = _error_body(response)
    return str(body.get("code") or body.get("error") or "")


def _complaint(response: requests.Response) -> str:
    body = _error_body(response)
    words = [str(body[key]).rstrip(".") for key in ("error", "message", "context") if body.get(key)]
    return ": ".join(words) or response.reason


def _error_body(response: requests.Response) -> dict[str, Any]:
    try:
        body = response.json()
        return dict(body["errors"][0] if "errors" in body else body)
    except (ValueError, TypeError, LookupError):
        return {}


def _rate_limit_seconds(response: requests.Response) -> float:
    """How long a rate limit lasts, or 0 if the service does not say."""
    headers = response.headers
    try:
        if after := headers.get("Retry-After"):
            if after.isdigit():
                return float(after)
            return parsedate_to_datetime(after).timestamp() - time.time()
        return datetime.fromisoformat(headers["X-RateLimit-Reset"]).timestamp() - time.time()
    except (ValueError, KeyError):
        return 0
