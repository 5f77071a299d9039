"""Runs functions that release the GIL, such as NumPy's, on several threads."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from numpy.typing import NDArray

Item = TypeVar("Item")
Result = TypeVar("Result")

_FEWEST_CELLS = 2**18
"""Starting threads takes as long as one pass over this many cells."""


def on_threads(
    step: Callable[[Item], Result], items: Sequence[Item], threads: int, cells: int
) -> list[Result]:
    """The step's result for each item. `cells` is the size of the whole work."""
    if threads == 1 or cells < _FEWEST_CELLS:
        return list(map(step, items))
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(step, items))


def on_rows(
    step: Callable[[NDArray[Any]], Result], array: NDArray[Any], threads: int
) -> list[Result]:
    """The step's result for each thread's share of the rows."""
    share = max(1, -(-len(array) // threads))
    parts = [array[start : start + share] for start in range(0, max(1, len(array)), share)]
    return on_threads(step, parts, threads, array.size)
