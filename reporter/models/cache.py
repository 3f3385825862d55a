"""A bounded disk cache for arrays that take seconds to compute.

Files are NumPy archives, which hold no code and carry checksums. One that cannot be read is
computed again, and one that cannot be written is done without.
"""

import functools
import hashlib
import json
import tempfile
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import numpy as np

from reporter.paths import asset, cache_dir

SIZE_LIMIT = 256 * 2**20
_LIBRARIES = ("numpy", "scipy", "nutpie", "pymc", "pytensor", "stanli")
_LARGE = 2**17  # bytes: writing a file of this size is worth a look at the size of the whole

Arrays = dict[str, np.ndarray]


def digest(*inputs: object) -> str:
    """A hash of arrays, plain values, and containers of them."""

    def plain(value: object) -> str:
        if isinstance(value, np.ndarray):
            content = hashlib.sha256(np.ascontiguousarray(value).tobytes()).hexdigest()
            return f"{value.dtype} {value.shape} {content}"
        return repr(value)

    return hashlib.sha256(json.dumps(inputs, default=plain, sort_keys=True).encode()).hexdigest()


@functools.cache
def code_digest() -> str:
    """A hash of everything, besides the input, that a model's result depends on."""
    package = Path(__file__).parent
    files = [*package.rglob("*.py"), *package.with_name("backtest").glob("*.py")]
    texts = [file.read_text("utf-8") for file in sorted([*files, *asset("stan").rglob("*.stan")])]
    return digest(texts, [version(library) for library in _LIBRARIES])


def cached(compute: Callable[[], Arrays], *inputs: object) -> Arrays:
    """The result of `compute`, which depends on `inputs` alone."""
    file = cache_dir("fits", f"{digest(code_digest(), *inputs)}.npz")
    with suppress(Exception), file.open("rb") as stream:  # damage shows as many kinds of error
        found = dict(np.load(stream))
        file.touch()
        return found
    result = compute()
    with suppress(OSError):
        _keep(file, result)
    return result


def _keep(file: Path, arrays: Arrays) -> None:
    with tempfile.NamedTemporaryFile(dir=file.parent, delete=False) as stream:
        np.savez(stream, **arrays)  # type: ignore[arg-type]
    Path(stream.name).replace(file)
    # Small files are many, so only one in 256 of them has the whole folder listed.
    if file.stat().st_size > _LARGE or file.name.startswith("00"):
        newest_first = sorted(file.parent.iterdir(), key=lambda each: -each.stat().st_mtime)
        sizes = np.cumsum([each.stat().st_size for each in newest_first])
        for old in newest_first[max(int(np.searchsorted(sizes, SIZE_LIMIT)), 1) :]:
            old.unlink()
