"""How commands print their results, write their files and report errors."""

import io
import json
import os
import re
import signal
import sys
import warnings
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr
from pathlib import Path
from typing import Any, NamedTuple, NoReturn, TextIO

import typer

from fsee._atomic import replacing, require_writable
from fsee._cli.signals import exit_status
from fsee._phrases import printable
from fsee._report.sections import Document

NOT_BAD_INPUT = "(raised in the environment's code)"
"""A note added to an exception so that it prints a traceback instead of a one-line error."""

_COLOURS = re.compile(r"\x1b\[\d+m(WARN: )?")  # terminal colour codes in Gymnasium's warnings


class Output(NamedTuple):
    """An optional output file, with the lines to print if it is `written` or left `unwritten`."""

    path: Path | None
    write: Callable[[Path], object]
    written: Iterable[str] = ()
    unwritten: Iterable[str] = ()


def finish(
    as_json: bool,
    result: Mapping[str, Any],
    document: Document,
    page: Path | None,
    *outputs: Output,
    failed: str | None = None,
) -> None:
    """Ends a command: writes `outputs` and the HTML `page`, then prints `result` or `document`.

    A failed write stops neither the other files nor the printing. `failed` is the error message
    of an earlier write, to report with any new ones.
    """

    def write(path: Path) -> None:
        from fsee._report.page import write_page  # slow to import

        write_page(path, document)

    parts: list[Iterable[str]] = [document.text()]
    failures = [failed] if failed else []
    for output in (*outputs, Output(page, write)):
        failure = output.path and try_writing(output.path, output.write)
        parts.append(output.written if output.path and not failure else output.unwritten)
        if failure:
            failures.append(failure)
    shown = (printable(line) for part in parts for line in part)
    try:
        _print(json.dumps(result) if as_json else "\n".join(shown))
    except BrokenPipeError:
        if not failures:
            sys.exit(exit_status(signal.SIGPIPE))
    except OSError as error:
        failures.append(f"Cannot print the result: {error.strerror}.")
    if failures:
        _fail(" ".join(failures))


def try_writing(path: Path, write: Callable[[Path], object]) -> str | None:
    """Writes the file, and returns the message of the failure if there is one."""
    try:
        write(path)
    except Exception as error:  # a report can also fail while it is drawn
        refusal = f"Cannot save to {str(path)!r}"
        cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
        return cause if cause.startswith(refusal) else f"{refusal}: {cause.rstrip('.')}."
    return None


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())


def tell(line: str) -> None:
    print(printable(line), file=sys.stderr)


def _print(text: str) -> None:
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    try:
        print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)
    except OSError:
        _discard(sys.stdout)
        raise


def _discard(stream: TextIO) -> None:
    """Redirects a broken stream to the null device, so that flushing it at exit cannot fail."""
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


class _Expendable:
    """A stream that ignores failed writes, so that a closed terminal or pipe stops no work."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
            self._stream.flush()
        except OSError:
            _discard(self._stream)
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def messages_on_stderr() -> Iterator[None]:
    """Shows each warning as one line, and lets the command outlive a closed standard error."""
    with redirect_stderr(_Expendable(sys.stderr or io.StringIO())), warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: tell(
            f"Warning: {_COLOURS.sub('', str(message))}"
        )
        yield


def _fail(message: str) -> NoReturn:
    tell(f"Error: {' '.join(filter(None, (line.strip() for line in message.splitlines())))}")
    sys.exit(2)


@contextmanager
def bad_input_exits() -> Iterator[None]:
    """Turns the errors that bad input raises into one line and exit status 2."""
    try:
        yield
    except (typer.TyperException, ValueError, TypeError, OSError, MemoryError) as error:
        if NOT_BAD_INPUT in getattr(error, "__notes__", ()):
            raise
        _fail(error.format_message() if isinstance(error, typer.TyperException) else str(error))


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """A list that holds the block's warnings once it ends."""
    texts: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        yield texts
    texts += dict.fromkeys(str(warning.message) for warning in caught)


def require_outputs(outputs: Mapping[str, Path | None], *inputs: Path | None) -> None:
    """Refuses an output that is unwritable, or would overwrite an input or another output.

    Call before long work. An input may be a folder, and so may the output `--cache`.
    """
    taken: dict[Hashable, str] = {}
    for path in filter(None, inputs):
        if path.is_dir():
            taken |= {_identity(part): "this command reads it" for part in path.rglob("*")}
        taken[_identity(path)] = "this command reads " + ("that folder" if path.is_dir() else "it")
    for flag, output in outputs.items():
        if output is None:
            continue
        if flag == "--report" and output.suffix.lower() not in (".html", ".htm"):
            raise ValueError(f"--report must end in .html, unlike {str(output)!r}.")
        real = Path(os.path.realpath(output))
        for place in (real, *real.parents):
            if use := taken.get(_identity(place)):
                raise ValueError(f"Cannot save to {str(output)!r}: {use}.")
        taken[_identity(real)] = f"{flag} writes there too"
        if flag != "--cache":  # the cache makes and checks its own folder
            require_writable(output)


def _identity(path: Path) -> Hashable:
    """A key that all names of one file share, hard links included. The file need not exist."""
    try:
        status = path.stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino
