"""Finds, by name or by value, columns of next-step values, which would leak into a policy."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fsee._read.cells import Cells
from fsee._read.sources import Source

_WORD = re.compile(r"t0(?!\d)|t(?:\+|p)?1(?!\d)|[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+|'")
_AFFIX = re.compile(r"next[_. ]?|[_. ]?next|'(?![a-z])", re.IGNORECASE)
_NEXT = {"next", "nxt", "'", "tp1", "t+1"}
_PERHAPS_NEXT = {"new", "prime", "after", "t1"}
"""Words that may mark a next value, but also occur in features such as new_customer."""
_PRESENT = {"current", "curr", "cur", "old", "prev", "previous", "before", "t", "t0"}
_STATE = {"s", "state", "states", "obs", "observation", "observations"}
_SHORTHANDS = {
    r"^(s|state|obs|observation)[2_p](?=$|[\[.])": r"\1",
    r"^ns\b": "s",
    r"^to(?=_state)": "from",
    r"^end(?=_state)": "start",
}
"""Regexes from next-state names (s2) to state names (s). Used only if no next_x finds its x."""

_BLOCKS, _BLOCK_ROWS = 32, 16
_FEW_MISSES = 0.2


def present_names(names: Sequence[str]) -> dict[str, str]:
    """Maps each name such as next_x, x' or x_next[0] to its current-step column in `names`."""
    words = {name: _words(name) for name in names}
    exact = {tuple(each): name for name, each in reversed(words.items())}
    plain = {name: each for name, each in words.items() if not _NEXT & set(each)}
    loose = {_loosely(each): name for name, each in reversed(plain.items())}
    found = {name: _AFFIX.sub("", name, 1) for name in names}
    found = {name: bare for name, bare in found.items() if bare != name and bare in words}
    for markers in (_NEXT, _PERHAPS_NEXT):
        for name, each in words.items():
            for place in (place for place, word in enumerate(each) if word in markers):
                rest = each[:place] + each[place + 1 :]
                if present := rest and (exact.get(tuple(rest)) or loose.get(_loosely(rest))):
                    found.setdefault(name, present)
    for pattern, stem in () if found else _SHORTHANDS.items():
        found |= {
            n: bare for n in names if (bare := re.sub(pattern, stem, n)) != n and bare in words
        }
    return found


def says_next(name: str) -> bool:
    return bool(_NEXT & set(_words(name)))


def names_a_state(name: str) -> bool:
    """Whether the name is like next_obs[0]: a word for next, one for state, and only indices."""
    given = _words(name)
    words = [word for word in given if word not in _NEXT | _PERHAPS_NEXT]
    return 0 < len(words) < len(given) and words[0] in _STATE and all(map(str.isdigit, words[1:]))


def _words(name: str) -> list[str]:
    name = unicodedata.normalize("NFKC", name).replace("\u2032", "'").replace("\u2019", "'")
    name = re.sub(r"'(?=[a-z])", "", name)  # drops the apostrophe of "user's", but not of x'
    name = re.sub(r"^next(?=[a-z])", "next_", name)
    name = re.sub(r"[_ ]?(\+|plus)[_ ]?(?=1)", "+", name)
    return [word.casefold() for word in _WORD.findall(name)]


def _loosely(words: list[str]) -> tuple[str, ...]:
    return tuple("state" if word in _STATE else word for word in words if word not in _PRESENT)


def share_equal(first: Cells, second: Cells) -> float:
    return float(np.mean(_comparable(first) == _comparable(second))) if len(first.numbers) else 0


def copies_of_next_rows(
    source: Source, steps: NDArray[np.int64], following: NDArray[np.int64]
) -> Iterator[tuple[str, str]]:
    """Yields (a, b) where column a nearly always equals the next row's b, so leaks the future."""
    if (blocks := min(_BLOCKS, len(steps) // _BLOCK_ROWS)) < 2:
        return
    sample = np.linspace(0, len(steps) - 1, blocks * _BLOCK_ROWS).astype(np.intp)
    now, then = (_sampled(source, rows[sample]) for rows in (steps, following))
    # Sorting a random projection of each block finds equal columns without trying every pair.
    weights = np.random.default_rng(0).random(_BLOCK_ROWS)
    originals = np.full(source.width, -1)
    for rows in np.split(np.arange(len(sample)), blocks):
        keys, next_keys = ((side[rows] * weights[:, None]).sum(axis=0) for side in (now, then))
        order = np.argsort(next_keys)
        others = order[np.searchsorted(next_keys[order], keys).clip(max=source.width - 1)]
        alike = np.flatnonzero((next_keys[others] == keys) & (originals < 0))
        misses = (now[:, alike] != then[:, others[alike]]).sum(axis=0)
        # Near-constant columns agree at any lag, so require far fewer mismatches than at lag 0.
        changes = (now[:, alike] != now[:, others[alike]]).sum(axis=0)
        copies = alike[(misses < _FEW_MISSES * changes) & (changes >= _BLOCK_ROWS // 2)]
        originals[copies] = others[copies]
    for copy in np.flatnonzero(originals >= 0).tolist():
        yield source.name(copy), source.name(originals[copy])


def _sampled(source: Source, rows: NDArray[np.int64]) -> NDArray[Any]:
    if source.small is not None:
        return source.small[rows]
    return np.column_stack([_comparable(source.column(i).take(rows)) for i in range(source.width)])


def _comparable(cells: Cells) -> Any:
    """A number for each cell, such that equal cells of different columns get equal numbers."""
    if cells.content != "text":
        return np.nan_to_num(cells.numbers.astype(float), nan=np.pi)
    texts, places = cells.spelt()
    return np.array([hash(text) % 2**40 for text in texts], float)[places]
