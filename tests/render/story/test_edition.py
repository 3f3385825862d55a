"""What an edition says of its headline and its polls, and what it must never say."""

import datetime as dt
import re
from dataclasses import replace

import pytest

from reporter.edition import UNUSUAL, Break, Level
from reporter.edition.headline import Hinge
from reporter.render.shared import credits_of
from reporter.render.story.methods import methods
from reporter.render.story.report import figures
from tests.editions import CASES, LAST_EDITION, edition, with_headline, with_series
from tests.render.support import (
    blocks_of,
    context_of,
    gaps,
    phrases,
    prose,
    section,
    story_of,
    table,
    text_of,
    with_polls,
    with_standing,
)

FORBIDDEN = {
    "en_AU": r"surge|slump|soar|plunge|unchanged|100(\.0)?%|true support|bias|due to|thanks to"
    r"|(up|down|rise of|fall of) 0\.0|\b0\.0 points|[−+]0\.0\b|\bpublished\b",
    "fr": r"bondi|effondr|inchangé|100(,0)?\s%|biais|parce que|à cause|grâce à"
    r"|(hausse|baisse) de 0,0|\b0,0 point|[−+]0,0\b|\bde le\b|\bà le\b",
}
SLIPS = r"(?-i:\bNone\b(?! of)|\bnan\b)|[{}]|  | [,.]|\.\.|\(\)|,,"


def with_influence(made, **changes):
    return made.model_copy(update={"influence": made.influence.model_copy(update=changes)})


@pytest.mark.parametrize("language", FORBIDDEN)
@pytest.mark.parametrize("case", CASES)
def test_no_edition_overclaims_or_garbles(case, language):
    details = "\n".join(phrases(methods(context_of(edition(case), language))))
    report = text_of(story_of(edition(case), language))
    assert not re.search(f"{FORBIDDEN[language]}|{SLIPS}", report, re.IGNORECASE)
    assert not re.search(SLIPS, details)


@pytest.mark.parametrize("case", CASES)
def test_every_chart_has_its_own_name_a_credit_and_a_figure_in_its_alt_text(case):
    charts = figures([*story_of(edition(case)).sections, *methods(context_of(edition(case)))])
    assert len({chart.name for chart in charts}) == len(charts)
    assert all("archive.example.org" in chart.source for chart in charts)
    assert all(re.search(r"\d", c.alt) for c in charts if edition(case).headline.standings)


def test_a_chart_credits_only_the_sources_of_its_own_polls():
    made = with_polls(edition(), "pm", source="ratings")
    other = {"source": "ratings", "text": "From ratings", "series": ("pm",)}
    credits = (*made.credits, replace(made.credits[0], **other))
    story = story_of(made.model_copy(update={"credits": credits}))
    sources = {figure.name: figure.source for figure in figures(story.sections)}
    assert sources["trend-1"] == "Source: archive.example.org. Analysis: The Polls Desk."
    assert sources["trend-3"] == "Source: ratings. Analysis: The Polls Desk."


def test_two_sources_that_read_one_file_have_one_credit():
    one = replace(edition().credits[0], text="polls.csv", url="")
    made = with_polls(
        edition(credits=(one, replace(one, source="polls.csv (2)"))), "pm", source="polls.csv (2)"
    )
    assert [credit.text for credit in credits_of(made.credits)] == ["polls.csv"]
    assert all("Source: polls.csv." in figure.source for figure in story_of(made).figures)


@pytest.mark.parametrize(
    ("case", "title"),
    [
        ("routine", r"Red (probably )?ahead of Blue, 5\d\.\d% to 4\d\.\d% in two-party terms"),
        ("rise", r"Red up \d\.\d points and ahead of Blue, .* in two-party terms"),
        ("stale", r"Red .*ahead of Blue, .*, in polls to 28 May 2026"),
        ("popularity", r"Brook’s approval stands at 4\d\.\d%"),
        ("unpolled-leader", "No polls yet on Castle"),
        ("no-headline", "Red v Blue: too few polls for an estimate"),
    ],
)
def test_the_title_states_the_finding(case, title):
    assert re.fullmatch(title, story_of(edition(case)).title)


@pytest.mark.parametrize(
    ("verdict", "title", "text"),
    [
        ("clear", "Red ahead of Blue", "is clear, with a chance of 99% or more"),
        ("probable", "Red probably ahead of Blue", "is probable, with a chance of 94% against 6%"),
        ("too-close", "No clear lead between Red and Blue", "70% for Red and 30% for Blue"),
    ],
)
def test_title_and_text_give_one_verdict_on_the_lead(verdict, title, text):
    story = story_of(with_headline(edition(), order=gaps("Red", verdict, "Blue")))
    assert story.title.startswith(title)
    assert text in text_of(story, "headline")


def test_the_news_comes_first():
    assert [section.id for section in story_of(edition()).sections][:8] == [
        "headline", "moved", "without", "series-2", "series-3", "polls", "averages", "houses",
    ]  # fmt: skip


def test_the_two_ranges_have_two_names_and_neither_is_called_95_per_cent():
    made = with_headline(edition(), order=gaps("Red", "probable", "Blue"))
    red, story = made.headline.standings["Red"], story_of(made)
    assert blocks_of(story, "tiles")[0].tiles[0].details[:2] == (
        f"Trend range {red.level.lower} to {red.level.upper}",
        f"Election range {red.vote.lower} to {red.vote.upper}",
    )
    assert f"(election range {red.vote.lower} to {red.vote.upper})" in story.summary
    assert "95%" not in story.summary + text_of(story, "headline")
    assert prose(story).count("19 times in 20") == 1


def test_past_misses_are_no_more_precise_than_the_tracker_gave_them():
    assert "Red 1 point too high in 2022 and 3 points too low in 2025" in prose(story_of(edition()))


def test_the_level_is_said_once_and_the_months_change_has_one_figure():
    made = edition("outlier")
    red, story = made.headline.standings["Red"], story_of(made)
    sections = (section(story, "headline"), section(story, "moved"))
    text = " ".join(b.text for each in sections for b in each.blocks if b.kind == "text")
    assert f"{red.level.mean}%" not in text
    assert text.count(f"{abs(red.change.points.mean)}") >= 1
    assert not re.search(r"\d points", section(story, "moved").blocks[0].text)


def test_a_firm_is_called_the_highest_only_among_those_that_count():
    made = edition()
    top = max(made.headline.houses, key=lambda house: house.effects["Red"].mean)
    few = [h.model_copy(update={"polls": 2}) if h is top else h for h in made.headline.houses]
    assert "Of the firms with 3" in text_of(story_of(with_headline(made, houses=few)), "houses")
    assert "Of the firms" not in text_of(story_of(made), "houses")


def test_new_polls_have_no_column_that_their_firms_did_not_publish():
    made = edition("disagreement")
    groups = {column.group for column in table(story_of(made), "Each poll").columns}
    assert groups == {"", "Red v Blue", "Voting intention"}


def test_a_routine_edition_is_short():
    assert len(prose(story_of(edition())).split()) < 570


@pytest.mark.parametrize("case", ["routine", "rise", "primary", "popularity"])
def test_the_printed_steps_add_up(case):
    rows = table(story_of(edition(case)), "From the last edition").rows
    *steps, total = (float(row[1].text.replace("−", "-").rstrip("%")) for row in rows)
    assert len(steps) == 5
    assert sum(steps) == pytest.approx(total)


def test_a_revised_starting_point_is_explained():
    made = edition()
    red = made.headline.standings["Red"]
    earlier = red.revised.model_copy(update={"printed": red.change.before + 1})
    text = text_of(story_of(with_standing(made, "tpp", "Red", revised=earlier)), "moved")
    assert f"28 April is now revised to {red.change.before}%" in text


def test_a_change_across_a_gap_says_where_it_starts():
    made, day = edition(), dt.date(2025, 10, 6)
    polls = [poll for poll in made.headline.used if not day < poll.end <= LAST_EDITION]
    change = made.headline.standings["Red"].change.model_copy(update={"since": day})
    made = with_standing(with_headline(made, polls=tuple(polls)), "tpp", "Red", change=change)
    story = story_of(made)
    assert "since 6 October 2025 (the last day polled before a gap)" in story.summary
    assert blocks_of(story, "tiles")[0].tiles[0].details[-1].endswith("since October 2025")
    assert "gap" not in story_of(edition()).summary


@pytest.mark.parametrize(
    ("verdict", "said"), [("lead", "new verdict on the lead"), ("change", "change for Red")]
)
def test_the_summary_says_when_a_verdict_rests_on_one_poll(verdict, said):
    hinge = Hinge(id="1", pollster="Beacon", end=dt.date(2026, 5, 28), verdict=verdict)
    story = story_of(with_influence(edition(), hinge=hinge))
    assert story.summary.endswith(f"The {said} rests on one poll, by Beacon (28 May).")
    assert story.warning.endswith("rests on one poll.")


def test_a_poll_that_the_text_calls_unusual_is_starred_and_ringed():
    made = edition("outlier")
    story, poll = story_of(made), made.headline.new_polls[0]
    assert "most surprising poll on the headline question" in text_of(story, "without")
    assert figures([section(story, "without")])[0].plots[0].points[0].label == "Everyvoice"
    head, figure, *_ = table(story, "Each poll").rows[0]
    assert (head.text, head.firm, head.link) == (poll.pollster, poll.pollster, poll.link)
    assert re.fullmatch(r"24\s?–\s?28 May, n\s=\s2,400", head.detail)
    assert (figure.text, figure.detail) == (f"{poll.shares['Red']}", f"+{poll.distance('Red')}*")
    borderline = story_of(with_polls(made, "tpp", z={"Red": UNUSUAL}))
    assert table(borderline, "Each poll").rows[0][1].detail.endswith("*")


def test_the_estimate_without_a_poll_says_whose_it_is_and_what_it_is_with_it():
    made = edition("outlier")
    now, without = made.headline.standings["Red"].level, made.influence.poll.levels["Red"]
    said = rf"estimate for Red would be {without.mean}% \(.*?\), not {now.mean}%"
    assert re.search(said, text_of(story_of(made), "without"))


def test_a_poll_that_the_author_names_is_shown_once_with_the_implied_figure():
    made = edition("outlier")
    poll = made.influence.poll
    text = prose(story_of(with_influence(made, named=(poll,))))
    assert "The poll by Everyvoice" in text
    assert "most surprising" not in text
    assert re.search(f"primary votes imply for Red would .*{poll.implied.level.mean}%", text)


def test_only_polls_newly_set_aside_are_listed():
    made = edition()
    reasons = {row[1].text: row[2].text for row in table(story_of(made), "Polls left out").rows}
    assert reasons == {"Held": "A sample of 3 is not credible", "Excluded": "Paid for by a party."}
    for name, series in made.series.items():
        old = [poll.model_copy(update={"news": ""}) for poll in series.set_aside]
        made = with_series(made, name, polls=(*series.used, *old))
    assert not re.search("held|excluded", text_of(story_of(made), "polls"), re.IGNORECASE)


def test_a_held_poll_may_lack_its_dates():
    made = edition()
    held = made.headline.set_aside[0].model_copy(update={"start": None, "end": None, "id": "x"})
    story = story_of(with_headline(made, polls=(*made.headline.polls, held)))
    assert "no date" in text_of(story, "polls")


@pytest.mark.parametrize(
    ("case", "said", "unsaid"),
    [
        ("first", "The last month of polling", "last edition"),
        ("one-poll", "rests on a single poll", "1 polls"),
        ("fresh-break", "The estimate is from before it", "first edition"),
        ("stale", "100 days before this edition", "stands at"),
        ("too-few-polls", "too few polls on this question", "Where each stands"),
    ],
)
def test_hard_cases_are_worded_for_what_they_are(case, said, unsaid):
    text = text_of(story_of(edition(case)))
    assert said in text
    assert unsaid not in text


def test_series_that_end_on_one_old_day_share_one_caution():
    assert prose(story_of(edition("stale"))).count("100 days before this edition. Opinion") == 1


def test_a_leaders_figures_count_only_the_polls_of_that_term():
    polls = edition("popularity").headline.terms[-1].polls
    assert story_of(edition("popularity")).dateline.startswith(f"{polls} polls from")


def test_the_record_of_one_series_is_in_the_edition_and_every_series_on_the_methods_page():
    def records(sections):
        return [each for each in sections if each.id.startswith("past-elections")]

    seats = edition("seats")
    made = seats.model_copy(update={"series": edition().series | seats.series})
    (brief,) = records(story_of(made).sections)
    whole = records(methods(context_of(made)))[-1]
    assert brief.series == "seats" and len(whole.blocks) > len(brief.blocks) == 2


def test_one_firms_polls_get_a_caution():
    text = prose(story_of(with_polls(edition(), "tpp", pollster="Beacon")))
    assert "Every poll on this question is from Beacon" in text


def test_a_failed_fit_is_flagged_beside_its_figures():
    checks = edition().headline.methods
    failed = checks.model_copy(
        update={"diagnostics": checks.diagnostics.model_copy(update={"passed": False})}
    )
    assert "did not pass" in text_of(story_of(with_headline(edition(), methods=failed)), "headline")


def test_a_break_is_explained_on_its_chart_and_named_within_the_month():
    assert "Lines break at marked events" in figures(story_of(edition()).sections)[0].note
    event = Break(date=dt.date(2026, 5, 10), label="New Blue leader", polled=True)
    text = text_of(story_of(with_headline(edition(), breaks=(event,))), "headline")
    assert "takes in a break on 10 May (New Blue leader)" in text
    assert "takes in a break" not in text_of(story_of(edition()))


def test_a_break_since_an_edition_of_long_ago_is_named():
    red = edition().headline.standings["Red"]
    earlier = red.revised.model_copy(update={"day": dt.date(2026, 1, 30)})
    story = story_of(with_standing(edition(), "tpp", "Red", revised=earlier))
    assert "takes in a break on 13 February (New Blue leader)" in text_of(story, "moved")


def test_an_estimate_from_before_an_election_says_so_and_swings_from_the_one_before():
    made = edition("primary")
    later = made.headline.elections[-1].model_copy(update={"date": dt.date(2026, 5, 30)})
    story = story_of(with_headline(made, elections=(*made.headline.elections, later)))
    assert story.title.endswith("in polls to 28 May 2026")
    assert "from before the election of 30 May 2026" in text_of(story, "headline")
    assert "2025 election" in text_of(story) and "2026 election" not in text_of(story)


def test_counts_and_age_are_those_of_the_series_that_they_stand_beside():
    made, day = edition(), dt.date(2026, 5, 20)
    few = with_polls(with_headline(made, polls=made.headline.used[:3]), "tpp", start=day, end=day)
    story = story_of(few)
    assert story.dateline == (
        "The headline rests on 3 polls from 3 firms. "
        "The newest is dated 12 days before this edition."
    )
    assert "44 polls from 5 firms, to 28 May 2026." in text_of(story, "series-2")
    assert "The newest ended 4 days before" in story_of(made).dateline


def test_an_update_is_not_called_a_correction():
    assert story_of(edition(revision=2)).correction.startswith("Updated on 1 June 2026")
    corrected = story_of(edition(revision=2, correction="A typo."))
    assert corrected.correction == "Correction, 1 June 2026 (revision 2): A typo."


def test_french_has_its_own_dates_and_numbers():
    story = story_of(edition("rise", revision=2), "fr")
    assert re.fullmatch(
        r"Red en hausse de \d,\d points et devant Blue, à \d\d,\d\xa0% contre \d\d,\d\xa0% en duel",
        story.title,
    )
    assert "1er juin 2026" in story.correction


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"verdict": "beaten", "clear": True}, "The model was beaten"),
        ({"verdict": "best", "clear": False}, "could be chance"),
    ],
)
def test_the_scorecard_admits_a_loss_or_luck(changes, said):
    card = edition().scorecard.model_copy(update=changes)
    text = text_of(story_of(edition(scorecard=card)), "averages")
    assert said in text
    assert ("could be chance" in text) != card.clear
    assert "lag between fieldwork and release" in text


@pytest.mark.parametrize(
    ("apart", "lean", "said"),
    [(1, 0.8, "lean 0.8 points high"), (1, -0.8, "The model differs, as"), (0.1, 0.8, None)],
)
def test_a_gap_from_the_average_is_put_down_to_firms_only_if_they_explain_it(apart, lean, said):
    series = edition().headline
    curve = (series.standings["Red"].level.mean + apart,) * len(series.dates)
    made = with_headline(edition(), averages={"average": curve}, recent_lean=lean)
    text = section(story_of(made), "averages").blocks[0].text
    assert said in text if said else "model" not in text


@pytest.mark.parametrize(("polls", "named"), [(1, False), (3, True)])
def test_a_firm_is_not_named_for_the_lean_of_one_poll(polls, named):
    first, *rest = edition().headline.houses
    lean = {"Red": Level(mean=5, lower=3, upper=7)}
    house = first.model_copy(update={"polls": polls, "effects": lean})
    story = story_of(with_headline(edition(), houses=(house, *rest)))
    assert ("highest on Red, by 5.0" in text_of(story, "houses")) == named


def test_a_change_of_method_is_named_and_explained():
    first, *rest = edition().headline.houses
    house = first.model_copy(update={"since": dt.date(2025, 11, 1)})
    leans = table(story_of(with_headline(edition(), houses=(house, *rest))), "Red v Blue: each")
    names = {row[0].text: row[0].firm for row in leans.rows}
    assert names[f"{first.pollster} (from November 2025)"] == first.pollster
    assert "change of method" in leans.note
