"""Weka's ARFF files, through liac-arff."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import arff
import numpy as np

from fsee._read.cells import Cells, read_cells
from fsee._read.files.options import ReadOptions
from fsee._read.files.table import TableFile
from fsee._read.files.typed import typed_file
from fsee._read.files.unpack import decoded

_ATTRIBUTE = re.compile(r"""(?i)^(\s*@attribute\s+(?:'[^']*'|"[^"]*"|\S+)\s+)(date|integer)\b.*""")
# ARFF types to replace before parsing. liac-arff lacks dates, so they are read as text and parsed
# later. It would also truncate an `integer`, which in Weka may have a fraction.
_DECLARED_AS = {"date": "string", "integer": "real"}


def open_arff(path: Path, stream: IO[bytes], options: ReadOptions) -> TableFile:
    with decoded(path, stream, options.encoding) as text:
        try:
            content = arff.load(_ATTRIBUTE.sub(_declared, line) for line in text)
        except arff.ArffException as error:
            raise ValueError(f"Cannot read {str(path)!r} as ARFF: {error}") from None
    attributes, rows = content["attributes"], content["data"]

    def load(places: list[int]) -> Iterator[Cells]:
        for place in places:
            yield read_cells(attributes[place][0], np.array([row[place] for row in rows], object))

    names = [name for name, _ in attributes]
    return typed_file(path, names, load, "ARFF", options)


def _declared(attribute: re.Match[str]) -> str:
    return attribute[1] + _DECLARED_AS[attribute[2].lower()]
