"""Python's values as the module's requests, and its replies as Python's values. See src/wasm/plain/wire.rs."""

import json
import math
import struct
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

Part = str | bytes | bytearray | memoryview

# Deeper than any scenario, and so the end of a list that holds itself.
_DEEPEST = 16
# More numbers than any scenario holds.
_TOO_MANY = 2**21
# The lists of a report that hold records, and so are no vectors when they are empty.
_RECORDS = {"assumptions", "curves", "notices", "points"}
# Those that stay lists: a shape is whole numbers, and the end of an interval may be None.
_PLAIN = {"shape", "ratios"}


def parts(given: Iterable[Part]) -> bytes:
    """Each part after its length."""
    encoded = (part.encode(errors="replace") if isinstance(part, str) else part for part in given)
    return b"".join(piece for part in encoded for piece in (struct.pack("<I", len(part)), part))


def entries(table: Mapping[Any, Any], depth: int = 0) -> bytes:
    return parts(part for key, item in table.items() for part in (str(key), value(item, depth + 1)))


def value(given: Any, depth: int = 0) -> bytes:
    """A value of a scenario. What cannot be one is marked, and the module refuses it with its place."""
    if depth >= _DEEPEST:
        return b"?"
    if isinstance(given, bool | np.bool_):
        return b"t" if given else b"f"
    if isinstance(given, Real | Decimal):
        return b"n" + struct.pack("<d", _double(given))
    if isinstance(given, str):
        return b"s" + given.encode(errors="replace")
    if isinstance(given, Mapping):
        return b"d" + entries({key: item for key, item in given.items() if item is not None}, depth)
    if isinstance(given, Sequence) and not isinstance(given, bytes | bytearray):
        return _list(given, depth)
    if hasattr(given, "ndim") and math.prod(given.shape) > _TOO_MANY:
        # The module refuses this stand-in just the same, and a sparse matrix need not be filled in.
        return _array(np.zeros(_TOO_MANY), depth)
    if hasattr(given, "toarray"):
        return _array(given.toarray(), depth)
    if isinstance(given, np.ma.MaskedArray):
        return _array(np.where(np.ma.getmaskarray(given), np.nan, given.data), depth)
    return _array(np.asarray(given), depth) if hasattr(given, "__array__") else b"?"


def _double(number: Real | Decimal) -> float:
    try:
        return float(number)
    except OverflowError:
        return np.nan


def _list(items: Iterable[Any], depth: int) -> bytes:
    return b"l" + parts(value(item, depth + 1) for item in items)


def _array(array: np.ndarray, depth: int) -> bytes:
    if array.ndim == 0:
        return value(array.item(), depth + 1)
    if array.ndim == 1 and array.dtype.kind in "biuf":
        return b"v" + array.astype("<f8").tobytes()
    return _list(array, depth)


def report(reply: bytearray) -> Any:
    """JSON, with NumPy arrays for its vectors and matrices."""
    return json.loads(reply, object_hook=_with_arrays)


def _with_arrays(record: dict[str, Any]) -> dict[str, Any]:
    for key, item in record.items():
        if isinstance(item, list) and _is_array(key, item):
            record[key] = np.array(item, dtype=float)
    return record


def _is_array(key: str, items: list[Any]) -> bool:
    if not items:
        return key not in _RECORDS and key not in _PLAIN
    return key not in _PLAIN and not isinstance(items[0], dict)
