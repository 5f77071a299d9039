"""Reads the columns and target of `fsee sweep` from a table."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from fsee._cli.reading import read_dataset
from fsee._encode.codes import table_of
from fsee._encode.dataset import Dataset
from fsee._encode.edges import bin_codes, quantile_edges
from fsee._interactions.study import Coding, Genome, Study
from fsee._phrases import listed
from fsee._read.files import ReadOptions
from fsee._read.files.plink import RAW_HEADER
from fsee._report.files import dataset_lines, dataset_summary
from fsee._tables.related import Rows

Names = Sequence[str] | None


class SweepInput(NamedTuple):
    study: Study
    labels_of: Callable[[int], Sequence[str]]
    lines: list[str]
    summary: dict[str, Any]


def read_table(
    path: Path,
    reading: ReadOptions,
    roles: dict[str, str | None],
    given: Names,
    covariates: Names,
    bins: int,
    independent: bool,
) -> SweepInput:
    """`roles` names the target, and any group and time."""
    file, data, about = read_dataset(path, reading, roles, bins)
    lines, summary = dataset_lines(file, data, bins=False), dataset_summary(file, data)
    is_raw = list(file.header[: len(RAW_HEADER)]) == RAW_HEADER
    places = {name: place for place, name in enumerate(data.schema.names)}

    def places_of(names: Names, flag: str) -> list[int]:
        found = set(file.find_all(names or (), flag))
        if absent := sorted(found - places.keys()):
            raise ValueError(
                f"Column {absent[0]!r} is the target or is left out, so cannot be {flag}."
            )
        return sorted(places[name] for name in found)

    fixed, adjusted = places_of(given, "--given"), set(places_of(covariates, "--covariate"))
    if is_raw and "SEX" in places:
        adjusted.add(places["SEX"])
    rows = Rows.of(data, replace(about, independent=independent or is_raw))
    data, columns = rows.data, rows.data.schema.columns
    if useless := set(range(len(columns))) - {*data.usable, *fixed, *adjusted}:
        names = sorted(columns[index].name for index in useless)
        lines.append(f"Left out as constant or as identifiers: {listed(names, 5)}")
    lines += filter(None, [relation := rows.description()])
    features = sorted(set(data.usable) - {*fixed, *adjusted})
    unplaced = Genome(np.full(len(columns), ""), np.zeros(len(columns), np.int64))
    study = Study(
        names=data.schema.names,
        codings=_codings(data, features, bins),
        target=data.target,
        features=features,
        given=fixed,
        covariate_columns=[
            index for index in sorted(adjusted - {*fixed}) if not columns[index].constant
        ],
        genome=unplaced if is_raw else None,
        relation=rows.relation,
    )
    return SweepInput(
        study, lambda index: columns[index].labels, lines, summary | {"relation": relation}
    )


def _codings(data: Dataset, features: list[int], bins: int) -> list[Coding]:
    """Whole numbers may be labels or amounts, so a column of many is screened in both ways."""
    columns = data.schema.columns
    missing = [column.levels if column.has_missing else -1 for column in columns]
    codings = [Coding(partial(table_of, data.codes), data.table, missing)]
    if counts := [
        f for f in features if columns[f].kind == "ordered" and columns[f].levels > bins + 1
    ]:
        codes, missing = data.codes.copy(), missing.copy()
        for index in counts:
            levels = columns[index].levels
            sizes = np.bincount(codes[:, index], minlength=levels)[:levels]
            edges = quantile_edges(np.arange(levels), sizes, bins)
            codes[:, index] = bin_codes(np.append(np.arange(levels), np.nan), edges)[
                codes[:, index]
            ]
            missing[index] = len(edges) + 1
        codings.append(Coding(partial(table_of, codes), table_of(codes), missing))
    return codings
