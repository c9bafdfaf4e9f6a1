"""The builtins that have machine code of their own."""

import math
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, Protocol

lazy import numpy as np

from pyoctave.jit import arithmetic, blas, frame_layout, reductions
from pyoctave.jit.arithmetic import as_flag, mapped
from pyoctave.jit.compilation import Plan, Tally
from pyoctave.jit.frame_layout import CHAR, LOGICAL, REAL
from pyoctave.jit.ir_values import (
    Bundle,
    Matrix,
    Native,
    Packed,
    Scalar,
    Table,
    allocate,
    as_matrix,
    as_real,
    as_scalar,
    broadcastable,
    in_memory,
    numeric,
    settled,
)
from pyoctave.jit.llvm_builder import EXACT_FUNCTIONS, Code, Flag, Int, Real
from pyoctave.jit.marshalling import scalar_words
from pyoctave.jit.result_type_feedback import is_pure
from pyoctave.jit.subscripts import true_positions
from pyoctave.jit.types import DIAGONAL, SCALAR, Kind, MatrixKind, UnsupportedError
from pyoctave.runtime.builtin import Builtin
from pyoctave.values.conversion import to_ndarray
from pyoctave.values.scalar_math import REAL_FUNCTIONS

# By name and number of arguments. Each takes the compiler, the number of outputs and the arguments.
_EMITTERS: dict[tuple[str, int], Callable[..., Any]] = {}
_CONSTANTS = ("pi", "e", "Inf", "inf", "NaN", "nan", "eps", "true", "false", "realmax", "realmin")


class Emitter(Protocol):
    """What an intrinsic needs from the expression compiler that calls it."""

    plan: Plan
    code: Code
    tally: Tally

    def ask(
        self,
        function: Callable[..., Any],
        args: Sequence[Native],
        results: Sequence[Kind],
        is_rare: bool = False,
    ) -> list[Native]: ...

    def either(self, is_done: Flag, result: Matrix, otherwise: Callable[[], Matrix]) -> Matrix: ...


def has(builtin: Builtin) -> bool:
    return is_pure(builtin) or any(builtin.name == name for name, _ in _EMITTERS)


def call(compiler: Emitter, builtin: Builtin, args: list[Native], nout: int) -> list[Native]:
    name = builtin.name
    if name in _CONSTANTS and not args:
        tag, number = scalar_words(builtin.call(1))
        return [Scalar(compiler.code.real(number), tag)]
    emit = _EMITTERS.get((name, len(args)))
    results = emit(compiler, nout, *args) if emit else None
    if results is not None:
        return results if isinstance(results, list) else [results]
    function, kinds = compiler.plan.tier.results.request(builtin, args, nout)
    return compiler.ask(function, args, kinds)


def _emits(names: str, *counts: int) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """An emitter that gives None leaves the call to Python."""

    def register(emit: Callable[..., Any]) -> Callable[..., Any]:
        _EMITTERS.update({(name, count): emit for name in names.split() for count in counts})
        return emit

    return register


def _doubles(value: Native) -> Native:
    """Guard that a value is of class double, where other classes have rules of their own."""
    return Scalar(as_real(value)) if isinstance(value, Scalar) else _of_class(value, REAL)


def _of_class(value: Native, element: int) -> Matrix:
    if getattr(value, "element", None) != element:
        raise UnsupportedError("an array of this class as an argument")
    return value


def _elementwise(names: str, count: int, function: Callable[..., Any], element: int = REAL) -> None:
    def emit(compiler: Emitter, nout: int, *args: Native) -> Native:
        if any(isinstance(arg, Matrix) and arg.form == DIAGONAL for arg in args):
            raise UnsupportedError("a function of a diagonal matrix")
        return mapped(function, *map(_doubles, args), element=element)

    _emits(names, count)(emit)


@cache
def _numpy_has_c_digits(ufunc: str, on_float: Callable[..., float], count: int = 1) -> bool:
    """With AVX-512, which only the command can turn off, NumPy has approximations of its own."""
    samples = [np.linspace(0.01, 0.99, 200) + (ufunc == "arccosh")] * count
    return getattr(np, ufunc)(*samples).tolist() == list(
        map(on_float, *(s.tolist() for s in samples))
    )


def _real_function(name: str, compiler: Emitter, nout: int, x: Native) -> Native | None:
    function = REAL_FUNCTIONS[name]
    if isinstance(x, Matrix):
        agrees = name == "round" or _numpy_has_c_digits(function.ufunc or "sign", function.on_float)
        if x.form == DIAGONAL or not agrees:
            return None
        compiler.plan.maps_arrays |= function.c_name not in EXACT_FUNCTIONS

    def apply(number: Real) -> Real:
        if function.low > -math.inf:
            number.code.guard((number >= float(function.low)) & (number <= float(function.high)))
        return number.apply(function.c_name)

    return mapped(apply, _doubles(x)) if nout == 1 else None


for _name in REAL_FUNCTIONS:
    _emits(_name, 1)(partial(_real_function, _name))


def _remainder(whole: str, x: Real, y: Real) -> Real:
    """`values.scalar_math.mod` and `rem`, for a finite quotient."""
    code, quotient = x.code, x / y
    code.guard(abs(quotient) < math.inf)
    code.guard(abs(y) < math.inf)
    result = x - y * quotient.apply(whole)
    if y.is_whole().known is not True:
        nearest = quotient.apply("round")
        is_exact = ~y.apply("floor").eq(y) & (abs((quotient - nearest) / nearest) < 2.0**-52)
        result = is_exact.choose(0.0, result)
    return x.eq(y).choose(result, result.apply("copysign", y if whole == "floor" else x))


def _sign(x: Real) -> Real:
    x.code.guard(x.eq(x))
    return (x > 0.0).choose(1.0, (x < 0.0).choose(-1.0, 0.0))


def _to_char(x: Real) -> Real:
    x.code.guard(x.integer().below(256))
    return x


_elementwise("mod", 2, partial(_remainder, "floor"))
_elementwise("rem", 2, partial(_remainder, "trunc"))
_elementwise("sign", 1, _sign)
_elementwise("isnan", 1, lambda x: x.ne(x), LOGICAL)
_elementwise("isinf", 1, lambda x: abs(x).eq(math.inf), LOGICAL)
_elementwise("isfinite", 1, lambda x: abs(x) < math.inf, LOGICAL)
_elementwise("real conj", 1, lambda x: x)
_elementwise("imag", 1, lambda x: x.code.real(0.0))


@_emits("atan2", 2)
def _atan2(compiler: Emitter, nout: int, y: Native, x: Native) -> Native:
    has_array = isinstance(y, Matrix) or isinstance(x, Matrix)
    if has_array and not _numpy_has_c_digits("arctan2", math.atan2, 2):
        raise UnsupportedError("atan2 of an array")
    return mapped(lambda a, b: a.apply("atan2", b), _doubles(y), _doubles(x))


@_emits("double", 1)
def _double(compiler: Emitter, nout: int, x: Native) -> Native:
    return x if isinstance(x, Matrix) and x.element == REAL else mapped(lambda v: v, numeric(x))


@_emits("char", 1)
def _char(compiler: Emitter, nout: int, x: Native) -> Native:
    if isinstance(x, Matrix):
        compiler.code.guard(x.count > 0)
        return x if x.element == CHAR else mapped(_to_char, _doubles(x), element=CHAR)
    compiler.code.guard(as_scalar(x).tag.ne(LOGICAL))
    result = Scalar(_to_char(x.real), (x.tag > CHAR).choose(x.tag, CHAR))
    result.is_char = True
    return result


def _by_table(name: str, compiler: Emitter, nout: int, x: Native) -> Native:
    """A function of ASCII characters, as the table of what the library gives for each."""
    answers = to_ndarray(compiler.plan.tier.interp.call(name, "".join(map(chr, range(128)))))
    element, code = CHAR if answers.dtype.kind == "S" else LOGICAL, compiler.code
    symbol = compiler.plan.module.constant_bytes(answers.tobytes())
    address = code.emit(Int, f"ptrtoint ptr {symbol} to i64")
    table = Matrix.in_memory(element, code.integer(1), code.integer(128), address)

    def look_up(character: Real) -> Any:
        code.guard(character < 128.0)
        answer = table.get(character.truncated())
        return answer if element == CHAR else answer.ne(0.0)

    code.guard(_of_class(as_matrix(x, CHAR), CHAR).count > 0)
    return mapped(look_up, x, element=element)


for _name in ("upper", "lower", "isspace", "isletter", "isalpha", "isdigit", "isupper", "islower"):
    _emits(_name, 1)(partial(_by_table, _name))


@_emits("inv", 1)
def _inv(compiler: Emitter, nout: int, x: Native) -> Matrix | None:
    if nout > 1 or x.kind not in (SCALAR, MatrixKind(REAL)):
        return None
    matrix, zero = in_memory(as_matrix(_doubles(x))), compiler.code.integer(0)
    reciprocal = allocate(REAL, zero + 1, zero + 1)
    is_done = compiler.code.cell(False)
    with compiler.code.when(matrix.count.eq(1)):
        reciprocal.put(zero, compiler.code.real(1.0) / matrix.get(zero))
        is_done.set((abs(matrix.get(zero)) > 0.0) & (abs(matrix.get(zero)) < math.inf))
    invert = partial(compiler.plan.tier.interp.call, "inv")
    return compiler.either(
        is_done.get(),
        reciprocal,
        lambda: compiler.ask(invert, [matrix], [MatrixKind(REAL)], is_rare=True)[0],
    )


@_emits("norm", 2)
def _norm(compiler: Emitter, nout: int, x: Native, p: Native) -> Any:
    power = p.real.known if isinstance(p, Scalar) and p.tag.known == REAL else None
    if power not in (2, math.inf) or compiler.tally.is_wary:
        return None
    sizes = x if power == 2 else mapped(abs, _doubles(x))
    return _reduction("norm" if power == 2 else "max", compiler, nout, sizes)[:1]


@_emits("logical", 1)
def _logical(compiler: Emitter, nout: int, x: Native) -> Native:
    return mapped(as_flag, _doubles(x), element=LOGICAL)


@_emits("xor", 2)
def _xor(compiler: Emitter, nout: int, x: Native, y: Native) -> Native:
    return arithmetic.binary("!=", arithmetic.unary("!", x), arithmetic.unary("!", y))


for _name, _op in {"and": "&", "or": "|", "power": ".^", "times": ".*"}.items():
    _emits(_name, 2)(lambda compiler, nout, x, y, op=_op: arithmetic.binary(op, x, y))
for _name, _op in {"not": "!", "transpose": ".'"}.items():
    _emits(_name, 1)(lambda compiler, nout, x, op=_op: arithmetic.unary(op, x))


def _shape(compiler: Emitter, value: Native) -> tuple[Int, Int]:
    if isinstance(value, Packed):
        compiler.code.guard(value.sizes[2].eq(1))
        return value.sizes[0], value.sizes[1]
    if isinstance(value, Matrix | Table):
        settled(value)  # its elements may yet be an error
        return value.rows, value.columns
    return compiler.code.integer(1), compiler.code.integer(1)


def _measuring(names: str, measure: Callable[[Int, Int], Any]) -> None:
    def emit(compiler: Emitter, nout: int, x: Native) -> Scalar:
        result = measure(*_shape(compiler, x))
        return Scalar.of_flag(result) if isinstance(result, Flag) else Scalar(result.real())

    _emits(names, 1)(emit)


_measuring("numel", lambda rows, columns: rows * columns)
_measuring("length", lambda rows, columns: (rows * columns).eq(0).choose(0, rows.max(columns)))
_measuring("rows", lambda rows, columns: rows)
_measuring("columns", lambda rows, columns: columns)
_measuring("isempty", lambda rows, columns: (rows * columns).eq(0))
_measuring("isscalar", lambda rows, columns: (rows * columns).eq(1))


@_emits("size", 1, 2)
def _size(compiler: Emitter, nout: int, x: Native, dim: Native = None) -> Any:
    if isinstance(x, Packed) and isinstance(dim, Scalar) and dim.real.known in (1, 2, 3):
        return Scalar(x.sizes[int(dim.real.known) - 1].real())
    sides = [Scalar(side.real()) for side in _shape(compiler, x)]
    if dim is None:
        return sides if nout > 1 else arithmetic.joined(sides, REAL, stacked=False)
    number = as_real(dim)
    compiler.code.guard(number.eq(1.0) | number.eq(2.0))
    return Scalar(number.eq(1.0).choose(sides[0].real, sides[1].real))


def _class_test(names: str, tags: tuple[int, ...]) -> None:
    def emit(compiler: Emitter, nout: int, x: Native) -> Scalar:
        x, found = settled(x), compiler.code.flag(False)
        if isinstance(x, Packed):
            raise UnsupportedError("the class of this array")
        for tag in () if isinstance(x, Bundle | Table) else tags:
            found |= (
                x.has_element_type(tag)
                if isinstance(x, Scalar)
                else compiler.code.flag(x.element == tag)
            )
        return Scalar.of_flag(found)

    _emits(names, 1)(emit)


_class_test("isnumeric isfloat", (REAL,))
_class_test("ischar", (CHAR,))
_class_test("islogical", (LOGICAL,))
_class_test("isreal", (REAL, CHAR, LOGICAL))


@_emits("isequal", 2)
def _isequal(compiler: Emitter, nout: int, x: Native, y: Native) -> Scalar:
    return Scalar.of_flag(arithmetic.same_contents(numeric(x), numeric(y)))


@_emits("strcmp", 2)
def _strcmp(compiler: Emitter, nout: int, x: Native, y: Native) -> Scalar:
    one, other = (_of_class(as_matrix(value, CHAR), CHAR) for value in (x, y))
    compiler.code.guard(one.rows.eq(1) & other.rows.eq(1))
    return Scalar.of_flag(arithmetic.same_contents(one, other))


def _requested_shape(sizes: tuple[Native, ...]) -> tuple[Int, Int]:
    if len(sizes) == 1 and isinstance(sizes[0], Matrix):
        pair = in_memory(_of_class(sizes[0], REAL))
        code = pair.rows.code
        code.guard(pair.rows.eq(1) & pair.columns.eq(2))
        sizes = tuple(Scalar(pair.get(code.integer(k))) for k in range(2))
    rows, columns = (as_real(size).integer().max(0) for size in (sizes[0], sizes[-1]))
    return rows, columns


def _filled(number: float, element: int, compiler: Emitter, nout: int, *sizes: Native) -> Any:
    if not sizes:
        return Scalar(compiler.code.real(number), element)
    return Matrix(element, *_requested_shape(sizes), lambda i, j: compiler.code.real(number))


_emits("zeros", 0, 1, 2)(partial(_filled, 0.0, REAL))
_emits("ones", 0, 1, 2)(partial(_filled, 1.0, REAL))
_emits("false", 1, 2)(partial(_filled, 0.0, LOGICAL))
_emits("true", 1, 2)(partial(_filled, 1.0, LOGICAL))


@_emits("eye", 1, 2)
def _eye(compiler: Emitter, nout: int, *sizes: Native) -> Matrix:
    return Matrix(REAL, *_requested_shape(sizes), lambda i, j: i.eq(j).real()).with_form(DIAGONAL)


@_emits("fliplr", 1)
def _fliplr(compiler: Emitter, nout: int, x: Native) -> Matrix:
    x = as_matrix(x)
    return Matrix(x.element, x.rows, x.columns, lambda i, j: x.at(i, x.columns - j - 1)).with_tag(
        x.tag
    )


@_emits("flipud", 1)
def _flipud(compiler: Emitter, nout: int, x: Native) -> Matrix:
    x = as_matrix(x)
    return Matrix(x.element, x.rows, x.columns, lambda i, j: x.at(x.rows - i - 1, j)).with_tag(
        x.tag
    )


@_emits("cross", 2)
def _cross(compiler: Emitter, nout: int, left: Native, right: Native) -> Matrix:
    x, y = (in_memory(_of_class(as_matrix(value), REAL)) for value in (left, right))
    code = compiler.code
    code.guard(x.count.eq(3) & x.rows.eq(y.rows) & x.columns.eq(y.columns))
    result = allocate(REAL, x.rows, x.columns)
    for k in range(3):
        a, b = code.integer((k + 1) % 3), code.integer((k + 2) % 3)
        result.put(code.integer(k), x.get(a) * y.get(b) - x.get(b) * y.get(a))
    return result


@_emits("dot", 2)
def _dot(compiler: Emitter, nout: int, left: Native, right: Native) -> Scalar | None:
    if compiler.tally.is_wary or not blas.addresses():
        return None
    x, y = (in_memory(_of_class(as_matrix(value), REAL)) for value in (left, right))
    compiler.code.guard(x.is_vector & y.is_vector & x.count.eq(y.count) & (x.count > 1))
    return Scalar(blas.vector_product(x, y))


@_emits("linspace", 3)
def _linspace(compiler: Emitter, nout: int, *args: Native) -> Matrix:
    """The library's rule: each half is measured from its own end."""
    code, (first, last, number) = compiler.code, map(as_real, args)
    count = number.integer()
    step = (last - first) / (number - 1.0)
    code.guard((count > 1) & (abs(step) < float("inf")) & step.ne(0.0))
    middle = first.eq(-last).choose(0.0, (first + last) / 2.0)

    def at(row: Int, column: Int) -> Real:
        back = count - 1 - column
        point = (column < back).choose(first + column.real() * step, last - back.real() * step)
        inner = column.eq(back).choose(middle, point)
        return column.eq(0).choose(first, back.eq(0).choose(last, inner))

    return Matrix(REAL, code.integer(1), count, at)


@_emits("find", 1, 2)
def _find(compiler: Emitter, nout: int, x: Native, most: Native = None) -> Matrix | None:
    if nout > 1:
        return None
    if most is None:
        return true_positions(as_matrix(x))[0]
    compiler.code.guard((limit := as_real(most).integer()) > 0)
    return true_positions(as_matrix(x), limit)[0]


@_emits("deal", *range(2, 7))
def _deal(compiler: Emitter, nout: int, *values: Native) -> list[Native]:
    if nout != len(values):
        raise UnsupportedError("this form of 'deal'")
    return list(values)


def _reduction(name: str, compiler: Emitter, nout: int, x: Native, dim: Native = None) -> Any:
    if name not in ("sum", "any", "all"):
        x = _doubles(x)
    matrix = broadcastable(x)
    if matrix.form == DIAGONAL:
        raise UnsupportedError("a function of a diagonal matrix")
    if name == "norm" and compiler.tally.is_wary:
        return None
    if dim is None and (isinstance(x, Scalar) or not compiler.tally.is_wary):
        return reductions.of_vector(name, matrix)
    return reductions.of_matrix(name, matrix, dim)


def _extreme(name: str, compiler: Emitter, nout: int, x: Native, *rest: Native) -> Any:
    if len(rest) == 1:
        sign = 1 if name == "max" else -1
        operands = map(_doubles, (x, *rest))
        return mapped(lambda a, b: reductions.is_better(sign, b, a).choose(b, a), *operands)
    if rest:
        compiler.code.guard(broadcastable(rest[0]).count.eq(0))
    return _reduction(name, compiler, nout, x, *rest[1:])


for _name in ("sum", "sumsq", "prod", "mean", "any", "all"):
    _emits(_name, 1, 2)(partial(_reduction, _name))
for _name in ("max", "min"):
    _emits(_name, 1, 2, 3)(partial(_extreme, _name))
_emits("norm", 1)(partial(_reduction, "norm"))


def _random(stream: int, compiler: Emitter, nout: int, *sizes: Native) -> Native:
    """The next numbers that Python drew ahead. When those run out, tier 1 draws more."""
    code = compiler.code
    compiler.tally.streams.add(stream)
    is_one = all(isinstance(size, Scalar) and size.real.known == 1 for size in sizes)
    one = code.integer(1)
    rows, columns = (one, one) if is_one else _requested_shape(sizes)
    code.guard(rows.below(2**20) & columns.below(2**20))
    cursor = code.env.word(stream + 1).load().pointer()
    start = cursor.load()
    code.guard(start + rows * columns <= cursor.word(1).load())
    cursor.store(start + rows * columns)
    numbers = Matrix.in_memory(REAL, rows, columns, code.env.word(stream).load() + start * 8)
    return Scalar(numbers.get(code.integer(0))) if is_one else numbers


_emits("rand", 0, 1, 2)(partial(_random, frame_layout.UNIFORM))
_emits("randn", 0, 1, 2)(partial(_random, frame_layout.NORMAL))


@_emits("randi", 1, 2, 3)
def _randi(compiler: Emitter, nout: int, bounds: Native, *sizes: Native) -> Native:
    """The library's rule: equal slots of the uniform steps, with spare draws unless they fit."""
    code, one = compiler.code, compiler.code.real(1.0)
    if isinstance(bounds, Matrix):
        pair = in_memory(_of_class(bounds, REAL))
        code.guard(pair.count.eq(2))
        low, high = (pair.get(code.integer(k)).integer() for k in range(2))
    else:
        low, high = one.integer(), as_real(bounds).integer()
    span = high - low + 1
    code.guard((span > 0) & (span <= 2**32) & (low + 2**32).below(2**33))
    slot = code.emit(Int, f"udiv i64 {2**53}, {span.text}")
    is_one = all(isinstance(size, Scalar) and size.real.known == 1 for size in sizes)
    rows, columns = (one.integer(),) * 2 if is_one else _requested_shape(sizes)
    code.guard(rows.below(2**10) & columns.below(2**10) & (rows * columns > 0))
    count, share = (rows * columns).real(), (slot * span).real() / 2.0**53
    spare = (count * (one - share) / share).apply("sqrt") * 10.0
    batch = Scalar((count / share + spare).apply("ceil"))
    draws = _random(frame_layout.UNIFORM, compiler, 1, Scalar(one), batch)

    def at(row: Int, column: Int) -> Real:
        number = (draws.get(row + column * rows) * 2.0**53 / slot.real()).apply("floor")
        code.guard(number < span.real())
        return number + low.real()

    numbers = Matrix(REAL, rows, columns, at)
    return as_scalar(numbers) if is_one else in_memory(numbers)
