"""Wording that trackers wrote for the first release, and editions that it stored."""

import shutil
import tomllib
from pathlib import Path

import pytest

from reporter.errors import ConfigError
from reporter.paths import asset
from reporter.render.story.context import Context
from reporter.render.story.methods import methods
from reporter.render.story.report import tell
from reporter.render.wording import Words
from reporter.render.wording import phrases as phrases_in
from tests.editions import CASES, edition, with_headline
from tests.render.support import gaps, phrases, prose, story_of, text_of, with_standing

RELEASED = Path(__file__).with_name("wording-0.1.toml")
SHIPPED = asset("templates")


def words_with(folder, text, name="en.toml"):
    (folder / "wording" / name).parent.mkdir(parents=True)
    (folder / "wording" / name).write_text(text, encoding="utf-8")
    return Words(name[:2], [folder, SHIPPED], {})


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """The words of a tracker that overrides every phrase of that release."""
    return words_with(tmp_path_factory.mktemp("released"), RELEASED.read_text("utf-8"))


@pytest.mark.parametrize("case", CASES)
def test_every_released_phrase_is_still_given_its_values(case, released):
    context = Context(edition(case), released, {})
    assert "\n".join(phrases([*tell(context).sections, *methods(context)])).count("95% interval")


def test_a_retired_phrase_gives_one_warning_that_names_it(released):
    retired = tomllib.loads((SHIPPED / "wording" / "retired.toml").read_text("utf-8"))
    keys = {f"{table}.{name}" for table, names in retired.items() for name in names}
    (warning,) = released.warnings
    assert all(key in warning for key in keys)
    assert not keys & phrases_in(SHIPPED, "en").keys()


def test_a_misspelt_phrase_is_still_an_error(tmp_path):
    with pytest.raises(ConfigError, match=r"no phrase level\.ones"):
        words_with(tmp_path, '[level]\nones = "x"')


def test_a_trackers_wording_may_be_several_files(tmp_path):
    words = words_with(tmp_path, '[votes]\ntitle = "The field"', "en/ours.toml")
    assert (words("votes.title"), words.warnings) == ("The field", [])


def test_a_translation_that_lacks_new_phrases_says_so(tmp_path):
    (tmp_path / "wording").mkdir()
    shutil.copy(RELEASED, tmp_path / "wording" / "de.toml")
    warning = Words("de", [tmp_path, SHIPPED], {}).warnings[-1]
    assert "printed in English" in warning
    assert "all of [seats]" in warning and "title.in_polls" in warning
    assert "title.clear" not in warning


def test_an_edition_without_election_ranges_claims_none_and_warns_of_a_narrow_lead():
    made = with_headline(edition(), order=gaps("Red", "probable", "Blue"))
    made = made.model_copy(update={"series": {"tpp": made.headline}})
    for side in made.headline.answers:
        made = with_standing(made, "tpp", side, vote=None)
    assert "dead heat" not in prose(story_of(made))
    wide = made.headline.misses.model_copy(update={"typical": 9})
    story = story_of(with_headline(made, misses=wide))
    assert "from a dead heat" in prose(story) and "leaves out any error" in prose(story)
    assert "lection range" not in story.summary + text_of(story, "headline")
