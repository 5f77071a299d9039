"""Describes a column's partial dependence curve (`Effect`) in words, in the user's units."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fsee._encode.column import Column
from fsee._phrases import listed
from fsee._read.cells import label
from fsee._tables.boundary import Boundary, Effect

_STEADY = 0.12
"""A curve counts as straight, or as monotone, if it strays by at most this share of its range."""
_OPPOSED = 0.25
"""A mean curve with under this share of the per-row curves' variance is too mixed to describe."""
_MOST_OF_IT, _NARROW = 0.8, 0.5
"""A curve's change is "mostly between" two points if 80% of it lies in 50% of the x range."""


@dataclass(frozen=True)
class Curve:
    """A partial dependence curve's points: those on a numeric axis first, then labelled ones."""

    column: Column
    effect: Effect

    @property
    def places(self) -> NDArray[np.float64]:
        """Each point's x coordinate; empty for categorical columns and columns of two values."""
        column, codes = self.column, self.effect.codes
        if column.binned:
            return np.array([value for value in self.effect.values if not math.isnan(value)])
        if column.kind != "ordered" or column.levels <= 2:
            return np.empty(0)
        values = range(column.levels) if column.content == "text" else column.values
        return np.array([values[code] for code in codes if code < column.levels], float)

    @property
    def labels(self) -> list[str]:
        column, places = self.column, self.places
        known = column.labels
        texts = [known[code] for code in self.effect.codes]
        if column.binned and len(places):
            span = float(np.ptp(places))
            texts[: len(places)] = (spelt(value, span, column) for value in places)
        return texts


def spelt(value: float, span: float, column: Column) -> str:
    """The value, with enough digits to tell it from other values in a range of width `span`."""
    digits = 2 - math.floor(math.log10(span or abs(value) or 1))
    if column.content in ("date", "time"):
        return label(round(value, 0 if span >= 10 else digits), column.content)
    value = round(value, min(digits + 1, 0) if digits < 0 else digits) + 0.0
    # No thousands separator below 10,000, so that years print as 2024.
    text = f"{value:,.15g}" if max(abs(value), span) >= 10_000 else f"{value:.15g}"
    return f"{text} s" if column.content == "duration" else text


def quantity(boundary: Boundary, effect: Effect) -> str:
    target = boundary.target
    if effect.quantity == "chance":
        return f"the chance that {target.name} is {target.labels[effect.outcome]}"
    if effect.quantity == "error":
        return f"the typical error in {target.name}"
    ranked = " rank of" if target.content == "text" else ""
    return f"the {effect.quantity}{ranked} {target.name}"


def split_labels(boundary: Boundary, effect: Effect) -> tuple[str, str]:
    """Legend labels for an effect's two curves, one for each side of an interacting column."""
    partner = boundary.schema.columns[effect.split or 0]
    if partner.kind == "ordered" and partner.levels > 2:
        return f"low {partner.name}", f"high {partner.name}"
    labels, code = partner.labels, effect.split_code
    other = f"= {labels[1 - code]}" if len(labels) == 2 else f"≠ {labels[code]}"
    return f"{partner.name} = {labels[code]}", f"{partner.name} {other}"


def describe(boundary: Boundary, effect: Effect) -> str:
    columns, what = boundary.schema.columns, quantity(boundary, effect)
    curve = Curve(columns[effect.feature], effect)
    if effect.shared < _OPPOSED:
        partners = effect.partners if effect.split is None else (effect.split,)
        names = listed(partners, 4, lambda index: columns[index].name)
        return f"How it moves {what} depends on {names}."
    heights, labels, count = _heights(boundary, effect), curve.labels, len(curve.places)
    if len(set(heights)) == 1:
        return f"It hardly moves {what}, on average."
    if count > 1:
        text = _trend(curve, heights)
        if count < len(labels):
            text += f", and is {heights[-1]} where that is missing"
    else:
        low, high = np.argmin(effect.predictions), np.argmax(effect.predictions)
        ends = (
            f"{heights[low]} where {curve.column.name} is {labels[low]}",
            f"{heights[high]} where it is {labels[high]}",
        )
        text = ("is {} and {}" if len(labels) == 2 else "runs from {} to {}").format(*ends)
    if effect.split is not None:
        text += f"; how much depends on {columns[effect.split].name}"
    return f"T{what[1:]} {text}."


def _heights(boundary: Boundary, effect: Effect) -> list[str]:
    span, target = float(np.ptp(effect.predictions)), boundary.target
    if effect.quantity == "chance":
        return [f"{chance:.{1 if span < 0.1 else 0}%}" for chance in effect.predictions]
    if effect.quantity == "error" and target.content == "date":
        return [f"{days:,.1f} days" for days in effect.predictions]
    return [spelt(value, span, target) for value in effect.predictions]


def _trend(curve: Curve, heights: list[str]) -> str:
    x, labels, name = curve.places, curve.labels, curve.column.name
    y = np.array(curve.effect.predictions[: len(x)])
    span, last = np.ptp(y), len(x) - 1
    if len(set(heights[: len(x)])) == 1:
        return f"stays at {heights[0]} as {name} goes from {labels[0]} to {labels[last]}"
    # A turn is a highest or lowest point that stands well clear of both ends.
    ends = y[[0, last]]
    turns = sorted(
        int(i) for i in (y.argmin(), y.argmax()) if min(abs(y[i] - ends)) > _STEADY * span
    )
    verbs = ["rises" if step > 0 else "falls" for step in np.diff(y[[0, *turns, last]])]
    if abs(np.diff(y)).sum() - abs(np.diff(y[[0, *turns, last]])).sum() > span:
        return (
            f"goes up and down between {heights[y.argmin()]} and {heights[y.argmax()]} "
            f"as {name} goes from {labels[0]} to {labels[last]}"
        )
    if turns:
        legs = (
            f"{v} to {heights[i]} at {labels[i]}"
            for v, i in zip(verbs, [*turns, last], strict=True)
        )
        return f"is {heights[0]} where {name} is {labels[0]}, {', then '.join(legs)}"
    text = f"from {heights[0]} to {heights[last]} as {name} goes from {labels[0]} to {labels[last]}"
    if np.abs(y - np.interp(x, x[[0, last]], ends)).max() <= _STEADY * span:
        return f"{verbs[0]} steadily {text}"
    widths = np.where(
        (y - y[:, None]) / (y[last] - y[0]) >= _MOST_OF_IT, abs(x - x[:, None]), np.inf
    )
    first, second = sorted(np.unravel_index(widths.argmin(), widths.shape))
    if widths.min() <= _NARROW * (x[last] - x[0]):
        start, end = labels[first], labels[second]
        text += f", mostly near {end}" if start == end else f", mostly between {start} and {end}"
    return f"{verbs[0]} {text}"
