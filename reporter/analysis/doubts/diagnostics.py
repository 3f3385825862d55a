"""A fit that failed its own checks, and the likeliest cause."""

from reporter.analysis.doubts.case import Case, poll_name
from reporter.edition.doubt import Doubt

FAR_OUT = 4.0  # standard deviations
FEW_POLLS = 8


def failed_diagnostics(case: Case, *, explained: bool) -> list[Doubt]:
    """`explained` says that other doubts already name polls that would upset a fit."""
    diagnostics = case.fit.diagnostics
    if diagnostics.passed:
        return []
    cause = "The polls named above are the likely cause." if explained else _cause(case)
    message = (
        f"The fit of {case.label()} failed its checks, so its figures may be off. "
        f"{' '.join(diagnostics.problems)} {cause}"
    )
    return [case.doubt("diagnostics", (), message)]


def _cause(case: Case) -> str:
    rows, table = case.rows, f"series.{case.report.name}"
    polls = rows.groupby("pollster")["poll"].nunique()
    total, lone = polls.sum(), (polls == 1).sum()
    if total < FEW_POLLS:
        return (
            f"It has only {total} of the {FEW_POLLS} or so polls that it needs to learn how fast "
            f"opinion moves. Wait for more, move {table}.start back, or set {table}.step."
        )
    if 2 * lone > total:
        return (
            f"{lone} of its {total} polls are by firms with no other poll, so a firm's lean cannot "
            "be told from a poll's error. Check that the pollster column holds only the firm's "
            "name, and join its spellings in [polls.aliases]."
        )
    far = rows[rows["z"].abs() >= FAR_OUT].sort_values("z", key=abs)
    if len(far):
        row = far.iloc[-1]
        return (
            f"The likely cause is {poll_name(row)}, with {row['answer']} at {row['share']:.1f} "
            f"where {row['expected']:.1f} was expected. Correct or exclude it or, if opinion "
            f"jumped then, add the date to {table}.breaks."
        )
    return f"No poll stands out, so this may be the sampler's bad luck. Try another {table}.seed."
