"""Explains a Markov boundary: why each column was kept or dropped, with notes and warnings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from fsee import _core
from fsee._encode.column import Column
from fsee._encode.schema import Schema
from fsee._phrases import listed, sets_of
from fsee._report.effects import describe
from fsee._report.evidence import Evidence, Explanation, tested
from fsee._report.held_out import score_line
from fsee._report.labels import lookalike_warnings, subjects_warning
from fsee._tables.boundary import Boundary, Effect

_LIKELY = 0.95


def explain(boundary: Boundary) -> Explanation:
    return Explanation(_evidence(boundary), _notes(boundary), warnings_about(boundary))


def warnings_about(boundary: Boundary) -> tuple[str, ...]:
    columns, found = boundary.schema.columns, []
    if dropped := boundary.dropped_rows:
        found.append(
            f"Dropped {dropped:,} of {dropped + boundary.rows:,} rows that have no target."
        )
    if (target := boundary.target).constant:
        found.append(
            f"The target {target.name!r} has only one class, so no column can tell anything of it."
        )
    if target.identifier:
        found.append(f"The target {target.name!r} looks like an identifier.")
    kept = set(boundary.features)
    copies = boundary.target_copies
    identifiers = [index for index, column in enumerate(columns) if column.identifier]
    for verdict, indices in (
        ("Left out as constant", [i for i, column in enumerate(columns) if column.constant]),
        ("Left out as ID-like", [i for i in identifiers if i not in boundary.subjects]),
        ("Left out for copying the target", [i for i in copies if i not in kept]),
        ("Kept, but perhaps a leak, since it copies the target", [i for i in copies if i in kept]),
    ):
        if indices:
            found.append(f"{verdict}: {_listed(boundary, indices)}.")
    if boundary.subjects:
        found.append(subjects_warning(boundary.schema, boundary.subjects))
    return (*found, *_doubts(boundary), *lookalike_warnings([target, *columns]))


def leak_warning(schema: Schema, leaks: Sequence[int], target: str) -> str:
    names = listed(leaks, 5, schema.names.__getitem__, "or")
    return (
        f"Perhaps a leak: {names} all but fixes {target} by itself. If it would not be known "
        "in time to predict, leave it out (--ignore in the command)."
    )


def _doubts(boundary: Boundary) -> Iterator[str]:
    """Warnings of leaks, pooled labels and a poor score."""
    target, held_out = boundary.target.name, boundary.held_out
    if boundary.leaks:
        yield leak_warning(boundary.schema, boundary.leaks, target)
    if boundary.pooled:
        yield (
            f"Too many labels: only the commonest of {_listed(boundary, boundary.pooled)} are told "
            "apart. So the held-out score is too low, and columns that describe those labels may "
            "be kept as well."
        )
    if boundary.links and held_out and not held_out.summary()["beats_baseline"]:
        yield (
            "The held-out score is not clearly above the baseline, so do not rely on these "
            "columns to predict. With few rows, an alpha of 0.5 may find more."
        )


def _evidence(boundary: Boundary) -> tuple[Evidence, ...]:
    columns = boundary.schema.columns
    kept = {link.feature: _kept(boundary, place) for place, link in enumerate(boundary.links)}
    reasons = dict.fromkeys(boundary.target_copies, "is a copy of the target")
    for first, close in boundary.near_copies.items():
        reasons |= dict.fromkeys(close, f"is a near-copy of {columns[first].name}")
    for first, later in boundary.substitutes.items():
        relation = "is a substitute for" if first in kept else "repeats the dropped column"
        reasons |= dict.fromkeys(later, f"{relation} {columns[first].name}")
    usual = "was not found to add to the kept columns" if kept else "shows no link to the target"

    def verdict(index: int, column: Column) -> Evidence:
        if index in kept:
            return kept[index]
        if index in boundary.subjects:
            return Evidence(column.name, False, "names the subjects, and tells nothing of new ones")
        if column.constant or column.identifier:
            reason = "is constant" if column.constant else "looks like an identifier"
            return Evidence(column.name, False, reason)
        return Evidence(column.name, False, reasons.get(index, usual))

    return tuple(verdict(index, column) for index, column in enumerate(columns))


def _kept(boundary: Boundary, place: int) -> Evidence:
    link, held_out = boundary.links[place], boundary.held_out
    effect = boundary.effects[place] if boundary.effects else None
    name, reason = boundary.schema.names[link.feature], _why_kept(boundary, link, effect)
    words = describe(boundary, effect) if effect else None
    evidence = Evidence(name, True, reason, *tested(link), words)
    if not held_out or not held_out.scores:
        return evidence
    steadiness = held_out.times_kept[place] / len(held_out.scores)
    return replace(evidence, loss=held_out.losses[place], steadiness=steadiness)


def _why_kept(boundary: Boundary, link: _core.Link, effect: Effect | None) -> str:
    target, given = boundary.target.name, _listed(boundary, link.given)
    if link.feature in boundary.fillers:
        return "is among the best for max_features, though it may be chance"
    if effect and effect.quantity == "error":
        return f"changes how widely {target} varies"
    if link.feature in boundary.target_copies:
        return "is a copy of the target, and nothing else matters"
    for together in boundary.interactions:
        if link.feature in together:
            partners = [feature for feature in together if feature != link.feature]
            return f"predicts {target} together with {_listed(boundary, partners)}"
    is_likely = link.probability >= _LIKELY
    odds = "" if is_likely else f", though only with probability {link.probability:.0%}"
    if link.child is not None:
        child = boundary.schema.names[link.child]
        return f"tells of {target} once {child} is known, since {child} depends on both{odds}"
    if link.test == "neighbour":
        return f"tells of {target} what no other column does{odds}"
    if link.test in ("sum_of_terms", "sandwich") and len(boundary.links) > 1:
        return "adds to the other kept columns"
    if link.test == "in_context":
        context = f" where a rule on {given} holds" if given else ""
        return f"predicts {target} on held-out rows{context}"
    return f"adds to what {given} can tell of {target}" if given else f"predicts {target}"


def _notes(boundary: Boundary) -> tuple[str, ...]:
    columns, kept = boundary.schema.columns, boundary.features
    notes = [boundary.relation] if boundary.relation else []
    notes += [_interaction(boundary, together) for together in boundary.interactions]
    notes += [
        f"Substitutes: {_listed(boundary, later)} would do as well as {columns[first].name}."
        for first in kept
        if (later := boundary.substitutes.get(first))
    ]
    notes += [
        f"Near-copies: {_listed(boundary, close)} could stand in for {columns[first].name}, and "
        "another sample might prefer one."
        for first in kept
        if (close := boundary.near_copies.get(first))
    ]
    if boundary.scale == "ranks" and set(kept) - set(boundary.target_copies):
        notes.append(
            f"Ranks: a few extreme values of {boundary.target.name} would have decided the fit, "
            "so its ranks were fitted instead."
        )
    if boundary.codes:
        notes.append(
            f"Codes: neighbouring values of {_listed(boundary, boundary.codes)} have little in "
            "common, so they are read as labels."
        )
    if (target := boundary.target).content == "number" and target.kind == "category":
        notes.append(
            f"Classes: nearly all of the {len(target.values):,} values of {target.name} recur "
            "often, so they are read as classes and not binned."
        )
    if boundary.used_clauses and boundary.limit != "clauses":
        notes.append(
            "Clauses: some columns seem to matter only in narrow contexts, so a Tsetlin machine "
            "was consulted too."
        )
    if boundary.out_of_time and boundary.limit != "time":
        notes.append(
            "Time: the time budget ran out, so the search may have been cut short and columns "
            "missed. Raise it to be sure."
        )
    notes.append(_reach(boundary))
    return (*notes, score_line(boundary, boundary.held_out)) if boundary.held_out else tuple(notes)


def _interaction(boundary: Boundary, together: tuple[int, ...]) -> str:
    names = _listed(boundary, together, len(together))
    silent = [feature for feature in together if feature in boundary.silent]
    if len(silent) == len(together):
        return f"Interaction: {names} showed only together."
    alone = f" Alone, {_listed(boundary, silent)} showed nothing." if silent else ""
    return f"Interaction: {names} act together.{alone}"


def _reach(boundary: Boundary) -> str:
    """A sentence on the highest interaction order fully searched, and what stopped the search."""
    if boundary.target.constant:
        return "There was nothing to search for."
    if boundary.limit == "time" and not boundary.order:
        return "The time budget ran out, so even single columns may have been missed. Raise it."
    if boundary.limit == "exact" and boundary.target.binned:
        return "The kept columns fit the target to four digits, and fainter effects cannot show."
    done, beyond = f"All {sets_of(boundary.order)} searched", boundary.order + 1
    if boundary.links:
        done += " for further columns"
    return {
        "exact": "The kept columns fix the target in every row, so nothing is left to explain.",
        "columns": "Every set of the remaining columns was searched.",
        "rows": f"{done}; too few rows for order {beyond}.",
        "max_order": f"{done}, as max_order asks; raise it to go further.",
        "time": f"{done}; the time budget ran out in order {beyond}. Raise it to go further.",
        "work": f"{done}; order {beyond} is past the work budget. "
        f"To go further, set max_order={beyond} (--max-order {beyond}).",
        "clauses": "Only what the clauses proposed was tested, so no order is ruled out.",
    }[boundary.limit]


def _listed(boundary: Boundary, indices: Sequence[int], most: int = 5, last: str = "and") -> str:
    return listed(indices, most, lambda index: boundary.schema.columns[index].name, last)
