"""One series' polls, picked out of the table, with the day, size and house of each."""

import datetime as dt

import numpy as np
import pandas as pd

from reporter.config import Series
from reporter.config.base import nearest
from reporter.config.series import Term
from reporter.errors import ConfigError, ReporterError, TooFewPolls
from reporter.models.cache import digest
from reporter.models.settings import CAMPAIGN_DAYS
from reporter.polls.table import Polls, middle

USUAL_SAMPLE = 1500  # where no poll of the series gives its size
_HANDOVER = pd.Timedelta(days=31)  # for which polls may still rate the leader before
_FIELDWORK = ["start", "end"]
# The columns and the settings that a model reads
_READ = ["poll", "answer", "pollster", "house", "method", "leader", "start", "end", "size", "share"]
_SETTINGS = {
    "model", "answers", "start", "terms", "preset", "sampler", "step", "core", "anchor",
    "first_prior", "break_prior", "seed",
}  # fmt: skip


def day_number(dates: object) -> np.ndarray:
    """Days since 1970."""
    return np.asarray(dates, dtype="datetime64[D]").astype(int)


def as_known(series: Series, day: dt.date | None) -> Series:
    """The series as it could be written on a day, when the date of a near election is known."""
    return series.foreseen_by(day, dt.timedelta(days=CAMPAIGN_DAYS)) if day else series


def asks_for_nuts(series: Series) -> bool:
    return series.sampler == "nuts" or series.preset == "published"


def counted_rows(name: str, polls: Polls) -> Polls:
    """A series' rows of the table that screening has let through, whatever their date."""
    return polls[(polls["series"] == name) & (polls["status"] == "used")]


def used(name: str, series: Series, polls: Polls) -> Polls:
    """The counted rows that are of the series' answers, and from its start."""
    rows = counted_rows(name, polls)
    rows = rows[rows["answer"].isin(series.answers)]
    for start in (series.start, *(term.start for term in series.terms[:1])):
        if start:
            rows = rows[rows["end"] >= pd.Timestamp(start)]
    return rows


def select(name: str, series: Series, polls: Polls, as_of: dt.date | None = None) -> Polls:
    """The rows that a fit uses, in an order that does not depend on the source's."""
    rows = used(name, series, polls)
    if as_of:
        rows = rows[rows["end"] <= pd.Timestamp(as_of)]
    if rows.empty:
        when = f" by {as_of}" if as_of else ""
        raise TooFewPolls(
            f"Series {name} has no usable poll{when}, which is too little to go on. "
            "`reporter polls` lists the stored polls, and why any is not used."
        )
    rows = prepare(series, rows, rows)
    return rows.sort_values(["day", "house", "end", "poll", "answer"], ignore_index=True)


def check_core(name: str, series: Series, rows: Polls) -> None:
    """Refuse a misspelt core pollster, which would quietly move the level."""
    firms = {firm.casefold(): firm for firm in rows["pollster"].unique()}
    absent = [firm for firm in series.core if firm.casefold() not in firms]
    others = [
        firm for firm in firms.values() if firm.casefold() not in map(str.casefold, series.core)
    ]
    for firm in absent:
        if (hint := nearest(firm, others)) or len(absent) == len(series.core):
            raise ConfigError(
                f"reporter.toml: series.{name}.core: the series has no poll by {firm!r}.{hint}"
            )


def completed(rows: pd.DataFrame, fitted: Polls) -> Polls:
    """Rows of imagined polls, with what they leave out. A firm polls as it last did."""
    if missing := [name for name in ("pollster", "end", "answer") if name not in rows]:
        raise ReporterError(f"To predict polls, give their {' and '.join(missing)} as well.")
    rows = rows.assign(**{name: pd.to_datetime(rows[name]) for name in rows.filter(_FIELDWORK)})
    if "house" not in rows:
        keys = list(rows.filter(["pollster", "method"]))
        house = rows.join(fitted.groupby(keys)["house"].last(), on=keys)["house"]
        # A fitted house's name already holds its method.
        rows = rows.assign(house=house.fillna(rows["pollster"]), method="")
    defaults = {"start": rows["end"], "sample_size": np.nan, "method": "", "leader": "", "share": 0}
    defaults["poll"] = rows.groupby(["pollster", "end"]).ngroup()
    return rows.assign(**{name: value for name, value in defaults.items() if name not in rows})


def prepare(series: Series, rows: Polls, known: Polls) -> Polls:
    """Add the `day` that each row speaks for, its `size`, and the house as the model sees it.

    A poll with no sample size gets its firm's usual one among the `known` polls.
    """
    if "day" in rows:
        return rows
    sizes = known.drop_duplicates("poll").groupby("pollster")["sample_size"].median().dropna()
    usual = rows["pollster"].map(sizes).astype(float)
    size = rows["sample_size"].fillna(usual).fillna(sizes.median() if len(sizes) else USUAL_SAMPLE)
    house = rows["house"]
    if series.question.rates:
        house = house.where(rows["method"] == "", house + " (" + rows["method"] + ")")
    return rows.assign(day=_days(series, rows), size=size, house=house)


def _days(series: Series, rows: Polls) -> pd.Series:
    """The middle of fieldwork, kept inside the series and inside the term of the leader rated."""
    day = middle(rows)
    if series.start:
        day = day.clip(lower=pd.Timestamp(series.start))
    for number, term in enumerate(series.terms):
        start = pd.Timestamp(term.start)
        last = series.terms[number - 1].leader if number else None
        if last != term.leader:
            late = (day >= start) & (rows["start"] < start + _HANDOVER)
            day = day.mask(late & (rows["leader"] == last), start - pd.Timedelta(days=1))
            early = (day < start) & (rows["end"] >= start)
            day = day.mask(early & ((rows["leader"] == term.leader) | (last is None)), start)
    return day


def terms_of(series: Series, rows: Polls) -> tuple[Term, ...]:
    """The series' terms; without any, one for each leader that the polls name."""
    if series.terms:
        return series.terms
    spans = rows.groupby("leader")["day"].agg(["min", "max"]).sort_values("min")
    # Polls that name nobody belong to whoever was in office, unless they come before all.
    spans = spans[(spans.index != "") | (np.arange(len(spans)) == 0)]
    overlaps = (spans["max"].shift() - spans["min"] > _HANDOVER).to_numpy()
    for earlier, later in zip(spans.index[:-1][overlaps[1:]], spans.index[overlaps], strict=True):
        if earlier:
            raise ConfigError(
                f"One series has polls about {earlier} and {later} at the same time. "
                "Give it `terms` in reporter.toml, to say who was in office when."
            )
    firsts = spans["min"].drop_duplicates()
    return tuple(Term(leader=str(leader), start=day.date()) for leader, day in firsts.items())


def input_hash(series: Series, rows: Polls) -> str:
    """Changes with anything that the model reads of a series and its selected rows."""
    results = [(each.date, series.anchor and each.result) for each in series.elections]
    breaks = [each.date for each in series.breaks]
    figures = pd.util.hash_pandas_object(rows[_READ], index=False).to_numpy()
    return digest(series.model_dump_json(include=_SETTINGS), results, breaks, figures)
