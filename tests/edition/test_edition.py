import datetime as dt
import subprocess
import sys

import pytest
from pydantic import ValidationError

from reporter.edition import Edition
from tests.editions import CASES, edition


@pytest.mark.parametrize("case", CASES)
def test_json_loses_nothing(case):
    assert Edition.from_json(edition(case).to_json()) == edition(case)


def test_an_edition_is_frozen():
    with pytest.raises(ValidationError):
        edition().revision = 2


def test_a_poll_in_several_series_counts_once():
    routine = edition()
    assert sum(len(series.used) for series in routine.series.values()) == 3 * routine.polls


def test_only_old_fieldwork_is_stale():
    fresh, stale = edition(), edition("stale")
    assert fresh.age(fresh.headline) < 45 < stale.age(stale.headline)
    assert (fresh.stale(fresh.headline), stale.stale(stale.headline)) == (False, True)


def test_reading_an_edition_needs_no_table_library():
    code = "import sys, reporter.edition; sys.exit(bool({'pandas', 'numpy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_two_series_of_one_time_disagree_however_old_both_are():
    found = edition("disagreement")
    ((one, other),) = found.model_copy(update={"date": dt.date(2030, 1, 1)}).disagreements
    assert one.order[0].ahead == other.order[0].behind
    earlier = other.model_copy(update={"day": dt.date(2020, 1, 1)})
    assert not found.model_copy(update={"series": {"a": one, "b": earlier}}).disagreements


def test_series_with_the_same_sides_are_one_contest_only_if_the_tracker_ties_them():
    found = edition("disagreement")
    ((polled, derived),) = found.disagreements
    state = derived.model_copy(update={"name": "south", "primaries": None})
    assert not found.model_copy(update={"series": {"tpp": polled, "south": state}}).disagreements

    untied = found.series["votes"].model_copy(update={"contest": None})
    series = found.series | {"votes": untied, "north": polled.model_copy(update={"name": "north"})}
    assert found.model_copy(update={"series": series}).disagreements == [(polled, derived)]
