"""Minari datasets, as the arguments of `Transitions`."""

import warnings
from typing import Any

import numpy as np
from gymnasium import Space, spaces

from fsee._encode.actions import Actions
from fsee._read.cells import FEW_INTEGERS
from fsee._read.nested import flattened, leaves, matching, rebuilt


def opened(dataset: Any) -> Any:
    dataset = _load(dataset) if isinstance(dataset, str) else dataset
    if not hasattr(dataset, "iterate_episodes"):
        raise TypeError(f"Give a Minari dataset or its id, not a {type(dataset).__name__}.")
    return dataset


def is_amount(space: Space[Any]) -> bool:
    is_real = isinstance(space, spaces.Box) and np.dtype(space.dtype).kind == "f"
    return is_real and np.prod(space.shape or ()) == 1


def arrays(dataset: Any, actions: Actions | None) -> tuple[Any, ...]:
    """Returns states, actions (indices or reals), rewards, next states, terminated, truncated."""
    if not (episodes := list(dataset.iterate_episodes())):
        raise ValueError("The log has no steps.")
    seen = [_columns(dataset.observation_space, episode.observations) for episode in episodes]
    for name in [name for name, values in seen[0].items() if values.dtype.kind in "OUS"]:
        warnings.warn(f"{name} is text, so it is left out.", stacklevel=3)
        del seen[0][name]
    before, after = (
        {name: np.concatenate([each[name][rows] for each in seen]) for name in seen[0]}
        for rows in (slice(-1), slice(1, None))
    )
    taken = np.hstack([[*_columns(dataset.action_space, e.actions).values()] for e in episodes])
    if actions is not None:
        starts = np.array([[column.values[0]] for column in actions.parts.columns])
        taken = np.ravel_multi_index(tuple(taken.astype(np.int64) - starts), actions.parts.arities)
    rewards, terminated, truncated = (
        np.concatenate([getattr(episode, field) for episode in episodes])
        for field in ("rewards", "terminations", "truncations")
    )
    # An episode that was stored with no flag on its last step counts as truncated.
    lasts = np.cumsum([len(episode.rewards) for episode in episodes]) - 1
    truncated[lasts] = (truncated[lasts] != 0) | (terminated[lasts] == 0)
    return before, taken.ravel(), rewards, after, terminated, truncated


def categorical(dataset: Any) -> list[str]:
    """The discrete features that have so many values that they would otherwise be binned."""
    space = dataset.observation_space
    counts = rebuilt(space, (_value_counts(leaf) for _, leaf in leaves(space)))
    return [name for name, n in flattened(counts, single=True).items() if n[0] > FEW_INTEGERS]


def _load(dataset_id: str) -> Any:
    try:
        import minari
        from minari.dataset.minari_storage import MinariStorage
        from minari.storage.datasets_root_dir import get_dataset_path
    except ImportError:
        raise ImportError("Reading Minari datasets needs: pip install 'fsee[minari]'") from None
    folder = get_dataset_path(dataset_id) / "data"
    if not folder.is_dir():
        raise FileNotFoundError(f"There is no Minari dataset {dataset_id!r} on this machine.")
    if not {"observation_space", "action_space"} <= set(MinariStorage.read_raw_metadata(folder)):
        raise ValueError(
            f"The dataset {dataset_id!r} does not record its spaces, so Minari would run code "
            "that it names in order to find them."
        )
    return minari.load_dataset(dataset_id)


def _columns(space: Space[Any], batch: Any) -> dict[str, Any]:
    """A batch's features in the order of the space, even if the storage reordered the keys."""
    layout = rebuilt(space, (leaf for _, leaf in leaves(space)))
    return flattened(rebuilt(space, iter(matching(layout, batch))))


def _value_counts(leaf: Space[Any]) -> Any:
    if isinstance(leaf, spaces.Discrete):
        return leaf.n
    return leaf.nvec if isinstance(leaf, spaces.MultiDiscrete) else np.zeros(leaf.shape or ())
