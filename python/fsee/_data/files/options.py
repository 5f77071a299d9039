"""What a user may say about a file. None leaves the matter to the reader."""

import io
from dataclasses import dataclass

MISSING = ("NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "?")
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": " "}


@dataclass(frozen=True)
class ReadOptions:
    separator: str | None = None
    decimal: str | None = None
    skip: int | None = None
    skip_footer: int | None = None
    encoding: str = "utf-8"
    missing: tuple[str, ...] = MISSING
    date_format: str | None = None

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
    def delimiter(self) -> str | None:
        if self.separator is None:
            return None
        return {**SEPARATORS, r"\t": "\t"}.get(self.separator, self.separator)

    @property
    def blanks(self) -> frozenset[str]:
        """The texts that stand for a missing value."""
        return frozenset(("", *map(str.strip, self.missing)))
