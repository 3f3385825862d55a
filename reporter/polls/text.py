"""Cell text without its typography, and the keys by which names are compared."""

import html
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

# Terminal codes, leftover tags, footnote marks, notes on links, and characters that show nothing.
NOISE = re.compile(
    r"\x1b\[[0-9;]*m|</?[a-zA-Z][^<>]{0,200}>"
    r"|\[(?:[\w ]{0,8}\d+|\w{1,2}|[ivx]+|note \w|citation needed|(?:permanent )?dead link)\]"
    r"|\(PDF\)|Archived\s.{4,20}\sat\s(?:the\sWayback\sMachine|archive\.today)"
    r"|[*†‡§¹²³⁰-⁹ᵃ-ᵛ▲▼↑↓"
    r"\x00-\x08\x0e-\x1f\x7f-\x9f\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]"
)
DASHES = str.maketrans(dict.fromkeys("‐‑", "-") | dict.fromkeys("‒—―−~〜", "–"))
# In the scripts of South and South-East Asia, vowels are marks, which \w leaves out.
WORD = re.compile(r"(?:[^\W_]|[\u0900-\u0963\u0970-\u109f\u1780-\u17d3])+")
LONGEST_QUOTE = 60


@lru_cache(maxsize=2**16)
def clean(text: str) -> str:
    """One line of plain text."""
    if not text.isascii():
        from ftfy import fix_encoding  # slow to import

        # Pasted rows and re-saved files often hold UTF-8 that was once read as Windows-1252.
        text = fix_encoding(text)
    plain = NOISE.sub("", re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text))
    return " ".join(unicodedata.normalize("NFKC", plain).translate(DASHES).split())


@lru_cache(maxsize=2**16)
def words(text: str) -> tuple[str, ...]:
    """The words and numbers of a text, without case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", clean(text).casefold().replace("&", " and "))
    bare = re.sub(r"[\u0300-\u036f'’]", "", letters)
    return tuple(WORD.findall(unicodedata.normalize("NFC", bare)))


@lru_cache(maxsize=2**16)
def key(text: str) -> str:
    """Equal for two spellings that differ only in case, accents, spacing or punctuation."""
    return "".join(words(text))


def same_person(one: str, other: str) -> bool:
    """Whether one name lies within the other, as a surname does. Numbers are set aside."""
    shorter, longer = sorted((_name(one), _name(other)), key=len)
    return bool(shorter) and shorter <= longer


def _name(text: str) -> set[str]:
    return {word.rstrip("0123456789") for word in words(text)} - {"", "i", "ii", "iii"}


def quoted(text: str) -> str:
    """A source's text, short enough for a message."""
    plain = clean(text)
    return repr(plain if len(plain) <= LONGEST_QUOTE else f"{plain[: LONGEST_QUOTE - 1]}…")


def listing(texts: Sequence[str], most: int = 30) -> str:
    """Some of a source's texts, each quoted once."""
    unique = list(dict.fromkeys(map(clean, texts)))
    return ", ".join(map(quoted, unique[:most])) + (", …" if len(unique) > most else "")
