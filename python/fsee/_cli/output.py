"""What commands print and write."""

import json
import os
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import typer

from fsee._atomic import require_writable
from fsee._phrases import printable


def emit(as_json: bool, result: Mapping[str, Any], lines: Iterable[str]) -> None:
    """Prints `result` for a program, or `lines` for a person."""
    print(json.dumps(result) if as_json else "\n".join(map(printable, lines)))


@contextmanager
def bad_input_exits() -> Iterator[None]:
    """Turns the errors that bad input raises into one line and exit status 2."""
    try:
        yield
    except (typer.TyperException, ValueError, TypeError, OSError, MemoryError) as error:
        message = error.format_message() if isinstance(error, typer.TyperException) else str(error)
        print(f"Error: {printable(' '.join(message.split()))}", file=sys.stderr)
        sys.exit(2)


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """A list that holds the block's warnings once it ends."""
    texts: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        yield texts
    texts += dict.fromkeys(str(warning.message) for warning in caught)


def require_outputs(outputs: Mapping[str, Path | None], *inputs: Path) -> None:
    """Refuses, before long work, a path that cannot be written or that would lose a file."""
    taken = {os.path.realpath(path): "this command reads it" for path in inputs}
    for flag, path in outputs.items():
        if path is None:
            continue
        if flag == "--report" and path.suffix.lower() not in (".html", ".htm"):
            raise ValueError(f"--report must end in .html, unlike {str(path)!r}.")
        if use := taken.get(real := os.path.realpath(path)):
            raise ValueError(f"Cannot save to {str(path)!r}: {use}.")
        taken[real] = f"{flag} writes there too"
        require_writable(path)
