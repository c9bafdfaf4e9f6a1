"""Complex scalars in machine code. One whose imaginary part is zero stands for a real number."""

import math

from pyoctave.jit.ir_values import Complex, Native, Scalar, as_scalar
from pyoctave.jit.llvm_builder import Real
from pyoctave.jit.types import UnsupportedError

_LARGEST_POWER = 64


def _parts(value: Native) -> Complex:
    if isinstance(value, Complex):
        return value
    real = as_scalar(value).real
    return Complex(real, real.code.real(0.0))


def _finite(real: Real, imaginary: Real) -> Complex:
    """Infinities and NaN have rules of their own, which tier 1 knows."""
    real.code.guard((abs(real) < math.inf) & (abs(imaginary) < math.inf))
    return Complex(real, imaginary)


def _product(x: Complex, y: Complex) -> Complex:
    return Complex(
        x.real * y.real - x.imaginary * y.imaginary, x.real * y.imaginary + x.imaginary * y.real
    )


def _quotient(x: Complex, y: Complex) -> Complex:
    """Smith's method, as Python has it."""
    is_flat = abs(y.real) >= abs(y.imaginary)
    large, small = is_flat.choose(y.real, y.imaginary), is_flat.choose(y.imaginary, y.real)
    ratio = small / large
    size = large + small * ratio
    a, b, a_scaled, b_scaled = x.real, x.imaginary, x.real * ratio, x.imaginary * ratio
    real = is_flat.choose(a + b_scaled, a_scaled + b) / size
    by_real = y.imaginary.eq(0.0)
    real.code.guard(by_real | real.ne(0.0))  # the sign of a zero depends on Python's version
    imaginary = is_flat.choose(b - a_scaled, b_scaled - a) / size
    return _finite(by_real.choose(a / y.real, real), imaginary)


def _power(base: Complex, exponent: Complex) -> Complex:
    """Repeated squaring, as in `values.elementwise.complex_integer_power`."""
    power = exponent.real.known
    if exponent.imaginary.known != 0 or power not in range(1, _LARGEST_POWER):
        raise UnsupportedError("this power of a complex number")
    result, square, remaining = None, base, int(power)
    while remaining:
        if remaining & 1:
            result = square if result is None else _product(result, square)
        if remaining := remaining >> 1:
            square = _product(square, square)
    assert result is not None
    real = base.real.code.cell(result.real)
    with base.real.code.when(base.imaginary.eq(0.0)):
        real.set(base.real.apply("pow", exponent.real))
    return _finite(real.get(), result.imaginary)


def binary(op: str, left: Native, right: Native) -> Native:
    x, y = _parts(left), _parts(right)
    if op == "+":
        return _finite(x.real + y.real, x.imaginary + y.imaginary)
    if op == "-":
        return _finite(x.real - y.real, x.imaginary - y.imaginary)
    if op in ("*", ".*"):
        full, has_real = _product(x, y), x.imaginary.eq(0.0) | y.imaginary.eq(0.0)
        return _finite(has_real.choose(x.real * y.real, full.real), full.imaginary)
    if op in ("/", "./"):
        return _quotient(x, y)
    if op in ("^", ".^"):
        return _power(x, y)
    if op in ("==", "!="):
        same = x.real.eq(y.real) & x.imaginary.eq(y.imaginary)
        return Scalar.of_flag(same if op == "==" else ~same)
    raise UnsupportedError(f"'{op}' of complex numbers")


def _exponential(z: Complex) -> Complex:
    z.real.code.guard((abs(z.real) < 700.0) & (abs(z.imaginary) < math.inf))
    size = z.real.apply("exp")
    return Complex(size * z.imaginary.apply("cos"), size * z.imaginary.apply("sin"))


OPERATORS = ("+", "-", "*", ".*", "/", "./", "^", ".^", "==", "!=")
FUNCTIONS = {
    "abs": lambda z: Scalar(z.real.apply("hypot", z.imaginary)),
    "exp": _exponential,
    "real": lambda z: Scalar(z.real),
    "imag": lambda z: Scalar(z.imaginary + 0.0),
    "conj": lambda z: Complex(z.real, -z.imaginary),
    "-": lambda z: Complex(-z.real, -z.imaginary),
}
