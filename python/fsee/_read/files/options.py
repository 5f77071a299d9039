"""The options for reading a file. An option that is None is inferred from the file."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

MISSING = ("NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "?")
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": " "}


@dataclass(frozen=True)
class ReadOptions:
    separator: str | None = None
    decimal: str | None = None
    skip: int | None = None
    skip_footer: int | None = None
    encoding: str = "utf-8"
    missing: tuple[str, ...] | None = None
    date_format: str | None = None
    no_header: bool = False
    sheet: str | None = None
    categorical: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        mark = self.delimiter
        if mark is not None and (len(mark) != 1 or mark in '"\r\n'):
            raise ValueError(
                f"--separator takes one character or one of {', '.join(SEPARATORS)}, not {mark!r}."
            )
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"--decimal takes '.' or ',', not {self.decimal!r}.")
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding)
        except LookupError:
            raise ValueError(f"--encoding {self.encoding!r} is not a known encoding.") from None

    @property
    def of_values(self) -> dict[str, Any]:
        """The given options that change what a cell means, rather than how a file is laid out."""
        given = {name: getattr(self, name) for name in ("missing", "decimal", "date_format")}
        return {name: value for name, value in given.items() if value is not None}

    def after(self, earlier: Mapping[str, Any]) -> Self:
        """Fills unset options from `earlier`, those saved with a model. `missing` lists merge."""
        merged = {**earlier, **self.of_values}
        if "missing" in earlier:
            merged["missing"] = tuple(dict.fromkeys((*earlier["missing"], *merged["missing"])))
        return replace(self, **merged)

    @property
    def delimiter(self) -> str | None:
        return self.separator and {**SEPARATORS, r"\t": "\t"}.get(self.separator, self.separator)

    @cached_property
    def blanks(self) -> frozenset[str]:
        """The texts that stand for a missing value."""
        return frozenset(("", *map(str.strip, MISSING if self.missing is None else self.missing)))
