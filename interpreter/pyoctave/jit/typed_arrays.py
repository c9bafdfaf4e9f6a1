"""Arrays that machine code takes one element or one page at a time: 3-D, integer and complex."""

from collections.abc import Sequence
from typing import Any

from pyoctave.jit import integers
from pyoctave.jit.frame_layout import CAPACITY, LOGICAL, REAL, element_size
from pyoctave.jit.ir_values import Complex, Matrix, Native, Packed, Whole, as_real
from pyoctave.jit.llvm_builder import Int, Operand, Pointer, Real
from pyoctave.jit.types import INTEGER_LIMITS, MatrixKind, UnsupportedError
from pyoctave.jit.variable_slots import MatrixPlace, PackedPlace

_PAGE_ELEMENTS = {"float64": REAL, "bool": LOGICAL}


def has_pages(array: Packed) -> bool:
    return array.kind.dtype in _PAGE_ELEMENTS


def page(array: Packed, number: Int, variable: PackedPlace | None = None) -> MatrixPlace:
    """One page, counted from zero, as a matrix variable that cannot grow."""
    code, element = number.code, _PAGE_ELEMENTS[array.kind.dtype]
    rows, columns, pages = array.sizes
    code.guard(number.below(pages))
    place = MatrixPlace(code.words(5), 0, MatrixKind(element), is_local=False)
    data = array.data + number * rows * columns * element_size(element)
    place.bind(Matrix.in_memory(element, rows, columns, data))
    if variable:
        place.word(CAPACITY).store(variable.is_writable.choose(rows * columns, -1))
    return place


def _element(array: Packed, position: Int) -> tuple[Pointer, str]:
    """Where an element is, and its type in LLVM."""
    name = array.kind.dtype
    bits = 128 if name == "complex128" else int(name.partition("int")[2])
    return (array.data + position * (bits // 8)).pointer(), f"i{bits}"


def read(array: Packed, position: Int) -> Native:
    code, name = position.code, array.kind.dtype
    pointer, llvm_type = _element(array, position)
    if name not in INTEGER_LIMITS:
        return Complex(pointer.load(Real), pointer.word(1).load(Real))
    bits = code.emit(Operand, f"load {llvm_type}, {pointer}")
    conversion = "uitofp" if name[0] == "u" else "sitofp"
    return Whole(code.emit(Real, f"{conversion} {llvm_type} {bits.text} to double"), name)


def write(variable: PackedPlace, array: Packed, position: Int, value: Any) -> None:
    code, name = position.code, array.kind.dtype
    code.guard(variable.is_writable)
    pointer, llvm_type = _element(array, position)
    if name in INTEGER_LIMITS:
        whole = integers.saturated(integers.number_in(value), name).real.truncated()
        bits = code.emit(Operand, f"trunc {whole} to {llvm_type}")
        code.add(f"store {llvm_type} {bits.text}, {pointer}")
        return
    number = value if isinstance(value, Complex) else Complex(as_real(value), code.real(0.0))
    pointer.store(number.real)
    pointer.word(1).store(number.imaginary + 0.0)


def subscript_sizes(array: Packed, count: int) -> Sequence[Int]:
    if count == 1 and not has_pages(array):
        return [array.count]
    if count != array.kind.ndim:
        raise UnsupportedError("this number of subscripts")
    return array.sizes[:count]
