"""Working on several cores."""

import functools
import multiprocessing
import time

import pytest

from reporter.errors import ConfigError
from reporter.parallel import meanwhile, share_out

pytestmark = pytest.mark.usefixtures("two_cores")


def test_every_task_is_done_once(tmp_path):
    share_out([functools.partial((tmp_path / str(n)).touch, exist_ok=False) for n in range(5)])
    assert sorted(file.name for file in tmp_path.iterdir()) == list("01234")


def test_results_come_back_in_order_and_the_first_need_not_pickle():
    first, *rest = share_out(
        [lambda: lambda: 0, *(functools.partial(abs, -n) for n in range(1, 9))]
    )
    assert [first(), *rest] == list(range(9))


def test_a_task_that_fails_on_another_core_raises_its_own_error():
    with pytest.raises(ZeroDivisionError):
        share_out([lambda: time.sleep(0.2), lambda: 1 / 0])


def test_an_error_on_the_other_core_reaches_the_user_as_it_is():
    def fail():
        raise ConfigError("Mend the template.")

    with pytest.raises(ConfigError, match="Mend the template"), meanwhile(fail) as finished:
        finished()


def test_an_error_on_this_core_leaves_no_process_behind():
    with pytest.raises(KeyError), meanwhile(lambda: time.sleep(60)):
        raise KeyError
    assert not multiprocessing.active_children()
