"""Python's side of a struct array or cell array in machine code: a table with a row per element.

A row has the layout of a variable, so machine code treats `s(i).x` as it treats `p.x`.
"""

import ctypes
from typing import Any

lazy import numpy as np

from pyoctave.jit.frame_layout import (
    CAPACITY,
    CHANGED,
    CHAR,
    CHAR_TAG,
    COLUMNS,
    DATA,
    ELSEWHERE,
    REAL,
    ROWS,
    STATE,
    TAG,
    UNCHANGED,
    VALUE,
    element_size,
    member_offsets,
    word_count,
)
from pyoctave.jit.marshalling import (
    Holder,
    Mirror,
    get_char_tag,
    is_alone,
    kind_of,
    matrix_contents,
    matrix_value,
    scalar_value,
    scalar_words,
)
from pyoctave.jit.types import PLAIN, SCALAR, BundleKind, Kind, MatrixKind, TableKind
from pyoctave.values import copy_on_write
from pyoctave.values.conversion import count_elements
from pyoctave.values.private_interfaces import get_data_address
from pyoctave.values.types import Cell, NDArray, Struct, StructArray, Value

_MOST_ELEMENTS, _MOST_FIELDS, _LONGEST_ITEM = 2**20, 16, 256
_SAMPLES = 8
_COST_OF_SCALAR, _COST_OF_MATRIX = 3, 30


def _common_kind(samples: list[Value]) -> Kind:
    """An empty item is one that has not been set yet, so it has no say."""
    if any(count_elements(sample) > _LONGEST_ITEM for sample in samples):
        return None
    kinds = {kind_of(sample) for sample in samples if count_elements(sample)}
    matrices = kinds - {SCALAR}
    if not matrices:
        return SCALAR
    kind = matrices.pop()
    return kind if isinstance(kind, MatrixKind) and kind.form == PLAIN and not matrices else None


def table_kind(value: Value) -> TableKind | None:
    if not isinstance(value, (Cell, StructArray)) or value.data.ndim > 2:
        return None
    if not 0 < value.data.size <= _MOST_ELEMENTS:
        return None
    samples = value.data.ravel("F")[:: value.data.size // _SAMPLES + 1].tolist()
    if isinstance(value, Cell):
        return (row := _common_kind(samples)) and TableKind(row)
    if len(value.keys) > _MOST_FIELDS:
        return None
    members = ((key, _common_kind([item.fields[key] for item in samples])) for key in value.keys)
    return TableKind(BundleKind(None, tuple(members)))


class TableMirror(Mirror):
    _table: NDArray

    def _columns(self) -> list[tuple[str, Kind, int]]:
        row = self.kind.row
        return member_offsets(row, 0) if self.kind.is_struct else [("", row, 0)]

    def _fits(self, value: Any) -> bool:
        if type(value) is not (StructArray if self.kind.is_struct else Cell) or value.data.ndim > 2:
            return False
        names = tuple(name for name, _ in self.kind.row.members) if self.kind.is_struct else None
        return value.data.size <= _MOST_ELEMENTS and getattr(value, "keys", None) == names

    def load(self, holder: Holder, key: str) -> bool:
        words, at = self.words, self.offset
        if not self._fits(holder.get(key)):
            words[at + STATE] = ELSEWHERE
            return holder.get(key) is None
        items = holder[key].items()
        self._table = np.zeros((len(items), word_count(self.kind.row)), "int64")
        self._pools: list[NDArray] = []
        self.cost = Mirror.cost
        if self.kind.is_struct:
            self._table[:, STATE] = UNCHANGED
        for name, kind, offset in self._columns():
            values = [item.fields[name] for item in items] if self.kind.is_struct else items
            fill = self._fill_scalars if kind == SCALAR else self._fill_matrices
            fill(self._table[:, offset:], values, kind)
            self.cost += len(items) * (_COST_OF_SCALAR if kind == SCALAR else _COST_OF_MATRIX)
        words[at + ROWS], words[at + COLUMNS] = holder[key].shape
        words[at + DATA], words[at + STATE] = get_data_address(self._table), UNCHANGED
        return True

    def _fill_scalars(self, table: NDArray, values: list[Value], kind: Kind) -> None:
        tags: Any = REAL
        if set(map(type, values)) != {float}:
            tags, values = np.array(list(map(scalar_words, values))).reshape(-1, 2).T
        table[:, TAG], table[:, VALUE] = tags, np.array(values, float).view("int64")

    def _fill_matrices(self, table: NDArray, values: list[Value], kind: Kind) -> None:
        found = [matrix_contents(value, *kind) for value in values]
        contents, rows, columns = (
            zip(*(one or (b"", 0, 0) for one in found)) if found else ((),) * 3
        )
        self._pools.append(np.frombuffer(bytearray(b"".join(contents) + bytes(8)), "uint8"))
        table[:, ROWS], table[:, COLUMNS] = rows, columns
        table[:, CAPACITY] = counts = table[:, ROWS] * table[:, COLUMNS]
        starts = (counts.cumsum() - counts) * element_size(kind.element)
        table[:, DATA] = get_data_address(self._pools[-1]) + starts
        if kind.element == CHAR:
            table[:, CHAR_TAG] = list(map(get_char_tag, values))
        table[:, STATE] = [ELSEWHERE if one is None else UNCHANGED for one in found]

    def save(self, holder: Holder, key: str) -> None:
        if self.words[self.offset + STATE] == CHANGED:
            if not is_alone(holder, key):
                holder[key] = copy_on_write.copy_shallow(holder[key])
            copy_on_write.ensure_unique_buffer(holder[key])
            self._write_back(holder[key].flat)
        self.words[self.offset + STATE] = ELSEWHERE

    def _write_back(self, items: NDArray) -> None:
        changed = np.flatnonzero(self._table[:, STATE] == CHANGED)
        table, columns = self._table[changed], self._columns()
        for position, row, reals in zip(
            changed.tolist(), table.tolist(), table.view(float).tolist()
        ):
            fields = items[position].fields.copy()
            for name, kind, at in columns:
                if kind == SCALAR and row[at + TAG]:
                    fields[name] = scalar_value(row[at + TAG], reals[at + VALUE])
                elif kind != SCALAR and row[at + STATE] == CHANGED:
                    data, height, width = row[at + DATA : at + CAPACITY]
                    content = ctypes.string_at(data, height * width * element_size(kind.element))
                    tag = row[at + CHAR_TAG] if kind.element == CHAR else kind.element
                    fields[name] = matrix_value(content, tag, height, width)
            items[position] = Struct(fields)
