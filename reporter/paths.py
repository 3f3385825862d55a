"""Where the shipped files and the disposable cache are, and listing a folder."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

import platformdirs

from reporter.errors import ReporterError

PRIVATE = 0o700


def asset(*parts: str) -> Path:
    """A path under `templates`, `stan` or `data`, in a wheel or in the checkout."""
    package = Path(__file__).parent
    bundled = package / "_assets"
    return (bundled if bundled.is_dir() else package.parent).joinpath(*parts)


def files_under(folder: Path | str) -> dict[str, os.stat_result]:
    """Every file under a folder, which may be absent, by its path from there.

    An archive has tens of thousands, over which `Path.rglob` takes several times as long.
    """
    files: dict[str, os.stat_result] = {}
    with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                files |= {
                    f"{entry.name}/{name}": at for name, at in files_under(entry.path).items()
                }
            elif entry.is_file():
                files[entry.name] = entry.stat()
    return files


def cache_dir(topic: str, *parts: str) -> Path:
    """A path in the cache's folder for `topic`, which exists and is closed to other users.

    The cache holds programs and pickles, so whoever could write there could run code as us.
    All of it is safe to delete.
    """
    root = Path(os.environ.get("REPORTER_CACHE_DIR") or platformdirs.user_cache_dir("reporter"))
    try:
        root.mkdir(PRIVATE, parents=True, exist_ok=True)
        if _open_to_others(root.stat()):
            # It may be a folder that many programs share, so it is not ours to close.
            root = _private(root / f"user-{os.geteuid()}")
        elif not any(root.iterdir()):
            root.chmod(PRIVATE)
        return _private(root / topic).joinpath(*parts)
    except OSError as error:
        raise _unusable(root, error.strerror or str(error)) from None


def _private(folder: Path) -> Path:
    with suppress(FileExistsError):
        folder.mkdir(PRIVATE)
    if _open_to_others(folder.lstat()):
        raise _unusable(folder, "other users can write there")
    folder.chmod(PRIVATE)
    return folder


def _open_to_others(found: os.stat_result) -> bool:
    if sys.platform == "win32":  # A user's cache lies in their own profile.
        return False
    return found.st_uid != os.geteuid() or bool(found.st_mode & (stat.S_IWGRP | stat.S_IWOTH))


def _unusable(folder: Path, cause: str) -> ReporterError:
    return ReporterError(
        f"The cache in {folder} cannot be used: {cause}. Remove reporter's files from it, "
        "or set REPORTER_CACHE_DIR to a folder of your own."
    )
