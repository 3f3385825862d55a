"""The command line. Commands import what they need when they run, so that `--help` is quick."""

import gc
import io
import os
import sys


def main() -> None:
    # This must come before NumPy loads. Our matrices are small and the fits run side by side, so
    # BLAS threads only get in each other's way.
    for library in ("OPENBLAS", "MKL", "OMP"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    # Imports and polls make millions of lasting objects, which the collector would keep rescanning.
    gc.set_threshold(100_000, 20, 20)
    # Tables are UTF-8 with plain line ends, whatever the locale.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    sys.stderr = sys.stderr or io.StringIO()  # Python leaves it None if it was closed.

    from reporter.cli.app import execute

    status = execute(sys.argv[1:])
    gc.freeze()  # Or the way out would spend a second collecting what is about to vanish.
    sys.exit(status)
