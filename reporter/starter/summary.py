"""What `init` says that it understood, for a person to compare with the file."""

from collections import Counter
from collections.abc import Iterator

from reporter.polls.text import listing
from reporter.starter.proof import Proof


def summary(proof: Proof) -> Iterator[str]:
    draft = proof.draft
    details = draft.details.items()
    yield f"Columns: {'; '.join(f'{role} from {listing(own)}' for role, own in details)}."
    if firm := draft.source.get("pollster"):
        yield (
            f"No column names the firm, so every poll is put down to {firm!r}. Reports print that "
            "name: it is pollster, under [[sources]]."
        )
    for label, value in draft.source.get("where", {}).items():
        yield f"Only the rows with {value!r} under {label!r} are read."
    for name, proposal in draft.series.items():
        mapped = (f"{' '.join(keys)} from {listing(own)}" for keys, own in proposal.labels.items())
        yield f"Series {name} ({proposal.model}): {', '.join(mapped)}."
        if proposal.remark:
            yield f"  Shares: {proposal.remark}."
        if proposal.leaders:
            yield f"  Side by side: {', '.join(proposal.leaders)}."
        if used := proof.having(name, "used"):
            firms, last = len({verdict.pollster for verdict in used}), used[-1]
            shares = ", ".join(f"{answer} {share:.1f}" for answer, share in last.shares.items())
            polls = max(Counter(v.leader if proposal.leaders else "" for v in used).values())
            who = firm or last.pollster
            yield f"  Polls: {polls:,}, from {used[0].reference.start}. Firms: {firms}."
            yield f"  Newest: {who}, {last.reference.end}: {f'{last.leader} {shares}'.strip()}."
        if held := Counter(verdict.reason for verdict in proof.having(name, "held")):
            reasons = "; ".join(reason for reason, _ in held.most_common(3))
            yield f"  Held: {held.total():,} ({reasons})."
    if draft.unused:
        yield f"Not followed by name: {listing(draft.unused, 12)}."
        if any(series.question.remainder for series in proof.tracker.series.values()):
            yield (
                "  A small party among those counts in the last answer. To follow it, add it to "
                "answers and map its column."
            )
    yield from proof.notes
