"""`Evidence` and `Explanation`, which say why each feature was kept or dropped."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from fsee import _core
from fsee._phrases import first_lines, p_value, printable
from fsee._report.sections import warned
from fsee._saved import saved_as

_MAX_DROPPED_SHOWN = 100
_TESTS = {"sum_of_terms": "likelihood ratio", "sandwich": "grouped score"}


@saved_as("Evidence")
@dataclass(frozen=True)
class Evidence:
    """Whether one feature was kept or dropped, and why.

    `statistic` is that of the deciding test, which `test` names, and `log_p` is the natural
    logarithm of its p-value, before any correction for the search. A table's kept column has an
    `effect` in words and, once cross-validated, the held-out score that is lost without it (`loss`)
    and the share of folds that keep it (`steadiness`). What is not known is None.
    """

    feature: str
    kept: bool
    reason: str
    statistic: float | None = None
    log_p: float | None = None
    test: str | None = None
    effect: str | None = None
    loss: float | None = None
    steadiness: float | None = None

    def __str__(self) -> str:
        verdict = "kept, " if self.kept else "dropped, "
        return "\n".join(map(printable, evidence_lines(self, verdict)))


def tested(link: _core.Link) -> tuple[float, float, str]:
    """The statistic, log p-value and name of the test that made `link`'s feature a parent."""
    return link.statistic, link.log_p, _TESTS.get(link.test, "G")


def strength(item: Evidence) -> str:
    """The deciding test in words, such as "G = 41.2, p = 3e-09"; empty if there was none."""
    if item.statistic is None or item.log_p is None:
        return ""
    p = f"= {p_value(item.log_p)}".replace("= <", "<")
    return f"{item.test or 'G'} = {item.statistic:,.1f}, p {p}"


@saved_as("Explanation")
@dataclass(frozen=True, repr=False)
class Explanation(Mapping[str, Evidence]):
    """Evidence by feature name, with notes on the search and warnings about the data."""

    evidence: tuple[Evidence, ...]
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    @cached_property
    def _by_name(self) -> dict[str, Evidence]:
        return {item.feature: item for item in self.evidence}

    def __getitem__(self, feature: str) -> Evidence:
        return self._by_name[feature]

    def __iter__(self) -> Iterator[str]:
        return (item.feature for item in self.evidence)

    def __len__(self) -> int:
        return len(self.evidence)

    def __repr__(self) -> str:
        kept, dropped = split(self)
        lines = [line for item in kept for line in str(item).split("\n")]
        lines += first_lines(dropped, _MAX_DROPPED_SHOWN, "more dropped")
        return "\n".join(map(printable, [*lines, *self.notes, *warned(self.warnings).text()]))


def split(explanation: Explanation) -> tuple[list[Evidence], list[Evidence]]:
    items = explanation.evidence
    return [item for item in items if item.kept], [item for item in items if not item.kept]


def held_out_cells(item: Evidence) -> tuple[str, str]:
    """The held-out score a feature adds and the share of folds keeping it; empty if unknown."""
    if item.loss is None or item.steadiness is None:
        return "", ""
    return f"{round(item.loss, 3) + 0.0:+.3f}", f"{item.steadiness:.0%}"


def evidence_lines(item: Evidence, verdict: str = "") -> list[str]:
    test, (loss, folds) = strength(item), held_out_cells(item)
    lines = [f"{item.feature}: {verdict}{item.reason}" + (f" ({test})" if test else "")]
    if item.effect:
        lines.append(f"  {item.effect}")
    if loss:
        added = loss.lstrip("+")
        lines.append(f"  It adds {added} to the held-out score; {folds} of folds keep it.")
    return lines
