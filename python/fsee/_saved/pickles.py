"""Pickles that name a class by the path that it had in release 1.0.0."""

import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, TypeVar

from fsee._saved.records import Record
from fsee._saved.upgrade import PICKLED_BY_1
from fsee._saved.values import built

Class = TypeVar("Class", bound=type)


def formerly(path: str) -> Callable[[Class], Class]:
    """Lets pickle find the class at `path` too."""

    def place(kind: Class) -> Class:
        module, _, name = path.rpartition(".")
        for each in (module.rpartition(".")[0], module):
            sys.modules.setdefault(each, ModuleType(each))
        setattr(sys.modules[module], name, kind)
        return kind

    return place


class OpensOldPickles:
    """For a class that pickle saves attribute by attribute, and that held classes now gone."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            vars(self)[name] = built(value, version=1) if isinstance(value, Record) else value


class _PickledRecord(Record):
    def __setstate__(self, state: dict[str, Any]) -> None:
        self.fields = {name: value for name, value in state.items() if name[0] != "_"}


for _path, _name in PICKLED_BY_1.items():
    formerly(_path)(type(_name, (_PickledRecord,), {"name": _name}))
