"""Timing whole processes."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from resource import RUSAGE_SELF, getrusage
from typing import NamedTuple

# -P keeps the working folder off the path, so that PYTHONPATH can name another checkout.
REPORTER = [sys.executable, "-P", "-m", "reporter"]
RUN = "run --now --offline"


class Cost(NamedTuple):
    seconds: float
    gigabytes: float


def reporter(command: str, folder: Path, cache: Path, **variables: str) -> Cost:
    return timed([*REPORTER, *command.split()], folder, cache, **variables)


def python(code: str, folder: Path, cache: Path) -> Cost:
    return timed([sys.executable, "-P", "-c", code], folder, cache)


def timed(command: list[str], folder: Path, cache: Path, **variables: str) -> Cost:
    """Every cache is kept under `cache`, the libraries' too, so that a new folder is a cold one."""
    environment = (
        os.environ
        | variables
        | {
            "REPORTER_STAN": "stanli",
            "REPORTER_CACHE_DIR": str(cache),
            "PYTENSOR_FLAGS": f"base_compiledir={cache / 'pytensor'}",
            "MPLCONFIGDIR": str(cache / "matplotlib"),
            "NUMBA_CACHE_DIR": str(cache / "numba"),
        }
    )
    with tempfile.TemporaryFile("w+") as said:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=said, stderr=said)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        if status:
            said.seek(0)
            print(f"{command} failed:\n{said.read()[-1500:]}", file=sys.stderr)
            seconds = float("nan")
    # A child starts with its parent's peak, so a smaller one of its own cannot be seen.
    peak = usage.ru_maxrss if usage.ru_maxrss > getrusage(RUSAGE_SELF).ru_maxrss else 0
    return Cost(seconds, peak / (2**30 if sys.platform == "darwin" else 2**20))


def forget_fits(cache: Path) -> None:
    """Empty the cache of draws, and keep the compiled programs."""
    shutil.rmtree(cache / "fits", ignore_errors=True)


def baseline(script: Path, model: str) -> dict:
    """Fit one of the articles' models as published. The Stan ones need CmdStan."""
    done = subprocess.run([sys.executable, script, model], capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr[-1500:])
    return json.loads(done.stdout.splitlines()[-1])
