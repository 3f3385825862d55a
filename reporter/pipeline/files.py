"""Putting files in place so that neither a reader nor a power cut finds them half written."""

import ctypes
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from reporter.paths import files_under

SYNCS_AT_ONCE = 16
AT_FDCWD, RENAME_EXCHANGE = -100, 2  # from Linux's headers, for renameat2


def flush(folder: Path) -> None:
    """Force a folder's contents to disk, before anything is made to depend on them."""
    if sys.platform == "win32":  # It can sync neither a folder nor a file opened for reading.
        return
    # The disk commits together the requests that wait together, which is several times as quick.
    with ThreadPoolExecutor(SYNCS_AT_ONCE) as pool:
        list(pool.map(_sync, (*folder.rglob("*"), folder, folder.parent)))


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def file_sizes(folder: Path) -> dict[str, int]:
    return {name: status.st_size for name, status in files_under(folder).items()}


def copy_folder(source: Path, target: Path) -> None:
    """Unlike `shutil.copytree`, this stops at the first error and keeps its cause."""
    for name in files_under(source):
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / name, target / name)


def replace_folder(new: Path, target: Path) -> None:
    """Move the folder `new` to `target`, on the same disk, in the place of what is there."""
    if not target.exists():
        new.rename(target)
    elif _exchange(new, target):
        shutil.rmtree(new)
    else:
        # For an instant the folder is absent, but it is never a mixture.
        old = target.rename(new.with_name(f"{new.name}.old"))
        new.rename(target)
        shutil.rmtree(old)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _exchange(one: Path, other: Path) -> bool:
    """Swap two folders in one step, which Linux offers and Python does not."""
    swap = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    if swap is None:
        return False
    return swap(AT_FDCWD, os.fsencode(one), AT_FDCWD, os.fsencode(other), RENAME_EXCHANGE) == 0
