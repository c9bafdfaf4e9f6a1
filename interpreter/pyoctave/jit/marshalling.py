"""Python's side of a variable that machine code uses.

`load` copies a variable from its dict into the shared words and `save` copies it back. A mirror
keeps no reference to a value, since that would make it look shared. A short array that machine
code writes is copied; a long one is written in place, once it is private.
"""

import ctypes
from functools import cache
from sys import getrefcount
from typing import Any

lazy import numpy as np

from pyoctave.jit.frame_layout import (
    CAPACITY,
    CHANGED,
    CHAR,
    CHAR_TAG,
    COLUMNS,
    DATA,
    DOUBLE_QUOTED_CHAR,
    ELSEWHERE,
    EMPTY_ROW,
    IMAGINARY,
    IS_DIAGONAL,
    LOGICAL,
    PAGES,
    RANGE_LIMIT,
    RANGE_STEP,
    REAL,
    ROWS,
    STATE,
    TAG,
    UNCHANGED,
    VALUE,
    element_size,
    member_offsets,
)
from pyoctave.jit.types import (
    AT_TIMES_DIAGONAL,
    COMPLEX,
    DIAGONAL,
    PLAIN,
    RANGE,
    SCALAR,
    BundleKind,
    Kind,
    LambdaSite,
    MatrixKind,
    PackedKind,
)
from pyoctave.runtime.code_unit import UserFunction
from pyoctave.runtime.functions import AnonymousFunction, NamedHandle
from pyoctave.values import copy_on_write
from pyoctave.values.array_assignment import normalize_array
from pyoctave.values.conversion import from_ndarray, to_ndarray
from pyoctave.values.operators import narrow_complex
from pyoctave.values.predicates import is_double_quoted
from pyoctave.values.private_interfaces import get_data_address
from pyoctave.values.quote_kind import set_quote_kind
from pyoctave.values.ranges import make_double_range
from pyoctave.values.types import Array, Diagonal, DoubleQuoted, Range, Struct, Value

Holder = dict[str, Any]

DTYPES = {REAL: "float64", LOGICAL: "bool", CHAR: "S1"}
_ELEMENTS = {"d": REAL, "?": LOGICAL, "S": CHAR}
_FORMS = {Array: PLAIN, Range: RANGE, Diagonal: DIAGONAL}
_FORMS_HELD = {PLAIN: {PLAIN}, RANGE: {PLAIN, RANGE}, DIAGONAL: {DIAGONAL}}
_FORMS_HELD[AT_TIMES_DIAGONAL] = {PLAIN, DIAGONAL}
_SHORT = 256
_LONGEST_RANGE = 2**24
_MOST_MEMBERS, _DEEPEST_BUNDLE = 40, 4


def scalar_words(value: Value | None) -> tuple[int, float]:
    if type(value) is float:
        return REAL, value
    if type(value) is bool:
        return LOGICAL, float(value)
    if isinstance(value, str) and len(value) == 1:
        return CHAR if type(value) is str else DOUBLE_QUOTED_CHAR, float(ord(value))
    return ELSEWHERE, 0.0


def get_char_tag(value: Value) -> int:
    return DOUBLE_QUOTED_CHAR if is_double_quoted(value) else CHAR


def scalar_value(tag: int, number: float) -> Value:
    if tag == REAL:
        return number
    if tag == EMPTY_ROW:
        return Array(np.empty((1, 0)))
    if tag == DOUBLE_QUOTED_CHAR:
        return DoubleQuoted(chr(int(number)))
    return chr(int(number)) if tag == CHAR else number != 0


def _matrix_kind(value: Value | None) -> MatrixKind | None:
    if type(value) is Range:
        return MatrixKind(REAL, RANGE) if value.count <= _LONGEST_RANGE else None
    if type(value) in _FORMS and isinstance(value, Array):
        element = _ELEMENTS.get(value.data.dtype.char) if value.data.ndim == 2 else None
        return element and MatrixKind(element, _FORMS[type(value)]) or None
    element = CHAR if isinstance(value, str) else scalar_words(value)[0]
    return MatrixKind(element) if element else None


def _fits(value: Value | None, element: int, form: str) -> bool:
    kind = _matrix_kind(value)
    return kind is not None and kind.element == element and kind.form in _FORMS_HELD[form]


def _bundle_parts(value: Value | None) -> tuple[Any, Holder] | None:
    """The owner and the members of a struct or handle."""
    if type(value) is Struct:
        return None, value.fields
    if isinstance(value, AnonymousFunction):
        unit = value.code.unit
        return LambdaSite(unit.scope, unit.source, value.code.pos), value.captured
    if type(value) is NamedHandle and (function := value.function) is not None:
        is_nested = isinstance(function, UserFunction) and function.definition.parent_symbol
        return None if is_nested else (function, {})
    return None


@cache
def _dtype_name(code: str) -> str:
    return np.dtype(code).name


def kind_of(value: Value | None, depth: int = 0) -> Kind:
    """How machine code would hold a value, or None if it cannot."""
    if scalar_words(value)[0]:
        return SCALAR
    if type(value) is complex:
        return COMPLEX
    if type(value) is Array and value.data.ndim <= 3:
        ndim, code = value.data.ndim, value.data.dtype.char
        if code in "bBhHiID" or (ndim == 3 and code in "d?"):
            name = _dtype_name(code)
            return name if value.data.size == 1 else PackedKind(name, ndim)
    parts = _bundle_parts(value)
    if parts is None:
        return _matrix_kind(value)
    owner, members = parts
    if len(members) > _MOST_MEMBERS or depth == _DEEPEST_BUNDLE:
        return None
    return BundleKind(owner, tuple((k, kind_of(item, depth + 1)) for k, item in members.items()))


def matrix_contents(value: Value, element: int, form: str) -> tuple[bytes, int, int] | None:
    """The bytes in column order, rows and columns of a value of this kind."""
    if isinstance(value, str):
        return (value.encode("latin-1"), int(bool(value)), len(value)) if element == CHAR else None
    if not _fits(value, element, form):
        return None
    data = to_ndarray(value)
    row_count, column_count = data.shape
    return data.tobytes("F"), row_count, column_count


def matrix_value(content: bytes | bytearray, element: int, rows: int, columns: int) -> Value:
    """`element` is the tag of each element."""
    if element == DOUBLE_QUOTED_CHAR:
        return set_quote_kind(matrix_value(content, CHAR, rows, columns), True)
    if element == CHAR and (rows == 1 and columns or rows == columns == 0):
        return content.decode("latin-1")
    return from_ndarray(np.frombuffer(content, DTYPES[element]).reshape((rows, columns), order="F"))


class Mirror:
    cost = 3  # of a save and a load, in the units of `layout.WORK`

    def __init__(self, words: Any, reals: Any, offset: int, kind: Kind, is_written: bool) -> None:
        self.words, self.reals, self.offset = words, reals, offset
        self.kind, self.is_written = kind, is_written

    def parts(self) -> list[Mirror]:
        """This mirror and those inside it."""
        return [self]

    def load(self, holder: Holder, key: str) -> bool:
        """Says whether machine code can use the value, or there is none."""
        raise NotImplementedError

    def save(self, holder: Holder, key: str) -> None:
        """Afterwards the dict has the value, and machine code must not run until a `load`."""
        raise NotImplementedError


class ScalarMirror(Mirror):
    def load(self, holder: Holder, key: str) -> bool:
        value = holder.get(key)
        tag, self.reals[self.offset + VALUE] = scalar_words(value)
        self.words[self.offset + TAG] = tag
        return tag != ELSEWHERE or value is None or getattr(value, "shape", ()) == (1, 0)

    def save(self, holder: Holder, key: str) -> None:
        self.show(holder, key)
        self.words[self.offset + TAG] = ELSEWHERE

    def show(self, holder: Holder, key: str) -> None:
        """Like `save`, for a statement that only reads the variable. No `load` need follow."""
        if tag := self.words[self.offset + TAG]:
            number = self.reals[self.offset + VALUE]
            holder[key] = number if tag == REAL else scalar_value(tag, number)


class ComplexMirror(Mirror):
    def load(self, holder: Holder, key: str) -> bool:
        value: Any = holder.get(key)
        at = self.offset
        fits = type(value) is float or (type(value) is complex and value.imag != 0)
        self.words[at + TAG] = REAL if fits else ELSEWHERE
        if fits:
            self.reals[at + VALUE], self.reals[at + IMAGINARY] = value.real, value.imag
        return fits or value is None

    def save(self, holder: Holder, key: str) -> None:
        if self.words[self.offset + TAG]:
            parts = self.reals[self.offset + VALUE], self.reals[self.offset + IMAGINARY]
            holder[key] = narrow_complex(complex(*parts))
            self.words[self.offset + TAG] = ELSEWHERE


class MatrixMirror(Mirror):
    cost = 25

    def __init__(self, words: Any, reals: Any, offset: int, kind: Kind, is_written: bool) -> None:
        super().__init__(words, reals, offset, kind, is_written)
        self._size = element_size(getattr(kind, "element", REAL))
        self._text = b""
        self._has_grown = False
        self._new_scratch(_SHORT)

    def _new_scratch(self, capacity: int) -> None:
        self._scratch = bytearray(capacity * self._size)
        self._scratch_address = ctypes.addressof(ctypes.c_char.from_buffer(self._scratch))

    def make_room(self, count: int) -> None:
        """Move the contents to memory of our own that holds `count` elements, and as many again."""
        state, data, rows, columns = self.words[self.offset : self.offset + CAPACITY]
        # A shared array may be making way for a shorter one, and is kept until that is stored.
        capacity = max(count + min(count, copy_on_write.MAX_SPARE_CAPACITY), rows * columns, _SHORT)
        old = self._scratch
        self._new_scratch(capacity)
        ctypes.memmove(self._scratch_address, data, rows * columns * self._size)
        del old
        self._has_grown |= 0 < rows * columns < count
        self._describe(state, self._scratch_address, rows, columns, capacity)

    def _describe(self, state: int, data: int, rows: int, columns: int, capacity: int) -> None:
        words, at = self.words, self.offset
        words[at + DATA], words[at + ROWS], words[at + COLUMNS] = data, rows, columns
        words[at + CAPACITY], words[at + STATE] = capacity, state

    def load(self, holder: Holder, key: str) -> bool:
        element, form = self.kind
        if form == AT_TIMES_DIAGONAL:
            self.words[self.offset + IS_DIAGONAL] = type(holder.get(key)) is Diagonal
        if not _fits(holder.get(key), element, form):
            self._describe(ELSEWHERE, self._scratch_address, 0, 0, _SHORT)
            return holder.get(key) is None
        if element == CHAR:
            self.words[self.offset + CHAR_TAG] = get_char_tag(holder[key])
        is_array = isinstance(holder[key], Array)
        count = holder[key].data.size if is_array else len(holder[key]) if element == CHAR else 1
        if count <= _SHORT and (self.is_written or not is_array):
            content, rows, columns = self._short_contents(holder[key])
            self._scratch[: len(content)] = content
            self._describe(UNCHANGED, self._scratch_address, rows, columns, _SHORT)
        elif not is_array and not self.is_written:
            self._text = holder[key].encode("latin-1")
            address = ctypes.cast(self._text, ctypes.c_void_p).value or 0
            self._describe(UNCHANGED, address, 1, count, -1)
        else:
            if not is_array:
                holder[key] = Array(to_ndarray(holder[key]))
            may_write = self.is_written and type(holder[key]) is Array and is_alone(holder, key)
            self._point_into(holder[key], may_write)
        return True

    def _short_contents(self, value: Value) -> tuple[bytes, int, int]:
        if type(value) is float:
            return bytes(ctypes.c_double(value)), 1, 1
        if type(value) is bool:
            return bytes([value]), 1, 1
        return matrix_contents(value, *self.kind) or (b"", 0, 0)

    def _point_into(self, grid: Array, may_write: bool) -> None:
        if may_write:
            copy_on_write.ensure_unique_buffer(grid)
            if self._has_grown and grid.buffer.size == grid.data.size:
                copy_on_write.reserve_capacity(grid, grid.data.size)
        elif not grid.data.flags.f_contiguous:
            grid.data, grid.flat, grid.owned_refcount = np.asfortranarray(grid.data), None, 0
        capacity = grid.buffer.size if may_write else -1
        rows, columns = grid.data.shape[:2]
        self._describe(UNCHANGED, get_data_address(grid.data), rows, columns, capacity)

    def _range(self, data: int) -> Value:
        step, limit = (self.reals[self.offset + word] for word in (RANGE_STEP, RANGE_LIMIT))
        return make_double_range(ctypes.c_double.from_address(data).value, step, limit)

    def save(self, holder: Holder, key: str) -> None:
        state, data, rows, columns = self.words[self.offset : self.offset + CAPACITY]
        if state == CHANGED and self.kind.form == RANGE and self.reals[self.offset + RANGE_STEP]:
            holder[key] = self._range(data) if columns else Array(np.empty((1, 0)))
        elif state == CHANGED and data == self._scratch_address:
            content = self._scratch[: rows * columns * self._size]
            holder[key] = matrix_value(content, self.kind.element, rows, columns)
        elif state == CHANGED and holder[key].data.shape != (rows, columns):
            copy_on_write.reshape_buffer(holder[key], (rows, columns))
            if rows * columns <= _SHORT:
                holder[key] = from_ndarray(holder[key].data.copy("F"))
        if state == CHANGED and self.kind.element == CHAR:
            tag = self.words[self.offset + CHAR_TAG]
            if tag != get_char_tag(holder[key]):
                holder[key] = set_quote_kind(holder[key], tag == DOUBLE_QUOTED_CHAR)
        is_special = state == CHANGED and self.kind.form == AT_TIMES_DIAGONAL
        if is_special and self.words[self.offset + IS_DIAGONAL]:
            holder[key] = Diagonal(holder[key].data.copy("F"))
        self.words[self.offset + STATE] = ELSEWHERE


class PackedMirror(MatrixMirror):
    """Machine code changes the elements in place, and never the shape."""

    def load(self, holder: Holder, key: str) -> bool:
        if kind_of(holder.get(key)) != self.kind:
            self.words[self.offset + STATE] = ELSEWHERE
            return holder.get(key) is None
        may_write = self.is_written and is_alone(holder, key)
        self._point_into(holder[key], may_write)
        self.words[self.offset + PAGES] = (*holder[key].shape, 1)[2]
        return True

    def save(self, holder: Holder, key: str) -> None:
        is_complex = self.kind.dtype == "complex128"
        if self.words[self.offset + STATE] == CHANGED and is_complex:
            holder[key] = normalize_array(holder[key])  # it may have lost its last imaginary part
        self.words[self.offset + STATE] = ELSEWHERE


class WholeMirror(Mirror):
    cost = 20

    def load(self, holder: Holder, key: str) -> bool:
        fits = kind_of(holder.get(key)) == self.kind
        self.words[self.offset + TAG] = REAL if fits else ELSEWHERE
        if fits:
            self.reals[self.offset + VALUE] = holder[key].data.item()
        return fits or holder.get(key) is None

    def save(self, holder: Holder, key: str) -> None:
        if self.words[self.offset + TAG]:
            holder[key] = Array(np.array(self.reals[self.offset + VALUE], self.kind, ndmin=2))
            self.words[self.offset + TAG] = ELSEWHERE


def is_alone(holder: Holder, key: str) -> bool:
    return getrefcount(holder[key]) <= copy_on_write.UNSHARED_ITEM_REFCOUNT


class BundleMirror(Mirror):
    def __init__(self, words: Any, reals: Any, offset: int, kind: Kind, is_written: bool) -> None:
        super().__init__(words, reals, offset, kind, is_written and kind.owner is None)
        self._names = [name for name, _ in kind.members]
        self._members = [
            (name, mirror_for(words, reals, at, member, self.is_written))
            for name, member, at in member_offsets(kind, offset)
        ]
        self.cost = 8 + sum(member.cost for _, member in self._members)

    def parts(self) -> list[Mirror]:
        return [self, *(part for _, member in self._members for part in member.parts())]

    def load(self, holder: Holder, key: str) -> bool:
        is_struct = type(holder.get(key)) is Struct
        if is_struct and self.is_written and not is_alone(holder, key):
            holder[key] = Struct(holder[key].fields.copy())
        owner, members = _bundle_parts(holder.get(key)) or (False, {})
        fits = owner == self.kind.owner and list(members) == self._names
        self.words[self.offset + STATE] = UNCHANGED if fits else ELSEWHERE
        loaded = [member.load(members if fits else {}, name) for name, member in self._members]
        return all(loaded) if fits else holder.get(key) is None

    def save(self, holder: Holder, key: str) -> None:
        if self.is_written and self.words[self.offset + STATE] != ELSEWHERE:
            for name, member in self._members:
                member.save(holder[key].fields, name)
        self.words[self.offset + STATE] = ELSEWHERE


def mirror_for(words: Any, reals: Any, offset: int, kind: Kind, is_written: bool) -> Mirror:
    mirror = _MIRRORS.get(kind if isinstance(kind, str) else type(kind), WholeMirror)
    return mirror(words, reals, offset, kind, is_written)


_MIRRORS: dict[object, type[Mirror]] = {SCALAR: ScalarMirror, COMPLEX: ComplexMirror}
_MIRRORS |= {MatrixKind: MatrixMirror, PackedKind: PackedMirror, BundleKind: BundleMirror}
