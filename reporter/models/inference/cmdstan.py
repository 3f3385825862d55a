"""Finding CmdStan, keeping the compiled program in the cache, and sampling with it."""

import hashlib
import logging
import os
import platform
import re
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from reporter.errors import ConfigError, ReporterError
from reporter.models.cache import digest
from reporter.models.inference.effort import CHAINS, CORES, START_RADIUS, Effort
from reporter.paths import asset, cache_dir

PROGRAM = "walks.stan"
OLDEST = (2, 37)
_MISSING = f"No CmdStan {OLDEST[0]}.{OLDEST[1]} or later was found. Set CMDSTAN to its folder."
_STANC_OPTIONS = {"O1": True}
_KEPT = 6  # compiled programs; older ones are removed


def _version(home: Path) -> tuple[int, ...]:
    makefile = home / "makefile"
    text = makefile.read_text("utf-8") if makefile.is_file() else ""
    found = re.search(r"CMDSTAN_VERSION := (\d+)\.(\d+)\.(\d+)", text)
    return tuple(map(int, found.groups())) if found else ()


def find() -> Path | None:
    """The CmdStan to use, if any: $CMDSTAN, or the newest that `install_cmdstan` put in place."""
    wanted = os.environ.get("REPORTER_STAN", "")
    if wanted not in ("", "cmdstan", "stanli"):
        raise ConfigError(f"REPORTER_STAN is {wanted!r}. Set it to cmdstan or stanli, or unset it.")
    named = os.environ.get("CMDSTAN")
    homes = [Path(named)] if named else Path.home().glob(".cmdstan/cmdstan-*")
    home = max((h for h in homes if _version(h) >= OLDEST), key=_version, default=None)
    if wanted == "cmdstan" and not home:
        raise ConfigError(_MISSING)
    return None if wanted == "stanli" else home


def precompile() -> Path:
    """The program, which CmdStan builds unless the cache holds it whole."""
    import cmdstanpy

    logging.getLogger("cmdstanpy").disabled = True
    home = find()
    if home is None:
        raise ConfigError(_MISSING)
    cmdstanpy.set_cmdstan_path(str(home))
    sources = [file.read_text("utf-8") for file in sorted(asset("stan").rglob("*.stan"))]
    system = (platform.system(), platform.machine(), str(home), _version(home))
    folder = cache_dir("stan", digest(sources, _STANC_OPTIONS, system)[:20])
    with FileLock(folder.with_suffix(".lock")):
        if not any(_checksum(file) == file.stem for file in folder.glob("*")):
            shutil.rmtree(folder, ignore_errors=True)
            _compile(folder)
        return next(folder.iterdir())


def _checksum(file: Path) -> str:
    """A program is named by this, so that a damaged one is never run."""
    return hashlib.sha256(file.read_bytes()).hexdigest()[:20]


def _compile(folder: Path) -> None:
    """cmdstanpy compiles beside the source, so it is given a copy."""
    import cmdstanpy

    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
        sources = shutil.copytree(asset("stan"), Path(scratch, "stan"))
        try:
            built = cmdstanpy.compile_stan_file(
                sources / PROGRAM, stanc_options=dict(_STANC_OPTIONS)
            )
        except (ValueError, RuntimeError, OSError) as error:
            raise ReporterError(
                f"CmdStan could not compile {PROGRAM}: {str(error)[-400:].strip()}\n"
                "Activate the environment that holds its C++ compiler, "
                "or set REPORTER_STAN=stanli to do without CmdStan."
            ) from error
        ready = Path(scratch, "ready")
        ready.mkdir()
        shutil.move(built, ready / Path(built).with_stem(_checksum(Path(built))).name)
        ready.rename(folder)
    compiled = sorted(folder.parent.glob("[!.]*/"), key=lambda old: old.stat().st_mtime)
    for old in compiled[:-_KEPT]:
        shutil.rmtree(old, ignore_errors=True)


def run(
    data: dict[str, Any], effort: Effort, seed: int
) -> tuple[Callable[[str], np.ndarray], int, str]:
    """A function that gives a variable's draws, the divergences, and the runner's name."""
    import cmdstanpy

    model = cmdstanpy.CmdStanModel(exe_file=precompile())
    with tempfile.TemporaryDirectory() as folder:
        # Written here, since cmdstanpy would keep its own copy until the process ends.
        cmdstanpy.write_stan_json(f"{folder}/data.json", data)
        fit = model.sample(
            f"{folder}/data.json",
            chains=CHAINS,
            parallel_chains=CORES,
            iter_warmup=effort.warmup,
            iter_sampling=effort.draws,
            adapt_delta=effort.acceptance,
            max_treedepth=effort.depth,
            inits=START_RADIUS,
            seed=seed,
            output_dir=folder,
            show_progress=False,
        )
        variables = fit.stan_variables()
    return (
        variables.__getitem__,
        int(fit.method_variables()["divergent__"].sum()),
        "CmdStan " + ".".join(map(str, _version(Path(cmdstanpy.cmdstan_path())))),
    )
