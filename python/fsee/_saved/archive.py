"""Reads and writes a saved file's container: a zip of a manifest, JSON state and .npy arrays."""

import hashlib
import io
import json
import math
import zipfile
from collections.abc import Sequence
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

VERSION = 9
MAX_BYTES = 2**34
"""The limit on the unpacked size of a whole file."""
MAX_JSON_BYTES = 2**28
ARRAY_KINDS = "biufcmMSU"

_MANIFEST, _STATE = "fsee.json", "state.json"


class UnreadableError(Exception):
    """A saved file cannot be loaded. The message is the reason, to follow "Cannot load FILE: "."""


def write(file: IO[bytes], state: Any, arrays: Sequence[NDArray[Any]]) -> None:
    text = json.dumps(state, allow_nan=False, separators=(",", ":")).encode()
    headroom = 256 * len(arrays) + 256  # for .npy headers and the manifest
    if (
        len(text) > MAX_JSON_BYTES
        or len(text) + sum(a.nbytes for a in arrays) + headroom > MAX_BYTES
    ):
        raise ValueError(f"Cannot save it: {_too_large()}.")
    with zipfile.ZipFile(file, "w") as zipped:

        def add(name: str, content: bytes) -> str:
            # A bare ZipInfo has a fixed date, so equal states make equal files.
            zipped.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)
            return hashlib.sha256(content).hexdigest()

        digests = {_STATE: add(_STATE, text)}
        for number, array in enumerate(arrays):
            by_row = np.asarray(array, order="C")  # so that equal arrays make equal files
            npy.write_array(buffer := io.BytesIO(), by_row, version=(1, 0), allow_pickle=False)
            digests[_array_name(number)] = add(_array_name(number), buffer.getvalue())
        manifest = {"format": "fsee", "version": VERSION, "sha256": digests}
        add(_MANIFEST, json.dumps(manifest).encode())


def read(file: IO[bytes]) -> tuple[Any, list[NDArray[Any]], int]:
    """The state, the arrays and the format version."""
    try:
        zipped = zipfile.ZipFile(file)
    except zipfile.BadZipFile:
        raise UnreadableError("it was not written by fsee.save, or it was cut short") from None
    with zipped:
        manifest = _manifest(zipped)
        digests = manifest["sha256"]
        names = [_array_name(number) for number in range(len(digests) - 1)]
        if sorted(zipped.namelist()) != sorted([_MANIFEST, _STATE, *names]):
            raise UnreadableError("it was altered, since its parts are not those that it lists")
        if sum(member.file_size for member in zipped.infolist()) > MAX_BYTES:
            raise UnreadableError(_too_large())

        def verified(name: str) -> bytes:
            content = _member(zipped, name)
            if hashlib.sha256(content).hexdigest() != digests.get(name):
                raise UnreadableError(f"it was altered, since {name} fails its checksum")
            return content

        arrays = [_array(verified(name)) for name in names]
        return json.loads(verified(_STATE)), arrays, manifest["version"]


def _manifest(zipped: zipfile.ZipFile) -> dict[str, Any]:
    manifest = json.loads(_member(zipped, _MANIFEST)) if _MANIFEST in zipped.namelist() else None
    if not isinstance(manifest, dict) or manifest.get("format") != "fsee":
        raise UnreadableError("it was not written by fsee.save")
    version = manifest.get("version")
    if type(version) is not int or version < 1:
        raise ValueError("it has no format version")
    if version > VERSION:
        raise UnreadableError(
            f"it has format version {version}, and this fsee reads up to {VERSION}; upgrade fsee"
        )
    return manifest


def _member(zipped: zipfile.ZipFile, name: str) -> bytes:
    member = zipped.getinfo(name)
    if name.endswith(".json") and member.file_size > MAX_JSON_BYTES:
        raise UnreadableError(_too_large())
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{name} has an unknown compression")
    with zipped.open(member) as stream:
        return stream.read(member.file_size)  # the size caps how much is decompressed


def _array(content: bytes) -> NDArray[Any]:
    """Parses .npy bytes. `np.load` would allocate whatever size the header claims."""
    stream = io.BytesIO(content)
    if npy.read_magic(stream) != (1, 0):
        raise ValueError("an array has an unknown .npy version")
    shape, is_fortran, dtype = npy.read_array_header_1_0(stream)
    if dtype.kind not in ARRAY_KINDS or dtype.itemsize == 0:
        raise ValueError(f"an array holds {dtype} values")
    if math.prod(shape) * dtype.itemsize != len(content) - stream.tell():
        raise ValueError("an array's size does not match its shape")
    flat = np.frombuffer(content, dtype, offset=stream.tell())
    array = flat.reshape(shape, order="F" if is_fortran else "C")
    return array.astype(dtype.newbyteorder("="), order="C")


def _array_name(number: int) -> str:
    return f"arrays/{number}.npy"


def _too_large() -> str:
    return f"it is past the limit of {MAX_BYTES:,} bytes, or {MAX_JSON_BYTES:,} of JSON"
