"""A damaged cache mends itself, and is never blamed for an error in a fit."""

import numpy as np
import pytest

from reporter.models import cache
from reporter.paths import cache_dir

ARRAYS = {"draws": np.arange(1000.0)}


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("REPORTER_CACHE_DIR", str(tmp_path))


@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[: len(b) // 2], lambda b: b[:500] + b"x" * 8 + b[508:]],
    ids=["emptied", "cut short", "altered"],
)
def test_a_damaged_result_is_computed_again_and_then_kept(damage):
    cache.cached(lambda: ARRAYS, "key")
    (file,) = cache_dir("fits").iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert np.array_equal(cache.cached(lambda: ARRAYS, "key")["draws"], ARRAYS["draws"])
    assert np.array_equal(cache.cached(pytest.fail, "key")["draws"], ARRAYS["draws"])


def test_an_error_in_a_fit_comes_through_as_it_is():
    def fail():
        raise OSError("the sampler's own")

    with pytest.raises(OSError, match="the sampler's own"):
        cache.cached(fail, "key")


def test_the_oldest_results_make_way(monkeypatch):
    monkeypatch.setattr(cache, "SIZE_LIMIT", 2**20)
    for key in range(8):
        cache.cached(lambda: {"draws": np.zeros(2**15)}, key)
    assert len(list(cache_dir("fits").iterdir())) == 3


def test_pytensors_cache_is_emptied_when_it_cannot_be_read(tmp_path, monkeypatch):
    from reporter.models.inference import pymc_runner

    damaged = tmp_path / "numba/program.nbi"
    damaged.parent.mkdir(parents=True)
    damaged.touch()

    class Compiled:
        """As numba does, this fails to unpickle an empty index."""

        def __init__(self, program):
            if damaged.exists():
                raise EOFError("Ran out of input")

        def bind(self, data):
            return 1, np.sum

    monkeypatch.setattr(pymc_runner, "NUMBA_CACHE", tmp_path / "numba")
    monkeypatch.setattr(pymc_runner, "Compiled", Compiled)
    assert isinstance(pymc_runner.compile_program(None, {}), Compiled)
