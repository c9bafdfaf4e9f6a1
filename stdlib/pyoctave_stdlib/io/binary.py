"""Reading and writing raw numbers."""

import os
from functools import lru_cache
from typing import NamedTuple

lazy import numpy as np

from pyoctave.runtime.arguments import parse_integer_arg, parse_string_arg
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values.conversion import DTYPES, cast, from_ndarray, make_type_error, to_ndarray
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_array, is_char
from pyoctave.values.types import CHAR, BuiltinResult, NDArray, Value, check_element_count
from pyoctave_stdlib.io.file_table import FileTable
from pyoctave_stdlib.io.fopen import parse_byte_order_arg
from pyoctave_stdlib.io.sizes import Size, parse_size_arg
from pyoctave_stdlib.io.streams import Stream
lazy from pyoctave.runtime.interpreter import Interpreter

_CLASS_ALIASES = {
    "char": "char*1",
    "int8": "schar signedchar integer*1",
    "int16": "short integer*2",
    "int32": "int long integer*4",
    "int64": "longlong integer*8",
    "uint8": "uchar unsignedchar",
    "uint16": "ushort unsignedshort",
    "uint32": "uint ulong unsignedint unsignedlong",
    "uint64": "ulonglong",
    "single": "float float32 real*4",
    "double": "float64 real*8",
    "logical": "",
}
_CLASSES = {word: name for name, words in _CLASS_ALIASES.items() for word in (name, *words.split())}


class Layout(NamedTuple):
    """A file's layout: `block` elements of class `stored`, then `skip` bytes, repeatedly."""

    stored: str
    result: str
    block: int
    skip: int
    dtype: np.dtype


def _parse_layout_args(
    stream: Stream,
    function_name: str,
    precision: Value = "uchar",
    skip: Value = 0.0,
    arch: Value | None = None,
    *extra: Value,
) -> Layout:
    if extra:
        raise make_usage_error(function_name)
    if is_char(skip) and arch is None:
        skip, arch = 0.0, skip
    text = parse_string_arg(precision, f"{function_name}: PRECISION")
    skip_count = parse_integer_arg(skip, f"{function_name}: SKIP", minimum=0)
    order = stream.byte_order if arch is None else parse_byte_order_arg(arch, function_name)
    return _parse_precision(text, skip_count, order, function_name)


@lru_cache(maxsize=64)
def _parse_precision(precision: str, skip: int, byte_order: str, function_name: str) -> Layout:
    text = precision.replace(" ", "").lower()
    keeps_class = text.startswith("*")
    block, star, rest = text.partition("*")
    if not (star and block.isdecimal()):
        block, rest = "1", text.removeprefix("*")
    stored, arrow, result = rest.partition("=>")
    result = result if arrow else stored if keeps_class else "double"
    if stored not in _CLASSES or result not in _CLASSES or int(block) == 0:
        raise OctaveError(f"{function_name}: invalid PRECISION specified")
    name = _CLASSES[stored]
    dtype = np.dtype(byte_order + np.dtype("uint8" if name == "logical" else DTYPES[name]).str[1:])
    return Layout(name, _CLASSES[result], int(block), skip, dtype)


@builtin
def fread(fid: Value, *args: Value, interp: Interpreter) -> BuiltinResult:
    """[values, count] = fread (fid, size, precision, skip, arch)

    Read raw numbers. SIZE is a count, [rows, columns] or Inf. PRECISION names what is stored, as
    in "uint8" (the default) or "double"; "int16=>single" and "*char" also give the result's class.

    Example: fid = tmpfile (); fwrite (fid, [1, 2], "int16"); frewind (fid); fread (fid, 2, "int16")
    """
    stream = interp.get_state(FileTable).get(fid, "fread")
    has_size = bool(args) and not is_char(args[0])
    size = parse_size_arg(args[0], "fread") if has_size else Size()
    layout = _parse_layout_args(stream, "fread", *args[has_size:])
    if not stream.check_readable("fread"):
        stream.error = "fread: invalid input stream"
        return None
    stored = _read_elements(stream, layout, size.total)
    if len(stored) == 1 and layout.result == "double" and layout.stored != "char":
        return float(stored[0]), 1.0
    if layout.result == "char":
        items = (stored if stored.itemsize == 1 else stored.astype("uint8")).view(CHAR).copy()
    else:
        items = cast(stored.view("int8") if layout.stored == "char" else stored, layout.result)
    if not len(items) and size.rows is not None:
        return from_ndarray(items.reshape(size.rows if size.total is None else 0, 0)), 0.0
    if size.rows and size.columns is None and len(items) < size.rows:
        check_element_count((size.rows, 1))
        column = np.zeros((size.rows, 1), items.dtype)  # unlike fscanf, fread pads a single column
        column[: len(items), 0] = items
        return from_ndarray(column), len(items)
    return from_ndarray(size.arrange(items)), len(items)


def _read_elements(stream: Stream, layout: Layout, count: int | None) -> NDArray:
    width = layout.dtype.itemsize
    block_bytes = layout.block * width
    stride = block_bytes + layout.skip
    byte_count = None
    if count is not None:
        blocks, rest = divmod(count, layout.block)
        byte_count = blocks * stride + rest * width
    data = stream.read_bytes(byte_count)
    if layout.skip:
        data = b"".join(data[start : start + block_bytes] for start in range(0, len(data), stride))
    actual_count = len(data) // width
    stream.eof = count is None or actual_count < count
    return np.frombuffer(data, layout.dtype, actual_count).astype(layout.dtype.newbyteorder("="))


@builtin
def fwrite(fid: Value, data: Value, *args: Value, interp: Interpreter) -> float:
    """count = fwrite (fid, data, precision, skip, arch)

    Write the elements of DATA as raw numbers of the class PRECISION, by default "uint8".

    Example: fid = tmpfile (); fwrite (fid, [0.5, 2], "double"); ftell (fid)
    """
    stream = interp.get_state(FileTable).get(fid, "fwrite")
    layout = _parse_layout_args(stream, "fwrite", *args)
    if not is_array(data):
        raise make_type_error("octave_base_value::write()", data)
    if not stream.is_writable:
        stream.error = "fwrite: write error"
        return -1.0
    items = _convert_for_storage(to_ndarray(data).ravel("F"), layout)
    if not layout.skip:
        stream.write_bytes(items.tobytes(), "fwrite")
        return float(len(items))
    check_element_count((layout.skip, len(items)))
    for start in range(0, len(items), layout.block):
        _skip_bytes(stream, layout.skip)
        stream.write_bytes(items[start : start + layout.block].tobytes(), "fwrite")
    return float(len(items))


def _convert_for_storage(items: NDArray, layout: Layout) -> NDArray:
    if layout.stored == "char":
        return items if items.dtype.kind == "S" else cast(items.real, "int64").astype("uint8")
    stored = cast(items.real if items.dtype.kind == "c" else items, layout.stored)
    return stored.astype(layout.dtype, copy=False)


def _skip_bytes(stream: Stream, count: int) -> None:
    """Advance by `count` bytes, keeping existing bytes and appending zeros past the end."""
    if not stream.seek(count, os.SEEK_CUR):
        position = stream.tell()
        stream.seek(0, os.SEEK_END)
        stream.write_bytes(bytes(position + count - stream.tell()), "fwrite")
