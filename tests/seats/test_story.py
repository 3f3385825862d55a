import datetime as dt
import re

import numpy as np
import pytest

from reporter.edition.seats import Odds
from reporter.render.charts.parliament import seating
from reporter.render.story import blocs, seats, seats_news
from tests.editions import edition, with_headline
from tests.render.support import context_of, phrases
from tests.seats.inputs import RULE, counted, election

LAST_VOTES = (35, 45, 8, 7, 5)
RIGHT_WON = election(LAST_VOTES, (37, 48, 9, 7))
NOW = "if an election were held now"


def context(shares, language="en_AU", **settings):
    made = with_headline(edition("seats"), parliament=counted(shares, **settings))
    return context_of(made, language)


@pytest.mark.parametrize(
    ("shares", "settings", "title"),
    [
        ((46, 33, 10, 9, 2), {}, f"Left would very likely win a majority {NOW}"),
        ((38, 39, 10, 9, 4), {}, rf"The chance of a majority for \w+ would be about 50% {NOW}"),
        (
            (46, 38, 10, 2, 4),
            {},
            f"Left would very likely win a majority {NOW}, with Gold under the threshold",
        ),
        ((30, 48, 10, 10, 2), {}, ""),  # nothing would change hands
        ((30, 48, 10, 5, 7), {"blocs": {}, "seats": {"threshold": 5}},
         f"Gold would risk missing the 5% threshold {NOW}"),
        ((42, 36, 10, 10, 2), {"blocs": {}}, ""),  # a combination is not news
    ],
)  # fmt: skip
def test_the_title_leads_with_a_majority_or_threshold_only_when_it_is_news(shares, settings, title):
    assert re.fullmatch(title, seats_news.title(context(shares, elections=RIGHT_WON, **settings)))


def test_old_polls_say_nothing_of_an_election_now():
    fresh = context((46, 33, 10, 9, 2))
    later = fresh.edition.date + dt.timedelta(200)
    stale = context_of(fresh.edition.model_copy(update={"date": later}))
    assert seats_news.title(stale) == ""
    text = " ".join(phrases(seats.sections(stale, stale.headline)))
    assert "had been held on 28 May 2026" in text and "held now" not in text
    summary = seats_news.summary(stale, stale.headline)
    assert "would have won" in summary and "would be" not in summary + text


def with_chances(**chances):
    """Right won the last election, and each bloc has this chance of a majority."""
    made = context((38, 39, 10, 9, 4), elections=RIGHT_WON).edition
    parliament = made.headline.parliament
    changed = [
        bloc.model_copy(update={"majority": Odds(chance=chances[bloc.name])})
        for bloc in parliament.blocs
    ]
    return context_of(
        with_headline(made, parliament=parliament.model_copy(update={"blocs": changed}))
    )


def test_an_open_race_is_told_of_its_favourite():
    made = with_chances(Left=85, Right=15)
    assert seats_news.title(made) == f"The chance of a majority for Left would be about 85% {NOW}"
    assert "Left would win" in seats_news.summary(made, made.headline)


def test_a_government_that_would_fall_is_told_with_its_likelier_rival():
    made = with_chances(Left=60, Right=5)
    assert seats_news.title(made).startswith("Right would probably fall short")
    summary = seats_news.summary(made, made.headline)
    assert re.search(r"\. Left would win about \d+, with a chance of about 60%\.$", summary)


@pytest.mark.parametrize(("language", "word"), [("en_AU", "weighted"), ("fr_FR", "pondérées")])
def test_the_text_says_when_votes_are_weighted_to_fit_the_last_election(language, word):
    def text(real_seats):
        made = context((38, 39, 10, 9, 4), language, elections=election(LAST_VOTES, real_seats))
        return " ".join(phrases(seats.sections(made, made.headline)))

    assert word in text((33, 58, 5, 5))
    assert word not in text((38, 47, 9, 7))


@pytest.mark.parametrize(
    ("language", "said", "unsaid"),
    [("en_AU", "Gold won seats in", "no seats"), ("fr_FR", "par Gold sont", "aucun siège")],
)
def test_a_party_with_local_seats_is_not_said_to_win_none(language, said, unsaid):
    last = election((45, 36, 9, 4, 6), (50, 39, 10, 2))
    made = context((45, 36, 9, 4, 6), language, elections=last)
    text = " ".join(phrases(seats.sections(made, made.headline)))
    assert said in text and unsaid not in text


def test_the_shortest_combination_is_charted_however_steady_its_chance():
    made = context((38, 39, 10, 9, 4), blocs={})
    found = made.headline.parliament
    pair = found.blocs[0].model_copy(update={"parties": ("Red", "Blue"), "chances": (57, 57)})
    trio = {"parties": ("Red", "Green", "Gold"), "chances": (5, 95)}
    trios = [pair.model_copy(update=trio | {"name": f"Trio {n}"}) for n in range(blocs.MOST_LINES)]
    changes = {"blocs": (*trios, pair), "dates": made.headline.dates[-2:]}
    (figure,) = blocs.chances(made, made.headline, found.model_copy(update=changes))
    assert figure.plots[0].lines[0].label == pair.name


def test_chances_are_coarse_and_never_certain():
    words = context_of(edition("seats"))
    told = [seats_news.odds(words, Odds(chance=chance)) for chance in (1, 4, 63, 96, 99)]
    assert told == ["under 5%", "about 5%", "about 65%", "about 95%", "over 95%"]


@pytest.mark.parametrize("language", ["en_AU", "fr_FR"])
@pytest.mark.parametrize(
    ("settings", "parts"),
    [
        ({"elections": RIGHT_WON}, ["seats", "threshold", "bloc-votes"]),
        ({"blocs": {}}, ["seats", "threshold"]),
        ({"blocs": {}, "seats": {"threshold": 5}}, ["threshold"]),
        ({"blocs": {}, "seats": RULE | {"threshold": 0}}, ["seats"]),
        ({"seats": None, "elections": RIGHT_WON}, ["bloc-votes"]),
    ],
)
def test_each_setting_has_its_sections_in_both_languages(language, settings, parts):
    made = context((37, 44, 9, 5, 5), language, **settings)
    found = made.headline.parliament
    # The draws here have two dates, and the edition that they are put in has many.
    changed = [
        bloc.model_copy(update={"trend": bloc.trend and made.headline.trend["Red"]})
        for bloc in found.blocs
    ]
    series = made.headline.model_copy(
        update={"parliament": found.model_copy(update={"blocs": changed})}
    )
    sections = seats.sections(made, series)
    assert [section.id for section in sections] == [f"{part}-1" for part in parts]
    text = " ".join(phrases(sections))
    assert ("arithm" in text) == (not found.named and bool(found.total))
    assert "None" not in text.replace("None of these", "")


@pytest.mark.parametrize("total", [1, 2, 7, 120, 349, 630, 2980])
def test_a_chamber_has_a_place_for_every_seat_and_none_overlap(total):
    x, y, gap = seating(total)
    places = x + 1j * y
    apart = np.abs(places[:, None] - places) + np.eye(total)
    assert len(places) == total and apart.min() > 0.84 * gap
    assert (np.diff(np.angle(places)) <= 1e-9).all()  # from left to right
