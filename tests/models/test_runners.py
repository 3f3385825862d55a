import shutil

import numpy as np
import pytest

from reporter.errors import ConfigError
from reporter.models import fit_series
from reporter.models.inference import cmdstan
from reporter.paths import cache_dir
from tests.models.simulate import POPULARITY, PRIMARY, TWO_PARTY, changed, date, simulate, table


@pytest.fixture(scope="module")
def compiled_before(request):
    """Compiling takes minutes, so programs are kept between runs, by a digest of their source."""
    kept, programs = request.config.cache.mkdir("stan"), cache_dir("stan")
    shutil.copytree(kept, programs, dirs_exist_ok=True)
    programs.chmod(0o700)
    yield
    shutil.copytree(programs, kept, dirs_exist_ok=True)


@pytest.mark.usefixtures("compiled_before")
@pytest.mark.parametrize(
    ("series", "n_polls"),
    [
        (changed(TWO_PARTY, sampler="nuts"), 50),
        (changed(PRIMARY, sampler="nuts"), 50),
        (changed(TWO_PARTY, preset="published"), 50),
        (changed(PRIMARY, preset="published"), 50),
        (POPULARITY, 15),
    ],
    ids=["two-party", "primary", "published two-party", "published primary", "a small rating"],
)
def test_cmdstan_and_the_embedded_runner_agree(series, n_polls, monkeypatch):
    monkeypatch.delenv("REPORTER_STAN", raising=False)
    if not cmdstan.find():
        pytest.skip("CmdStan is not installed")
    polls, fits = table(simulate(series, seed=3, days=200, polls=n_polls)[0]), []
    for runner in ("cmdstan", "stanli"):
        monkeypatch.setenv("REPORTER_STAN", runner)
        fits.append(fit_series("s", changed(series, breaks=[date(90)]), polls))
    assert [fit.sampler.split()[0] for fit in fits] == ["CmdStan", "stanli"]
    assert all(fit.diagnostics.passed for fit in fits)
    for quantity in ("support", "house_effect"):
        first, second = (getattr(fit, quantity) for fit in fits)
        assert np.allclose(first.mean("sample"), second.mean("sample"), atol=0.1)
        assert np.allclose(first.std("sample"), second.std("sample"), rtol=0.12)


def test_a_damaged_program_is_compiled_again(tmp_path, monkeypatch):
    import cmdstanpy

    def compile_stan_file(source, **_):
        source.with_suffix("").write_text("a program")
        return str(source.with_suffix(""))

    monkeypatch.setenv("REPORTER_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(cmdstan, "find", lambda: tmp_path)
    monkeypatch.setattr(cmdstanpy, "set_cmdstan_path", print)
    monkeypatch.setattr(cmdstanpy, "compile_stan_file", compile_stan_file)
    cmdstan.precompile().write_text("a pro")
    assert cmdstan.precompile().read_text() == "a program"


def test_an_old_or_missing_cmdstan_is_passed_over_unless_asked_for(tmp_path, monkeypatch):
    monkeypatch.setenv("CMDSTAN", str(tmp_path))
    monkeypatch.delenv("REPORTER_STAN", raising=False)
    (tmp_path / "makefile").write_text("CMDSTAN_VERSION := 2.30.1")
    assert cmdstan.find() is None
    monkeypatch.setenv("REPORTER_STAN", "cmdstan")
    with pytest.raises(ConfigError, match="Set CMDSTAN"):
        cmdstan.find()
    (tmp_path / "makefile").write_text("CMDSTAN_VERSION := 2.39.0")
    assert cmdstan.find() == tmp_path
