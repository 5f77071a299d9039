"""Locks for estimators, kept outside them since their attributes are copied and compared."""

import threading
from contextlib import AbstractContextManager
from weakref import WeakKeyDictionary

_LOCKS: WeakKeyDictionary[object, AbstractContextManager[bool]] = WeakKeyDictionary()


def lock_of(owner: object) -> AbstractContextManager[bool]:
    """The same re-entrant lock for as long as `owner` lives."""
    return _LOCKS.setdefault(owner, threading.RLock())
