"""Writes a rule model as a SELECT in the SQL that SQLite and PostgreSQL share."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from fsee._encode.column import Column
from fsee._encode.spellings import spelling_key
from fsee._report.conditions import condition_tests
from fsee._tables.conditions import Conjunction, Passes, Ranges
from fsee._tables.lines import Ramp
from fsee._tables.tsetlin import TsetlinModel

_TERMS_AT_ONCE = 100
"""Terms are bracketed in groups, since SQLite refuses an expression that is 1,000 deep."""
_FARTHEST = 600
"""PostgreSQL's EXP raises an error beyond about this."""


def select_of(model: TsetlinModel, table: str) -> str:
    for index in model.columns_read():
        if (column := model.schema.columns[index]).content not in ("number", "boolean", "text"):
            raise ValueError(
                f"Column {column.name!r} holds {column.content} values, which databases store in "
                "different ways. Fit on a number made from it, such as a count of days."
            )
    terms = [[_number(points)] for points in model.base_points().tolist()]
    passes = model.passes()
    for rule in model.conjunctions():
        terms[rule.label].append(_rule(model, rule, passes))
    for line in model.lines:
        terms[line.label].append(_line(model.schema.columns[line.column], line))
    sums = ",\n".join(f"    {_total(each)} AS s{k}" for k, each in enumerate(terms))
    outputs = ",\n".join(f"  {output}" for output in _outputs(model))
    return f"SELECT\n{outputs}\nFROM (\n  SELECT\n{sums}\n  FROM {_name(table)} AS t\n) AS points"


def _outputs(model: TsetlinModel) -> Iterator[str]:
    labels, unit = model.classes.tolist(), _number(model.unit)
    if labels == [None]:
        score = f"{unit} * s0"
        yield f"{score if model.loss == 'squared' else _exp(score)} AS prediction"
        return
    leads = (" AND ".join(f"s{k} >= s{j}" for j in range(k + 1, len(labels))) for k in count())
    cases = (
        f"WHEN {lead} THEN {_value(each)}" for each, lead in zip(labels[:-1], leads, strict=False)
    )
    yield f"CASE {' '.join(cases)} ELSE {_value(labels[-1])} END AS prediction"
    for k, label in enumerate(labels):
        if model.tallies is not None:
            chance = _number(model.tallies[k] / model.tallies.sum())
        else:
            odds = (_exp(f"{unit} * (s{j} - s{k})") for j in range(len(labels)) if j != k)
            chance = f"1 / (1 + {' + '.join(odds)})"
        yield f"{chance} AS {_name(f'probability {label}')}"


def _exp(power: str) -> str:
    far = _FARTHEST
    ends = f"WHEN {power} > {far} THEN {far} WHEN {power} < -{far} THEN -{far}"
    return f"EXP(CASE {ends} ELSE {power} END)"


def _total(terms: list[str]) -> str:
    groups = (terms[at : at + _TERMS_AT_ONCE] for at in range(0, len(terms), _TERMS_AT_ONCE))
    return " + ".join("(" + "\n      + ".join(group) + ")" for group in groups)


def _rule(model: TsetlinModel, rule: Conjunction, passes: Passes) -> str:
    """The weight times a factor for each condition: 0 or 1, or for a blank, what it passes by."""
    factors = (
        _condition(model.schema.columns[index], ranges, passes.by_code(index, ranges).tolist())
        for index, ranges in rule.conditions
    )
    return " * ".join([_number(rule.weight), *factors])


def _condition(column: Column, ranges: Ranges, passes: list[float]) -> str:
    cell = _cell(column)
    tests = " AND ".join(_test(cell, test, column) for test in condition_tests(column, ranges))
    cases = {f"{cell} IS NULL": passes[column.levels]}
    if column.content == "text" and column.kind != "category":  # a grade that training never saw
        cases[_test(cell, {"operator": "not in", "value": column.values}, column)] = passes[-1]
    cases.setdefault(tests, 1)
    whens = " ".join(f"WHEN {test} THEN {_number(value)}" for test, value in cases.items())
    return f"CASE {whens} ELSE 0 END"


def _test(cell: str, test: dict[str, Any], column: Column) -> str:
    operator, value = test["operator"], test["value"]
    if value is None:
        return f"{cell} {operator.replace('missing', 'null').upper()}"
    if not operator.endswith("in"):
        return f"{cell} {operator} {_value(value)}"
    if column.content == "text":
        value = dict.fromkeys(spelling for label in value for spelling in _spellings(label))
    return f"{cell} {operator.upper()} ({', '.join(map(_value, value))})"


def _spellings(label: str) -> Iterator[str]:
    label = label.strip()
    forms = label, label.casefold(), label.upper(), label.title(), label.capitalize()
    return (form for form in forms if spelling_key(form) == spelling_key(label))


def _line(column: Column, line: Ramp) -> str:
    cell, low, high = _cell(column), _number(line.low), _number(line.high)
    clipped = (
        f"CASE WHEN {cell} IS NULL THEN {_number(line.mean)} WHEN {cell} < {low} THEN {low} "
        f"WHEN {cell} > {high} THEN {high} ELSE {cell} END"
    )
    return f"{_number(line.points)} * ({clipped} - {low})"


def _cell(column: Column) -> str:
    cell = f"t.{_name(column.name)}"  # SQLite would read an unknown bare name as text
    return f"TRIM(CAST({cell} AS TEXT))" if column.content == "text" else cell


def _name(name: str) -> str:
    return '"' + _without_nul(name).replace('"', '""') + '"'


def _value(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(value)
    return "'" + _without_nul(str(value)).replace("'", "''") + "'"


def _number(number: float) -> str:
    text = repr(int(number) if number == int(number) and abs(number) < 2**63 else float(number))
    return f"({text})" if number < 0 else text


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise ValueError(f"{text[:40]!r} holds a NUL character, which SQL cannot.")
    return text
