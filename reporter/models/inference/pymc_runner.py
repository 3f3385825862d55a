"""Sampling a PyMC model of any size with nutpie.

nutpie's own compiler fixes the number of parameters and spends over ten seconds that it cannot
cache. Here PyTensor compiles the log density once for all sizes, and keeps it on disk. That
needs nutpie's `from_pyfunc` and PyTensor's numba cache, which may change, so pyproject.toml bounds
their versions.
"""

import logging
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from reporter.models.inference.effort import CHAINS, START_RADIUS, Effort

# On import, PyTensor warns that it has no C++ compiler or BLAS, neither of which numba needs, and
# ArviZ prints a notice about its next version.
logging.getLogger("pytensor.configdefaults").setLevel(logging.ERROR)
with warnings.catch_warnings():
    warnings.simplefilter("ignore")
    import nutpie
    import pymc as pm
    import pytensor
    import pytensor.tensor as pt
    from nutpie.compiled_pyfunc import from_pyfunc
    from pytensor.compile.mode import get_mode
    from pytensor.graph.replace import graph_replace

__all__ = ["SAMPLER", "Compiled", "Program", "compile_program", "pm", "pt"]
SAMPLER = f"PyMC {pm.__version__} with nutpie {nutpie.__version__}"
NUMBA_CACHE = pytensor.config.base_compiledir / "numba"


class Program(NamedTuple):
    model: Any
    data: dict[str, Any]  # the symbols that the model reads
    kept: dict[str, Any]  # the scalars and vectors to record at each draw


class Compiled:
    """A program's log density, compiled for data of any size."""

    def __init__(self, program: Program, mode: str = "NUMBA") -> None:
        model, self.data, self.kept = program
        self.sizes = [rv.size for rv in model.free_RVs]

        # All parameters are read out of one vector.
        position = pt.dvector("position")
        ends = pt.lvector("ends")
        pieces = {
            value: position[ends[k] : ends[k + 1]] if value.ndim else position[ends[k]]
            for k, value in enumerate(model.value_vars)
        }
        logp = model.logp()
        slopes: Any = pytensor.grad(logp, model.value_vars)
        gradient = pt.concatenate([pt.atleast_1d(slope) for slope in slopes])
        outputs = [logp, gradient, *model.replace_rvs_by_values(list(self.kept.values()))]
        outputs = graph_replace(outputs, pieces, strict=False)
        with pytensor.config.change_flags(cxx=""), model:
            inputs = list(self.data.values())
            self.lengths = pytensor.function(
                inputs, self.sizes, mode="FAST_COMPILE", on_unused_input="ignore"
            )
            self.function = pm.compile(
                [position, ends, *inputs],
                outputs,
                # This rewrite orders its checks by chance, so the cache would never be found again.
                mode=get_mode(mode).excluding("ShapeOpt"),
                on_unused_input="ignore",
                trust_input=True,  # `bind` sets their types, which spares a check at each call
            )

    def bind(self, data: dict[str, Any]) -> tuple[int, Callable[[np.ndarray], Any]]:
        """The number of parameters, and a function of them.

        It gives the log density, its gradient, and then each of the values that are kept.
        """
        values = [np.array(data[name], dtype=s.dtype, order="C") for name, s in self.data.items()]
        ends = np.cumsum([0, *self.lengths(*values)], dtype=np.int64)
        return int(ends[-1]), lambda position: self.function(position, ends, *values)

    def sample(
        self, data: dict[str, Any], effort: Effort, seed: int
    ) -> tuple[dict[str, np.ndarray], int]:
        """The kept draws, with the sample as their last axis, and the number of divergences."""
        size, function = self.bind(data)

        def density(position: np.ndarray) -> tuple[float, np.ndarray]:
            logp, gradient = function(position)[:2]
            return float(logp), gradient

        def record(position: np.ndarray) -> dict[str, np.ndarray]:
            kept = function(position)[2:]
            return {name: np.array(v, ndmin=1) for name, v in zip(self.kept, kept, strict=True)}

        def start(seed: int) -> np.ndarray:
            return np.random.default_rng(seed).uniform(-START_RADIUS, START_RADIUS, size)

        first = record(np.zeros(size))
        compiled = from_pyfunc(
            size,
            lambda: density,
            lambda *_: record,
            [np.dtype("float64")] * len(first),
            [value.shape for value in first.values()],
            list(first),
            make_initial_point_fn=start,
        )
        trace = nutpie.sample(
            compiled,
            chains=CHAINS,
            cores=1,  # a PyTensor function serves one thread at a time
            tune=effort.warmup,
            draws=effort.draws,
            target_accept=effort.acceptance,
            maxdepth=effort.depth,
            seed=seed,
            progress_bar=False,
            save_warmup=False,
        )
        draws = {
            name: np.vstack(trace.posterior[name].to_numpy()).T[slice(None) if symbol.ndim else 0]
            for name, symbol in self.kept.items()
        }
        return draws, int(trace.sample_stats["diverging"].sum())


def compile_program(program: Program, data: dict[str, Any]) -> Compiled:
    """The compiled program, tried once on these data, since numba reads its cache only then.

    A damaged file there shows as any kind of error. So after one the cache is emptied, and an
    error that was not the cache's comes again.
    """

    def attempt() -> Compiled:
        compiled = Compiled(program)
        size, function = compiled.bind(data)
        function(np.zeros(size))
        return compiled

    try:
        return attempt()
    except Exception:
        for file in NUMBA_CACHE.glob("*.nb[ci]"):
            file.unlink(missing_ok=True)
    return attempt()
