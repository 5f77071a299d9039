"""Minari datasets, as the arguments of `Transitions`."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium import Space, spaces
from numpy.typing import NDArray

from fsee._data.column import FEW_INTEGERS
from fsee._data.spaces import ActionSchema
from fsee._offline.observations import flattened


@dataclass(frozen=True)
class MinariLog:
    parts: tuple[Any, ...]
    categorical: list[str]
    actions: ActionSchema
    """Turns the numbers that stand for actions in `parts` back into actions."""


def read_minari(dataset: Any) -> MinariLog:
    if isinstance(dataset, str):
        dataset = _load(dataset)
    if not hasattr(dataset, "iterate_episodes"):
        raise TypeError(f"Give a Minari dataset or its id, not a {type(dataset).__name__}.")
    space, actions = dataset.observation_space, ActionSchema.of(dataset.action_space)
    episodes = list(dataset.iterate_episodes())
    if not episodes:
        raise ValueError("The log has no steps.")
    seen = [flattened(_in_order(space, episode.observations)) for episode in episodes]
    for name in [name for name, values in seen[0].items() if values.dtype.kind in "OUS"]:
        warnings.warn(f"{name} is text, so it is left out.", stacklevel=3)
        del seen[0][name]
    before, after = (
        {name: np.concatenate([each[name][rows] for each in seen]) for name in seen[0]}
        for rows in (slice(-1), slice(1, None))
    )
    numbers = [_numbers(actions, _in_order(dataset.action_space, e.actions)) for e in episodes]
    rewards, terminated, truncated = (
        np.concatenate([getattr(episode, field) for episode in episodes])
        for field in ("rewards", "terminations", "truncations")
    )
    labelled = [
        name
        for name, values in flattened(_value_counts(space), single=True).items()
        if values[0] > FEW_INTEGERS
    ]
    parts = before, np.concatenate(numbers), rewards, after, terminated, truncated
    return MinariLog(parts, labelled, actions)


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


def _in_order(space: Space[Any], batch: Any) -> Any:
    """A batch with its keys in the order of the space, whatever the storage did with them."""
    if isinstance(space, spaces.Dict):
        return {key: _in_order(part, batch[key]) for key, part in space.items()}
    if isinstance(space, spaces.Tuple):
        return tuple(map(_in_order, space, batch))
    return batch


def _value_counts(space: Space[Any]) -> Any:
    """Shaped like an observation: each discrete feature's number of values, and 0 for the rest."""
    if isinstance(space, spaces.Dict):
        return {key: _value_counts(part) for key, part in space.items()}
    if isinstance(space, spaces.Tuple):
        return tuple(map(_value_counts, space))
    if isinstance(space, spaces.Discrete):
        return space.n
    return space.nvec if isinstance(space, spaces.MultiDiscrete) else np.zeros(space.shape or ())


def _numbers(actions: ActionSchema, batch: Any) -> NDArray[np.intp]:
    parts = zip(flattened(batch).values(), actions.parts.starts, strict=True)
    codes = [values.astype(np.int64) - start for values, start in parts]
    return np.asarray(np.ravel_multi_index(codes, actions.parts.arities))
