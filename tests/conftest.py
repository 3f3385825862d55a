"""What every test shares: a private cache, seeded properties, and the optional real data."""

import gc
import os
import sqlite3
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import settings

from reporter import parallel

# Before NumPy loads, as the command line does: BLAS threads only slow our small matrices.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(parallel.COLLECT_AFTER, 20, 20)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keep tests out of the user's cache, in this process and in those that it starts."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REPORTER_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        if "REPORTER_TEST_EDITIONS" not in os.environ:
            # Workers share the editions of tests/editions.py, which take seconds to make.
            base = tmp_path_factory.getbasetemp()
            shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
            patch.setenv("REPORTER_TEST_EDITIONS", str(shared))
        yield


@pytest.fixture(scope="session", autouse=True)
def one_core():
    """The test workers already fill the cores, and a forked child would repeat its imports.

    Commands that run as processes of their own still fork, as do tests that ask for `two_cores`.
    """
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parallel, "MOST_CORES", 1)
        yield


@pytest.fixture
def two_cores(monkeypatch):
    monkeypatch.setattr(parallel, "MOST_CORES", 2)


@pytest.fixture(scope="session")
def shared():
    """The folder of real poll files beside the checkout, which a user's clone does not have."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "outside").is_dir():
        pytest.skip("../shared is absent")
    return folder


@pytest.fixture
def unsynced(monkeypatch):
    """Do not wait for the disk. Tests kill processes and never the machine, so nothing is lost."""

    def connect(*arguments, real=sqlite3.connect, **options):
        db = real(*arguments, **options)
        with suppress(sqlite3.Error):  # A damaged store must fail in the product, and not here.
            db.execute("PRAGMA synchronous = OFF")
        return db

    monkeypatch.setattr(sqlite3, "connect", connect)
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)


@pytest.fixture
def office(tmp_path, monkeypatch, capsys, unsynced):
    """A tracker with a few polls, on which `office("run --now")` runs a command."""
    from tests.office import Office

    (tmp_path / "tracker").mkdir()
    monkeypatch.chdir(tmp_path / "tracker")
    return Office(tmp_path / "tracker", capsys)
