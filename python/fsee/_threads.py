"""Runs functions that release the GIL, such as NumPy's, on several threads."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from numpy.typing import NDArray

Item = TypeVar("Item")
Result = TypeVar("Result")

_FEWEST_CELLS = 2**18
"""Arrays with fewer elements get one thread: starting threads costs a pass over this many."""


def on_threads(
    step: Callable[[Item], Result], items: Sequence[Item], threads: int, cells: int
) -> list[Result]:
    """Maps `step` over `items`, in threads if `cells`, the total array elements, is large."""
    if threads == 1 or cells < _FEWEST_CELLS:
        return list(map(step, items))
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(step, items))


def on_rows(
    step: Callable[[NDArray[Any]], Result], array: NDArray[Any], threads: int
) -> list[Result]:
    """Splits the rows into one block for each thread, and returns `step` of each block."""
    share = max(1, -(-len(array) // threads))
    parts = [array[start : start + share] for start in range(0, max(1, len(array)), share)]
    return on_threads(step, parts, threads, array.size)
