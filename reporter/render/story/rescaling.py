"""Where the shares that a report gives are not the figures that the firms printed."""

from reporter.edition import Poll, SeriesReport

RECENT_POLLS = 12


def rescaled_from(poll: Poll, answer: str) -> float | None:
    """The firm's own figure, if the share that is modelled reads differently."""
    printed, share = poll.printed.get(answer), poll.shares.get(answer)
    if printed is None or share is None or round(printed, 1) == round(share, 1):
        return None
    return printed


def _is_rescaled(poll: Poll) -> bool:
    return any(rescaled_from(poll, answer) is not None for answer in poll.printed)


def any_rescaled(series: SeriesReport) -> bool:
    return any(
        _is_rescaled(poll) for poll in series.polls if poll.printed and poll.status == "used"
    )


def remainder_may_be_undecided(series: SeriesReport) -> bool:
    """Whether recent polls leave the remainder unprinted, with no undecided taken out of it."""
    remainder = series.question.remainder or ""
    recent = series.used[-RECENT_POLLS:]
    unknown = [
        poll for poll in recent if poll.printed.get(remainder, 0) is None and not _is_rescaled(poll)
    ]
    return 2 * len(unknown) > len(recent)


def among_decided(series: SeriesReport) -> bool:
    """Whether the shares were rescaled so as to leave out the undecided."""
    scaled = series.question.scaled and any_rescaled(series)
    return scaled and not remainder_may_be_undecided(series)


def much_rescaled(series: SeriesReport) -> bool:
    """Whether most recent polls printed a figure a point or more from the share that is used."""
    answer, recent = series.main_answer, series.used[-RECENT_POLLS:]
    moved = [
        poll
        for poll in recent
        if (printed := rescaled_from(poll, answer))
        and abs(printed - (poll.shares[answer] or 0)) >= 1
    ]
    return among_decided(series) and 2 * len(moved) > len(recent)
