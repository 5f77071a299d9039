"""Figures. matplotlib is slow to import, so `plots.NAME` imports its module only on first use."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Figure

    from fsee._report.plots import (
        bars,
        cells,
        effects,
        genome,
        history,
        network,
        overlap,
        predictions,
    )

__all__ = ["bars", "cells", "effects", "genome", "history", "network", "overlap", "predictions"]


def __getattr__(name: str) -> ModuleType:
    if name not in __all__:
        raise AttributeError(name)
    return import_module(f"{__name__}.{name}")
