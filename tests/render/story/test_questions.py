"""How each kind of question is worded and laid out."""

import datetime as dt
import re

import numpy as np
import pytest

from reporter.edition import Influence, Level
from reporter.questions import Question
from reporter.render.lasting.series import Period, background, period_figures
from reporter.render.story import titles
from reporter.render.story.cells import MOST_COLUMNS, Cell, Column, TableBlock
from reporter.render.story.methods import methods
from reporter.render.story.report import figures
from tests.editions import CASES, edition, with_headline, with_series
from tests.render.support import (
    blocks_of,
    context_of,
    gaps,
    phrases,
    prose,
    story_of,
    table,
    text_of,
    with_polls,
    with_standing,
)


def chart(story, name):
    return next(figure for figure in figures(story.sections) if figure.name == name)


def labels(figure):
    return [line.label for line in figure.plots[0].lines]


def test_a_choice_is_given_as_printed_with_no_answer_and_then_the_split():
    made = with_headline(edition("choice"), title="Referendum")
    series, story = made.headline, story_of(made)
    yes, no, neither = (series.standings[a].level.mean for a in ("Yes", "No", "no_answer"))
    assert story.title.startswith("Referendum: ")
    assert f"{max(yes, no)}% to {min(yes, no)}%" in story.title
    assert f"{neither}% give no answer" in story.summary
    assert re.search(
        f"who answered, the split is .*{series.decided['Yes'].mean}% for", prose(story)
    )
    assert sorted(labels(chart(story, "trend-1"))) == ["No", "No answer", "Yes"]
    assert not re.search("party|approval|decided|election range", text_of(story, "headline"), re.I)


def test_a_choices_lead_is_one_in_the_polls_and_its_question_keeps_its_own_mark():
    story = story_of(with_headline(edition("choice"), title="Lower the voting age?"))
    assert re.fullmatch(r"Lower the voting age\? \w.* in the polls", story.title)
    assert "not of winning a vote" in prose(story)
    assert not re.search(r"\?[:,]", text_of(story))
    assert "not of winning" not in prose(story_of(edition()))


@pytest.mark.parametrize("case", ["routine", "popularity", "seats"])
def test_a_region_is_named_where_another_is_asked_the_same(case):
    north = edition(case).headline.model_copy(update={"title": "North"})
    south = north.model_copy(update={"name": "south", "title": "South"})
    story = story_of(edition(case, series={north.name: north, "south": south}))
    assert story.title.startswith("North: ") and story.summary.startswith("North: ")
    assert story.digests[0].startswith("South")
    assert "North" not in story_of(edition(case, series={north.name: north})).title


def test_a_region_with_a_party_of_its_own_is_named_too():
    whole = edition("primary").headline.model_copy(update={"name": "whole", "title": "Nationwide"})
    whole = whole.model_copy(
        update={"question": whole.question.model_copy(update={"answers": whole.answers[:3]})}
    )
    north = edition("primary").headline.model_copy(update={"title": "North"})
    made = edition("primary", series={north.name: north, "whole": whole})
    assert titles.title(context_of(made)).startswith("North: ")


def test_leaders_stand_side_by_side_and_the_summary_names_who_moved():
    story = story_of(edition("leaders"))
    assert story.title.startswith("Archer’s approval up")
    assert re.search(r"a clear rise of \d\.\d points in Archer’s approval", story.summary)
    assert "in Brook’s" not in story.summary
    assert labels(chart(story, "trend-1")) == labels(chart(story, "net-1")) == ["Archer", "Brook"]
    rows = table(story, "Each leader’s ratings").rows
    assert [row[0].text for row in rows] == ["Archer", "Brook", "Castle"]
    assert {cell.text for cell in rows[2][1:]} == {"–"}


def test_leaders_who_moved_are_named_at_the_top_wherever_their_series_stands():
    every = edition().series | edition("leaders").series
    assert "rise of" in story_of(edition(series=every)).digests[-1]


def test_who_left_the_field_is_news_once_and_then_a_note_on_the_chart():
    made, said = edition("ended"), "The firms no longer list Orange"
    story = story_of(made)
    assert said in prose(story)
    assert "Orange" not in [row[0].text for row in table(story, "Where each stands").rows]
    orange = next(line for line in chart(story, "trend-1").plots[0].lines if line.label == "Orange")
    assert not orange.value and np.isnan(orange.y[-1])
    old = [each.model_copy(update={"news": False}) for each in made.headline.ended]
    later = story_of(with_headline(made, ended=tuple(old)))
    assert said not in prose(later) and said in chart(later, "trend-1").note


def test_an_answer_without_an_estimate_is_named_under_the_table():
    story = story_of(with_headline(edition("ended"), ended=()))
    assert table(story, "Where each stands").note.endswith("no estimate for Orange.")
    assert "Orange" not in table(story_of(edition("ended")), "Where each stands").note


def test_series_that_disagree_on_the_leader_say_so_in_the_summary_and_posts():
    made = edition("disagreement")
    story, share = story_of(made), made.series["flows"].standings["Red"].level.mean
    assert story.title.startswith("Blue")
    assert story.summary.endswith(f"“Red v Blue, from primary votes” has Red on {share}%.")
    assert story.warning.endswith("Another measure puts Red ahead.")
    assert "Worked out from each poll’s primary votes" in text_of(story, "series-3")
    assert not story_of(edition()).warning


def test_a_rescaled_share_says_so_wherever_it_stands():
    story = story_of(edition("disagreement"))
    assert "of decided voters" in story.summary
    assert "Rescaled to 100, without any undecided." in text_of(story, "headline")
    assert "% of decided voters" in chart(story, "trend-1").subtitle
    polls = table(story, "Each poll")
    assert polls.rows[0][1].text.endswith("†") and "†Rescaled" in polls.note
    assert "(rescaled from" in text_of(story, "without")
    assert not re.search("rescaled|decided voters", text_of(story_of(edition())), re.IGNORECASE)


def test_two_party_is_said_only_of_a_contest_with_preference_flows():
    run_off = with_series(edition(influence=Influence(poll=None, firm=None)), "votes", implied=None)
    story = story_of(run_off)
    assert story.title.endswith("head to head")
    text = text_of(story) + "\n".join(phrases(methods(context_of(run_off))))
    assert not re.search(r"\bpart(y|ies)\b", text.replace("Paid for by a party", ""), re.IGNORECASE)
    alone = edition("disagreement")
    assert story_of(alone.model_copy(update={"series": {"tpp": alone.headline}})).title.endswith(
        "among decided voters"
    )


def test_a_remainder_that_may_hold_the_undecided_is_not_called_just_others():
    unprinted = story_of(edition("primary"))
    printed = story_of(with_polls(edition("primary"), "votes", printed={}))
    assert table(unprinted, "Where each").rows[-1][0].text == "Others, with any undecided"
    assert table(printed, "Where each").rows[-1][0].text == "Others"


def test_a_clear_move_in_the_primary_vote_joins_a_quiet_title():
    blue = edition().series["votes"].standings["Blue"]
    change = blue.change.model_copy(update={"points": Level(mean=2.6, lower=1, upper=4)})
    story = story_of(with_standing(edition(), "votes", "Blue", verdict="up", change=change))
    assert story.title.endswith(f"; Blue up 2.6 points to a primary vote of {blue.level.mean}%")
    assert "a clear rise of 2.6 points for Blue" in text_of(story, "series-2")


@pytest.mark.parametrize(
    ("order", "said"),
    [
        (gaps("Red", "clear", "Green", "clear", "Blue"), "put Green ahead of Blue"),
        (gaps("Red", "clear", "Green", "probable", "Blue"), "put Green probably ahead of Blue"),
        (gaps("Red", "clear", "Blue", "probable", "Green"), "Blue only probably ahead of Green"),
        (
            gaps("Red", "clear", "Blue", "too-close", "Green"),
            "close to call between Blue and Green",
        ),
        (gaps("Red", "too-close", "Blue", "clear", "Green"), None),
    ],
)
def test_a_contest_says_how_surely_a_third_could_displace_one_side(order, said):
    text = text_of(story_of(with_series(edition(), "votes", order=order)), "headline")
    assert said in text if said else "final count" not in text


@pytest.mark.parametrize(("share", "said"), [(49.6, True), (50.0, False), (51.0, False)])
def test_the_headline_says_when_the_primary_votes_imply_the_other_leader(share, said):
    implied = edition().series["votes"].implied
    by = implied.by_election[-1].model_copy(update={"level": Level(mean=share, lower=48, upper=52)})
    made = with_series(
        edition(), "votes", implied=implied.model_copy(update={"by_election": (by,)})
    )
    assert ("lean the other way" in text_of(story_of(made), "headline")) == said


def test_a_title_settles_no_place_that_the_fit_leaves_open():
    first, second, third = gaps("Red", "clear", "Blue", "too-close", "Green", "too-close", "Orange")
    title = story_of(with_headline(edition("primary"), order=(first, second, third))).title
    assert title.endswith("with Blue and Green close for second")
    first = first.model_copy(update={"verdict": "too-close", "close": ("Blue", "Green")})
    story = story_of(with_headline(edition("primary"), order=(first, second, third)))
    assert story.title == "No clear lead among Red, Blue and Green"
    assert table(story, "How sure").rows[0][0].text == "Red v Blue"


def test_small_parties_have_their_own_axes_and_a_column_in_every_table():
    story, parties = story_of(edition("primary")), ["Red", "Blue", "Green", "Orange", "Gold"]
    panels = chart(story, "parties-1").plots
    assert [(panel.title, panel.y_limits) for panel in panels] == [(p, None) for p in parties]
    for title in ("From the last edition", "Each poll", "Voting intention: each firm"):
        assert [column.label for column in table(story, title).columns][-5:] == parties


@pytest.mark.parametrize("width", [0, 1, MOST_COLUMNS, MOST_COLUMNS + 1, 3 * MOST_COLUMNS])
def test_a_wide_table_is_cut_into_parts_that_lose_nothing(width):
    names = ["Firm", *map(str, range(width))]
    parts = TableBlock("T", list(map(Column, names)), [list(map(Cell, names))], "Note").in_parts()
    assert [cell.text for part in parts for cell in part.rows[0][1:]] == names[1:]
    assert all(part.columns[0].label == "Firm" for part in parts)
    assert max(len(part.columns) for part in parts) <= MOST_COLUMNS + 1
    assert "".join(part.note for part in parts) == "Note"


def test_seats_follow_the_headline_and_reach_the_title_and_summary():
    story = story_of(edition("seats"))
    assert "if an election were held now" in story.title
    assert "of 120 seats" in story.summary
    assert "Seats" in story.sections[1].title
    assert [panel.title for panel in chart(story, "parties-1").plots if panel.levels] == ["Gold"]


def test_the_terms_chart_ends_on_the_figures_of_its_text():
    made = edition("popularity")
    story, series = story_of(made), made.headline
    earlier, present = chart(story, "terms-1").plots[0].lines
    assert present.end[1] == series.standings["approve"].level.mean
    same_stage = np.interp(present.end[0], earlier.x, earlier.y)
    assert same_stage == pytest.approx(series.terms[0].same_month.mean, abs=0.15)
    assert "After 3 months in office" in prose(story)


def test_each_term_has_a_panel_with_its_band_and_polls_and_no_answer_has_a_chart():
    made = edition("popularity")
    story = story_of(made)
    lines = [panel.lines[0] for panel in chart(story, "each-term-1").plots]
    assert all(line.band for line in lines)
    assert [len(line.dots.x) for line in lines] == [term.polls for term in made.headline.terms]
    (line,) = chart(story, "no-answer-1").plots[0].lines
    assert line.end[1] == made.headline.standings["no_answer"].level.mean
    assert line.dots.y[-1] == 100 - sum(made.headline.used[-1].shares.values())


def test_a_term_with_nothing_to_compare_gets_no_sentence():
    first, last = edition("popularity").headline.terms
    terms = (first.model_copy(update={"same_month": None}), last)
    assert "in office" not in prose(story_of(with_headline(edition("popularity"), terms=terms)))


def test_a_new_leader_is_never_up_or_down_on_the_last():
    made = edition("popularity", movement={})
    for answer in made.headline.standings:
        made = with_standing(made, "pm", answer, verdict="new-leader", change=None, revised=None)
    story = story_of(made)
    text = story.title + story.summary + text_of(story, "headline")
    assert "Brook’s term has only just begun" in text
    assert not re.search(r"\b(up|down|rise|fall)\b", story.title + story.summary)


def test_an_unpolled_leader_has_no_figure():
    story = story_of(edition("unpolled-leader"))
    assert not re.search(r"\d\.\d%", story.title + story.summary + text_of(story, "headline"))
    assert not any(line.value for line in figures(story.sections)[0].plots[0].lines)


def test_a_question_that_nobody_has_asked_has_no_section():
    sections = story_of(with_series(edition(), "votes", polls=())).sections
    assert "series-2" not in [section.id for section in sections]


@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_kind_of_question_without_wording_of_its_own_is_still_reported(language):
    made = edition("choice")
    question = Question(kind="concerns", answers=("Yes", "No"))
    standings = {answer: made.headline.standings[answer] for answer in question.answers}
    made = with_headline(made, model="concerns", question=question, standings=standings, order=())
    story = story_of(made, language)
    assert story.title.startswith("Yes ")
    assert [tile.label for tile in blocks_of(story, "tiles")[0].tiles] == ["Yes", "No"]
    assert "24" in methods(context_of(made, language))[1].blocks[0].text


@pytest.mark.parametrize("case", CASES)
def test_the_lasting_pages_have_a_chart_for_any_period_and_the_house_effects(case):
    context = context_of(edition(case))
    for series in (series for series in context.edition.series.values() if series.day):
        for days in (0, 40, 4000):
            since = series.day - dt.timedelta(days)
            assert period_figures(context, series, Period("", since, "", ""))[0].plots[0].lines
        ids = [section.id for section in background(context, series)]
        assert ("houses" in ids) == (series.firms > 1)
