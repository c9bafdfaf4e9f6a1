"""What machine code asks of Python in the middle of an expression: things without effects.

Arguments and the result travel in the `EXCHANGE` words. A request that raises, warns or gives
something unexpected fails a guard, and tier 1 then runs the statement as it always does.
"""

import ctypes
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from pyoctave.jit import frame_layout
from pyoctave.jit.frame_layout import EXCHANGE, WORDS_EXCHANGED
from pyoctave.jit.ir_values import Matrix, Native, Scalar, numeric, settled
from pyoctave.jit.llvm_builder import Code, Int, Real
from pyoctave.jit.marshalling import (
    get_char_tag,
    matrix_contents,
    matrix_value,
    scalar_value,
    scalar_words,
)
from pyoctave.jit.types import DIAGONAL, PLAIN, SCALAR, Kind, UnsupportedError
from pyoctave.values.errors import OctaveError, warning_sink
from pyoctave.values.types import Value

_LONGEST_ARGUMENT = 4096


class Request(NamedTuple):
    word: int
    function: Callable[..., Any]
    count: int  # type: ignore[assignment]
    results: Sequence[Kind]
    cost: int
    is_rare: bool


def call_python(code: Code, word: int, abort: str) -> Int:
    """Call the Python object whose address is in a word, for its integer result."""
    result = code.call(Int, "PyObject_CallNoArgs", code.env.word(word).load())
    with code.when(result.eq(0)):
        code.env.word(frame_layout.ABORTED).store(1)
        code.jump(abort)
    number = code.call(Int, "PyLong_AsSsize_t", result)
    code.call(None, "Py_DecRef", result)
    return number


def request(code: Code, word: int, args: Sequence[Native], results: Sequence[Kind]) -> list[Native]:
    """Emit the machine code's side of a request."""
    if len(args) > frame_layout.MOST_EXCHANGED:
        raise UnsupportedError("a call with so many arguments")
    for number, arg in enumerate([settled(numeric(arg)) for arg in args]):
        parts: tuple[Any, ...]
        if isinstance(arg, Scalar):
            parts = (arg.tag, arg.real, -1)
        elif arg.form != DIAGONAL:
            code.guard(arg.count <= _LONGEST_ARGUMENT)
            parts = (arg.tag, arg.data, arg.rows, arg.columns)
        else:
            raise UnsupportedError("a diagonal matrix as an argument")
        for offset, part in enumerate(parts):
            code.env.word(EXCHANGE + number * WORDS_EXCHANGED + offset).store(part)
    code.guard(call_python(code, word, code.failure).ne(0))
    return [_result(code, EXCHANGE + n * WORDS_EXCHANGED, kind) for n, kind in enumerate(results)]


def _result(code: Code, start: int, kind: Kind) -> Native:
    tag, data, rows, columns = (code.env.word(start + offset) for offset in range(WORDS_EXCHANGED))
    if kind == SCALAR:
        return Scalar(data.load(Real), tag.load())
    matrix = Matrix.in_memory(kind.element, rows.load(), columns.load(), data.load())
    matrix.with_tag(tag.load()).is_temporary = True
    return matrix


def _refuse_warning(message: str, identifier: str) -> None:
    raise OctaveError(message)


def answerer(
    words: memoryview[int], reals: memoryview[float], spend: Callable[[int], None], asked: Request
) -> Callable[[], int]:
    """Python's side: a function that answers one request, and says whether it could."""
    function, kinds, cost = asked.function, asked.results, asked.cost
    starts = range(EXCHANGE, frame_layout.HEADER_WORDS, WORDS_EXCHANGED)
    argument_starts = starts[: asked.count]

    def argument(start: int) -> Value:
        tag, data, rows, columns = words[start : start + WORDS_EXCHANGED]
        if rows < 0:
            return scalar_value(tag, reals[start + 1])
        content = ctypes.string_at(data, rows * columns * frame_layout.element_size(tag))
        return matrix_value(content, tag, rows, columns)

    def answer() -> int:
        spend(cost)
        token = warning_sink.set(_refuse_warning)
        try:
            results = function(*map(argument, argument_starts))
        except OctaveError, MemoryError:
            return False
        finally:
            warning_sink.reset(token)
        results = results if type(results) is tuple else (results,)
        return len(results) >= len(kinds) and all(map(deliver, starts, kinds, results))

    def deliver(start: int, kind: Kind, value: Value) -> bool:
        if kind == SCALAR:
            words[start], reals[start + 1] = scalar_words(value)
            return words[start] != frame_layout.ELSEWHERE
        contents = matrix_contents(value, kind.element, PLAIN)
        top = words[frame_layout.TEMPORARY_TOP]
        if contents is None or top + len(contents[0]) + 16 > words[frame_layout.TEMPORARY_END]:
            return False
        content, words[start + 2], words[start + 3] = contents
        words[start] = get_char_tag(value)
        ctypes.memmove(top, content, len(content))
        words[start + 1], words[frame_layout.TEMPORARY_TOP] = top, top + (len(content) + 15 & -16)
        return True

    return answer
