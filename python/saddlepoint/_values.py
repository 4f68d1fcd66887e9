"""NumPy's, pandas's and the standard library's values as plain ones. Neither package is imported."""

import os
import re
import sys
from collections.abc import Mapping, Set
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational
from typing import Any

from ._errors import InputError

MOST_ITEMS = 25_000_000
# The parameters that take the labels of each axis of a table.
LABELS = {"payoffs": ("rows", "columns"), "column_payoffs": ("rows", "columns"), "weights": ("names",)}


def is_a(value: object, package: str, *classes: str) -> bool:
    module = sys.modules.get(package)
    return module is not None and isinstance(value, tuple(getattr(module, name) for name in classes))


def is_labelled(value: object) -> bool:
    return is_a(value, "pandas", "DataFrame", "Series")


def digits(number: int) -> str:
    """`str` refuses a long integer."""
    return str(Decimal(number))


def cells(table: Any) -> Any:
    if table.ndim == 1 or len(set(table.dtypes)) == 1:
        return table.to_numpy()
    # One array would turn long integers into floats.
    return list(zip(*(column.to_numpy() for _, column in table.items()), strict=True))


def as_words(array: Any) -> Any:
    """A large plain array of whole numbers as `int64`, whose rows are read with no Python object for each number."""
    numpy = sys.modules["numpy"]
    if type(array) is not numpy.ndarray or array.ndim == 0 or array.shape[-1] < 32 or array.dtype.kind not in "iuf":
        return None
    # Below 2⁵³ a whole double is its own shortest decimal form.
    is_whole = array.dtype == "float64" and ((abs(array) < 2**53) & (array == array.round())).all()
    return array.astype("int64", copy=False) if is_whole or numpy.can_cast(array.dtype, "int64") else None


def simplified(key: str, value: Any) -> object:
    """One step towards the lists, dicts, texts, floats and short integers that the native module reads."""
    if isinstance(value, Integral):
        return digits(int(value))
    if isinstance(value, Rational):
        exact = Fraction(int(value.numerator), int(value.denominator))
        return f"{digits(exact.numerator)}/{digits(exact.denominator)}".removesuffix("/1")
    if isinstance(value, Decimal) or is_a(value, "numpy", "floating"):
        return str(value)
    if is_a(value, "numpy", "ndarray") and (whole := as_words(value)) is not None:
        return memoryview(whole) if whole.ndim == 1 else list(whole)
    if is_a(value, "numpy", "ndarray", "generic"):
        # Widening a short float would lengthen its shortest decimal form.
        is_odd_float = value.dtype.kind == "f" and value.dtype.itemsize != 8
        return (value.astype(str) if is_odd_float else value).tolist()
    if is_labelled(value):
        if value.index.dtype.kind not in "iu":
            raise InputError(f"`{key}` has no place for this table's labels; put it in the game's order, as a list")
        return cells(value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Set):
        return sorted(value, key=lambda item: (isinstance(item, str), item))
    if hasattr(value, "__len__") and hasattr(value, "__iter__") and not isinstance(value, bytes):
        if len(value[: MOST_ITEMS + 1] if isinstance(value, range) else value) > MOST_ITEMS:
            raise InputError(f"`{key}` has more than {MOST_ITEMS:,} items, which is the limit; make the game smaller")
        return list(value)
    raise InputError(f"`{key}`: a value of type {type(value).__name__} does not fit here; give a number, text or list")


def aligned(key: str, table: Any, first: Any) -> Any:
    """`table` with its rows and columns in the order of `first`, which has the same labels."""
    for own, other in zip(table.axes, first.axes, strict=False):
        if not own.equals(other) and (set(own) != set(other) or not own.is_unique):
            raise InputError(f"`{key}` has the labels {list(own)}, where {list(other)} are due; give both the same")
    return table.reindex_like(first)


def with_labels(given: dict[str, Any], kinds: dict[str, str] | None) -> dict[str, object]:
    """Puts the labels of each frame and series where the game takes them. A file's game has unknown `kinds`."""
    parameters: dict[str, object] = dict(given)
    first = None
    for key in sorted((key for key in given if is_labelled(given[key])), key=lambda key: key != "payoffs"):
        table, places = given[key], LABELS.get(key, ())
        if "map" in (kinds or {}).get(key, ""):
            if not all(axis.is_unique for axis in table.axes):
                raise InputError(f"`{key}` has a label twice; give each its own")
            rows = cells(table) if table.ndim == 1 else (dict(zip(table, row, strict=True)) for row in cells(table))
            parameters[key] = dict(zip(table.index, rows, strict=True))
        elif len(places) == table.ndim and (kinds is None or places[0] in kinds):
            first = table = table if first is None else aligned(key, table, first)
            parameters[key] = cells(table)
            for place, axis in zip(places, table.axes, strict=True):
                parameters.setdefault(place, [str(label) for label in axis])
        elif kinds is not None and key not in kinds:
            # The game then names the key that was meant.
            parameters[key] = []
    return parameters


def is_list(value: object) -> bool:
    return isinstance(value, list | tuple) or (is_a(value, "numpy", "ndarray") and getattr(value, "ndim", 0) > 0)


def pair(cell: Any) -> Any:
    """The two payoffs in a cell such as `(3, 5)` or `"3, 5"`, or `None`."""
    parts = re.split(r"; *|, +", cell.strip().strip("()")) if isinstance(cell, str) else cell
    return parts if is_list(parts) and len(parts) == 2 else None


def split_pairs(table: Any) -> dict[str, object]:
    """Each player's payoffs, if `table` starts with a cell that holds both."""
    has_rows = is_list(table) and len(table) > 0 and all(map(is_list, table))
    if not (has_rows and len(table[0]) > 0 and pair(table[0][0]) is not None):
        return {}
    pairs = [[pair(cell) for cell in row] for row in table]
    for i, row in enumerate(pairs):
        for j in (j for j, both in enumerate(row) if both is None):
            raise InputError(f"`payoffs`: row {i + 1}, column {j + 1} is not a pair, as the first is; write (3, 5)")
    return {key: [[both[k] for both in row] for row in pairs] for k, key in enumerate(["payoffs", "column_payoffs"])}
