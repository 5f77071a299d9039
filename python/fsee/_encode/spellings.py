"""Reads the spellings of one label, such as yes, Yes and YES, as that label."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from fsee._read.cells import Cells

_TWO_LETTER_WORDS = frozenset({"no", "on", "ok", "ja", "si", "sí"})
_ALLELES = re.compile(r"(?:(.)\1+)+")


def spelling_key(text: str) -> str:
    """What all spellings of a label share. Case counts in codes, such as AA, AaBb or MBps."""
    text = text.strip()
    folded = text.casefold()
    if folded == text or folded in _TWO_LETTER_WORDS:
        return folded
    is_word = sum(map(str.isalpha, folded)) > 2 and not _ALLELES.fullmatch(folded)
    is_plain = text in (text.upper(), text.title(), text.capitalize())
    return folded if is_word and is_plain else text


def commonest_spellings(labels: Sequence[object], counts: Iterable[int]) -> list[int]:
    """For each label, the index of its commonest spelling. Only text has spellings."""
    keys = [spelling_key(each) if isinstance(each, str) else i for i, each in enumerate(labels)]
    best: dict[object, tuple[int, int]] = {}
    for index, (key, count) in enumerate(zip(keys, counts, strict=True)):
        best[key] = min(best.get(key, (1, 0)), (-count, index))
    return [best[key][1] for key in keys]


def spelt_alike(cells: Cells) -> Cells:
    """The cells, each in its label's commonest spelling. Labels in a given order stay apart."""
    if cells.ranked or len(set(map(spelling_key, cells.levels))) == len(cells.levels):
        return cells
    places = np.nan_to_num(cells.numbers, nan=len(cells.levels)).astype(np.intp)
    counts = np.bincount(places, minlength=len(cells.levels))[: len(cells.levels)]
    commonest = commonest_spellings(cells.levels, counts.tolist())
    return replace(cells, numbers=np.array([*commonest, np.nan])[places])
