"""Getting a source's bytes, wherever they are."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

from reporter.config.sources import Source
from reporter.sources import SourceError, dawum, wikipedia
from reporter.sources.grid import MAX_BYTES, check_bytes
from reporter.sources.origin import Origin


@dataclass(frozen=True)
class Document:
    content: bytes
    origin: Origin
    # The headers that ask a server for the source only if it has changed since.
    conditions: dict[str, str] = field(default_factory=dict)
    # The encoding that its server declared.
    charset: str = ""
    # Whether it is known to have arrived whole.
    measured: bool = True

    @property
    def closed(self) -> bool:
        """Whether it ends as a whole line or a page's table does."""
        last_table = self.content.rpartition(b"<table")
        if last_table[1]:
            return b"</table" in last_table[2]
        return self.content.endswith((b"\n", b"\r"))


def fetch(
    source: Source, folder: Path, contact: str = "", conditions: dict[str, str] | None = None
) -> Document | None:
    """The source as it is now, or None if its server says that it has not changed."""
    if source.path:
        content = _read(folder / Path(source.path).expanduser())
        return Document(*(wikipedia.saved_reply(source, content) or (content, _origin(content))))
    from reporter.sources.web import Refused, get  # requests is slow to import

    address = wikipedia.address(source)
    for _ in range(wikipedia.MAX_REDIRECTS):
        try:
            reply = get(address or source.location, contact, conditions or {})
        except Refused as error:
            if not source.on_wikimedia:
                raise
            raise SourceError(
                f"{error} Wikimedia restricts requests that do not say whom to write to: see that "
                'contact = "your email address" stands at the top of reporter.toml.'
            ) from None
        if reply is None:
            return None
        if not address:
            content = reply.content
            return Document(
                content, _origin(content), reply.conditions, reply.charset, reply.measured
            )
        page = wikipedia.unpack(address, reply.content)
        if not isinstance(page, str):
            return Document(*page, reply.conditions)
        address = page
    raise SourceError("its title leads through too many redirects. Give the article's own title.")


def _origin(content: bytes) -> Origin:
    return (
        wikipedia.saved_article(content)
        or dawum.origin(content)
        or Origin("", hashlib.sha256(content).hexdigest()[:12])
    )


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise SourceError(f"cannot open {path} ({error.strerror}). Check its path.") from None
    check_bytes(len(content))
    return content
