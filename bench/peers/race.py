"""Two sides take turns at the same work, so that a slow spell of the machine falls on both."""

from statistics import median

HEADER = (
    *("Work", "Peer", "fsee, a second", "Peer, a second", "Ratio (range)"),
    *("Result: fsee; peer", "Peak MB: fsee; peer"),
)


def take_turns(ours, theirs, rounds):
    """Calls each side with the number of the round, and returns each side's results."""
    return tuple(zip(*((ours(turn), theirs(turn)) for turn in range(1, rounds + 1)), strict=True))


def row(work, peer, sides, result, rate="rate"):
    """A row under HEADER. `rate` names the field that holds the work done in a second."""
    rates = [[getattr(run, rate) for run in side] for side in sides]
    ratios = [ours / theirs for ours, theirs in zip(*rates, strict=True)]
    spread = f"{min(ratios):.1f} to {max(ratios):.1f}" if len(ratios) > 1 else "one round"
    return (
        work,
        peer,
        *(_rounded(median(side)) for side in rates),
        f"**{median(ratios):.1f}x** ({spread})",
        result,
        "; ".join(f"{max(run.megabytes for run in side):.0f}" for side in sides),
    )


def _rounded(rate):
    return f"{float(f'{rate:.3g}'):,.10g}" if rate < 1e7 else f"{rate:.2e}"
