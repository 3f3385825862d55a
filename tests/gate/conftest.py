from functools import partial

import pytest

from reporter.analysis import build, fits
from reporter.edition import Influence


@pytest.fixture(scope="module", autouse=True)
def quick_editions():
    """Fit the fast way, and skip the headline's refits, which the gate does not read."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fits, "fit_series", partial(fits.fit_series, refit=True))
        patch.setattr(build, "_refits", lambda *_: (Influence(poll=None, firm=None), {}))
        patch.setattr(build, "backtests", lambda *_: [])
        yield
