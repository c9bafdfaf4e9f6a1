"""`assert` and `fail`."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

lazy import numpy as np

from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values import operators
from pyoctave.values.conversion import (
    count_elements,
    decode_octave_string,
    from_ndarray,
    get_class_name,
    get_shape,
    to_condition,
    to_double_array,
    to_ndarray,
    to_numeric_array,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError, format_dimensions
from pyoctave.values.predicates import (
    is_array,
    is_char,
    is_complex,
    is_numeric,
    is_numeric_or_logical,
    is_string,
    is_struct,
)
from pyoctave.values.types import (
    Cell,
    FunctionHandle,
    NDArray,
    ObjectValue,
    Shape,
    Value,
    is_vector_shape,
)
from pyoctave_stdlib.language.errors import error
lazy from pyoctave.runtime.interpreter import Interpreter

_MAX_MISMATCH_COUNT = 1000
_NESTED_CALL = "cond {i},expected {i},tol"


class Mismatch(NamedTuple):
    reason: str
    location: str = "."
    observed: str = "O"
    expected: str = "E"

    def format_row(self) -> str:
        cells = [" " * max(0, 6 - (len(text) + 1) // 2) + text for text in self[1:]]
        ends = [" " * max(0, 6 - len(text) // 2) for text in self[1:]]
        return " ".join(cell + end for cell, end in zip(cells, ends)) + f"   {self.reason}"


def _format_report(call: str, mismatches: Sequence[Mismatch]) -> str:
    heading = f"ASSERT errors for:  assert ({call})\n\n"
    heading += "  Location  |  Observed  |  Expected  |  Reason\n"
    return heading + "\n".join(mismatch.format_row() for mismatch in mismatches)


class Comparison:
    """`tolerance` is None when classes must agree too."""

    def __init__(self, interp: Interpreter, tolerance: Value | None) -> None:
        self.interp, self.tolerance = interp, tolerance
        self.nested_reports: list[str] = []

    def find_mismatches(self, observed: Value, expected: Value) -> Iterator[Mismatch]:
        if is_char(expected):
            yield from self._compare_strings(observed, expected)
        elif isinstance(expected, FunctionHandle):
            if not isinstance(observed, FunctionHandle):
                yield Mismatch(
                    f"Expected function handle, but observed {get_class_name(observed)}", "@"
                )
            elif not to_condition(operators.eq(observed, expected)):
                yield Mismatch("Function handles don't match", "@")
        elif isinstance(expected, Cell) and not isinstance(observed, Cell):
            yield Mismatch(f"Expected cell, but observed {get_class_name(observed)}")
        elif is_struct(expected) and not is_struct(observed):
            yield Mismatch(f"Expected struct, but observed {get_class_name(observed)}")
        elif get_shape(observed) != get_shape(expected):
            subject = "Structure sizes" if is_struct(expected) else "Dimensions"
            sizes = (
                f"O({format_dimensions(get_shape(observed))})",
                f"E({format_dimensions(get_shape(expected))})",
            )
            yield Mismatch(f"{subject} don't match", ".", *sizes)
        elif isinstance(expected, Cell) and isinstance(observed, Cell):
            self._compare_nested(observed.items(), expected.items())
        elif is_struct(expected) and is_struct(observed):
            if {*observed.keys} != {*expected.keys}:
                yield Mismatch("Structure fieldname mismatch")
                return
            for key in observed.keys:
                self._compare_nested(
                    *([s.fields[key] for s in x.items()] for x in (observed, expected))
                )
        else:
            yield from self._compare_arrays(observed, expected)

    def _compare_nested(self, observed: list[Value], expected: list[Value]) -> None:
        if self.tolerance is None:  # inside a container, numbers may differ in class
            self.tolerance = 0.0
        for pair in zip(observed, expected):
            if found := list(self.find_mismatches(*pair)):
                self.nested_reports.append(_format_report(_NESTED_CALL, found))

    def _compare_strings(self, observed: Value, expected: Value) -> Iterator[Mismatch]:
        expected_text = f"'{to_octave_string(expected)}'"
        if is_numeric(observed):
            reason = "Expected string, but observed number"
            yield Mismatch(reason, ".", self._format_number(observed), expected_text)
        elif not is_char(observed):
            yield Mismatch(
                f"Expected string, but observed {get_class_name(observed)}", ".", "O", expected_text
            )
        elif to_octave_string(observed) != to_octave_string(expected) or get_shape(
            observed
        ) != get_shape(expected):
            yield Mismatch(
                "Strings don't match", "[]", f"'{to_octave_string(observed)}'", expected_text
            )

    def _format_number(self, value: Value) -> str:
        return to_octave_string(self.interp.call("num2str", value)).strip()

    def _compare_arrays(self, observed: Value, expected: Value) -> Iterator[Mismatch]:
        classes = get_class_name(observed), get_class_name(expected)
        comparable = is_array(observed) and is_array(expected)
        if classes[0] != classes[1] and (self.tolerance is None or not comparable):
            yield Mismatch(f"Class {classes[0]} != {classes[1]}", "()")
        elif isinstance(expected, ObjectValue):
            if not to_condition(self.interp.call("isequal", observed, expected)):
                yield Mismatch("Objects don't match", "()")
        elif self.tolerance is None and is_complex(observed) != is_complex(expected):
            yield Mismatch("complex != real" if is_complex(observed) else "real != complex", "()")
        elif not _are_identical(observed, expected):
            shape = get_shape(expected)
            observed_data, expected_data = (
                to_numeric_array(observed).ravel("F"),
                to_numeric_array(expected).ravel("F"),
            )
            for index, reason in self._find_differences(observed_data, expected_data):
                texts = (
                    self._format_number(from_ndarray(data[index], False))
                    for data in (observed_data, expected_data)
                )
                yield Mismatch(reason, _format_index(index, shape), *texts)

    def _find_differences(self, actual: NDArray, expected: NDArray) -> Iterator[tuple[int, str]]:
        def positions(mask: NDArray) -> list[int]:
            return np.flatnonzero(mask)[:_MAX_MISMATCH_COUNT].tolist()

        missing = [_apply(partial(self.interp.call, "isna"), data) for data in (actual, expected)]
        for name, mask in (
            ("NA", missing[0] != missing[1]),
            ("NaN", _find_special_mismatches(actual, expected, np.isnan)),
            ("Inf", _find_special_mismatches(actual, expected, np.isinf)),
        ):
            yield from ((index, f"'{name}' mismatch") for index in positions(mask))

        actual, expected = _mask_nonfinite(actual, expected)
        tolerance = to_double_array(0.0 if self.tolerance is None else self.tolerance).real.ravel(
            "F"
        )
        if actual.size == 1 and tolerance.size:
            tolerance = tolerance.min(keepdims=True)
        if tolerance.size not in (1, actual.size):
            raise OctaveError("assert: TOL must be a scalar or have the size of EXPECTED")
        tolerance = np.broadcast_to(tolerance, actual.shape)
        # Octave's own arithmetic, since a difference is rounded to the narrower class.
        difference, limit = _apply(operators.minus, actual, expected), np.abs(tolerance)
        distance, ratio = (
            np.abs(difference),
            np.abs(_apply(operators.rdivide, difference, expected)),
        )
        relative = (tolerance < 0) & (expected != 0)
        exact = (tolerance == 0) & _apply(operators.ne, actual, expected)
        for kind, errors, mask in (
            ("Abs", distance, exact | (~relative & (tolerance != 0) & (distance > limit))),
            ("Rel", ratio, relative & (ratio > limit)),
        ):
            for index in positions(mask):
                found, allowed = float(errors[index]), float(limit[index])
                excess = f"exceeds tol {allowed:.5g} by {found - allowed:.1g}"
                yield index, f"{kind} err {found:.5g} {excess}"


def _are_identical(observed: Value, expected: Value) -> bool:
    """Fast path: return True if the dtypes and all elements are equal."""
    if type(observed) is type(expected) is float:
        return observed == expected
    observed_data, expected_data = to_ndarray(observed), to_ndarray(expected)
    return observed_data.dtype == expected_data.dtype and bool(
        (observed_data == expected_data).all()
    )


def _find_special_mismatches(actual: NDArray, expected: NDArray, is_special: np.ufunc) -> NDArray:
    """Return the mask of elements with a part that `is_special` on one side only."""
    differ = np.zeros(actual.shape, bool)
    for left, right in ((actual.real, expected.real), (actual.imag, expected.imag)):
        same = (left == right) | (np.isnan(left) & np.isnan(right))
        differ |= (is_special(left) | is_special(right)) & ~same
    return differ


def _mask_nonfinite(actual: NDArray, expected: NDArray) -> tuple[NDArray, NDArray]:
    """Return both arrays, with zero for each part that is not finite in one of them."""
    if "c" not in (actual.dtype.kind, expected.dtype.kind):
        finite = np.isfinite(actual) & np.isfinite(expected)
        return np.where(finite, actual, 0), np.where(finite, expected, 0)
    reals, imaginaries = (
        _mask_nonfinite(actual.real, expected.real),
        _mask_nonfinite(actual.imag, expected.imag),
    )
    actual_imaginary: NDArray = 1j * imaginaries[0]
    expected_imaginary: NDArray = 1j * imaginaries[1]
    return reals[0] + actual_imaginary, reals[1] + expected_imaginary


def _apply(operation: Callable[..., Value], *vectors: NDArray) -> NDArray:
    return to_ndarray(operation(*map(from_ndarray, vectors))).ravel()


def _format_index(index: int, shape: Shape) -> str:
    if shape == (1, 1):
        return "()"
    if is_vector_shape(shape):
        return f"({index + 1})"
    return f"({','.join(str(i + 1) for i in np.unravel_index(index, shape, order='F'))})"


def _is_true(condition: Value) -> bool:
    if type(condition) is bool:
        return condition
    if not is_numeric_or_logical(condition):
        return False
    return count_elements(condition) > 0 and bool(to_ndarray(condition).all())


def _get_call_text(interp: Interpreter) -> str:
    return ",".join(interp.get_argument_texts())


@builtin
def assert_(observed: Value, *rest: Value, interp: Interpreter) -> None:
    """assert (cond), assert (cond, template, ...), assert (observed, expected, tol)

    Stop with an error unless `cond` is all true, or `observed` equals `expected`. A positive `tol`
    is an absolute tolerance and a negative one is relative; with none, the classes must match too.

    Example: assert (sqrt (2) ^ 2, 2, 1e-12)
    """
    if not rest or (is_char(rest[0]) and get_class_name(observed) == "logical"):
        if _is_true(observed):
            return
        if rest:
            error(*rest, interp=interp)
            return
        raise OctaveError(f"assert ({_get_call_text(interp)}) failed")
    if len(rest) > 2:
        raise make_usage_error("assert")
    comparison = Comparison(interp, rest[1] if len(rest) == 2 else None)
    if found := list(comparison.find_mismatches(observed, rest[0])):
        raise OctaveError(_format_report(_get_call_text(interp), found))
    if comparison.nested_reports:
        raise OctaveError("\n\n".join(comparison.nested_reports))


@builtin
def fail(
    code: Value,
    pattern: Value = "",
    warning_pattern: Value | None = None,
    *,
    interp: Interpreter,
    nout: int,
) -> bool | None:
    """fail (code), fail (code, pattern), fail (code, "warning"), fail (code, "warning", pattern)

    Check that running `code` gives an error, or a warning, whose message matches a regular
    expression.

    Example: fail ("[1, 2] * [3, 4]", "nonconformant")
    """
    kind = "warning" if is_string(pattern) and to_octave_string(pattern) == "warning" else "error"
    if kind == "warning":
        pattern = "" if warning_pattern is None else warning_pattern
    elif warning_pattern is not None:
        raise make_usage_error("fail")
    if not is_string(code) or not (is_string(pattern) or count_elements(pattern) == 0):
        raise OctaveError("fail: CODE and PATTERN must be strings")
    pattern = to_octave_string(pattern) if count_elements(pattern) else "."
    warnings, message = interp.warnings, None
    quiet = warnings.modes["quiet"]
    if kind == "warning":
        warnings.last_warning, warnings.modes["quiet"] = ("", ""), "on"
    try:
        interp.execute(decode_octave_string(to_octave_string(code)) + ";")
        if kind == "warning":
            message = warnings.last_warning[0] or None
    except Exception as exception:
        error = interp.record_error(exception)
        if error.is_interpreter_error:
            raise error from None
        message = error.message
        if kind == "warning":
            raise OctaveError(f"expected warning <{pattern}>\nbut got error <{message}>") from None
    finally:
        warnings.modes["quiet"] = quiet
    if message is None:
        raise OctaveError(f"expected {kind} <{pattern}> but got none")
    if not count_elements(interp.call("regexp", message, pattern, "once")):
        raise OctaveError(f"expected {kind} <{pattern}>\nbut got <{message}>")
    return True if nout else None
