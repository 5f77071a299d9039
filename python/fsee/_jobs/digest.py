"""A hash of a job's code and data, which ignores its script's path, comments and layout."""

import dis
import hashlib
from enum import EnumType
from itertools import pairwise
from types import CodeType, FunctionType, SimpleNamespace
from typing import Any

import cloudpickle

from fsee._version import __version__

_LINE = "__firstlineno__"  # a class's line number, which Python 3.13 and later store in the class


def digest(job: object) -> str:
    hashed = hashlib.sha256(__version__.encode())
    _Describer(SimpleNamespace(write=hashed.update), protocol=5).dump(job)
    return hashed.hexdigest()


class _Describer(cloudpickle.Pickler):  # type: ignore[misc]
    """Pickles for hashing. Unlike `joblib.hash`, it includes the code of lambdas and scripts."""

    def persistent_id(self, obj: Any) -> Any:
        if type(obj) in (set, frozenset) and all(isinstance(item, str | bytes) for item in obj):
            return repr((type(obj), sorted(map(repr, obj))))  # a set's order varies by process
        return None

    def reducer_override(self, obj: object) -> Any:
        if isinstance(obj, CodeType):
            return str, _without_positions(obj)
        reduced = super().reducer_override(obj)
        if reduced is NotImplemented or len(reduced) < 3:
            return reduced
        if isinstance(obj, FunctionType):  # hash the code and state, but not the script's path
            return str, (obj.__code__,), reduced[2]
        if isinstance(obj, type):  # hash a class, but not the random id cloudpickle gives it
            attributes = {name: item for name, item in reduced[2][0].items() if name != _LINE}
            members: Any = obj.__members__ if isinstance(obj, EnumType) else {}
            values = {name: member.value for name, member in members.items()}
            return str, (obj.__qualname__,), (obj.__bases__, attributes, values)
        return reduced


def _without_positions(code: CodeType) -> tuple[Any, ...]:
    steps = [
        # Read constants directly: in Python 3.11, `dis` does not resolve a call's keyword names.
        (step.opname, code.co_consts[step.arg or 0] if step.opcode in dis.hasconst else step.argval)
        for step in dis.get_instructions(code)
    ]
    return (
        [step for step, then in pairwise([*steps, None]) if then != ("STORE_NAME", _LINE)],
        (code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_varnames),
        (code.co_flags, code.co_freevars, code.co_exceptiontable),
    )
