"""Loads old pickles, by translating their import paths and attributes through `upgrade.py`."""

import pkgutil
import sys
from functools import partial
from types import ModuleType
from typing import Any

from fsee._saved.records import Record
from fsee._saved.upgrade import OLD_PATHS, pickled_attributes


class OpensOldPickles:
    """A mixin whose `__setstate__` upgrades the attributes in pickles from older releases."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        restore = getattr(super(), "__setstate__", vars(self).update)
        restore(pickled_attributes(self, state))


class _PickledRecord(Record):
    def __setstate__(self, state: dict[str, Any]) -> None:
        self.fields = {name: value for name, value in state.items() if name[0] != "_"}


def _find(module: str, name: str) -> object:
    if (target := OLD_PATHS.get(f"{module}.{name}")) is None:
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    if ":" in target:
        return pkgutil.resolve_name(target)
    return type(target, (_PickledRecord,), {"name": target})


for _path in OLD_PATHS:
    while (_path := _path.rpartition(".")[0]) not in sys.modules:
        sys.modules[_path] = ModuleType(_path)
        vars(sys.modules[_path])["__getattr__"] = partial(_find, _path)
