"""Checks that a function can make on its arguments."""

from collections.abc import Callable, Sequence

lazy import numpy as np

from pyoctave.runtime.arguments import ensure_axis
from pyoctave.runtime.builtin import builtin, declare, make_usage_error
from pyoctave.values import operators
from pyoctave.values.conversion import (
    INTEGER_CLASSES,
    count_elements,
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
    is_cellstr,
    is_char,
    is_complex,
    is_numeric,
    is_numeric_or_logical,
    is_real_scalar,
    is_string,
    is_vector,
)
from pyoctave.values.types import Cell, NDArray, Value
from pyoctave_stdlib.language.calls import get_argument_name
lazy from pyoctave.runtime.interpreter import Interpreter

Operator = Callable[[Value, Value], Value]
_BAD_ARGUMENT, _BAD_TYPE = "Octave:invalid-input-arg", "Octave:invalid-type"


def _make_validation_error(interp: Interpreter, requirement: str) -> OctaveError:
    return OctaveError(f"{get_argument_name(interp, 0, 0) or 'input'} must {requirement}")


def _format_fixed(number: float) -> str:
    return f"{number:f}".replace("inf", "Inf").replace("nan", "NaN")


def _make_help_text(name: str, parameters: str, rule: str, example: str) -> str:
    meaning = f"Stop with an error, which names the variable, unless `x` is {rule}."
    return f"{name} ({parameters})\n\n{meaning}\n\nExample: {name} ({example})"


def _check_values(interp: Interpreter, x: Value, matches: Value, rule: str) -> None:
    is_invalid = ~to_ndarray(matches).astype(bool)
    if is_invalid.any():
        expanded = ensure_axis(to_numeric_array(x), is_invalid.ndim - 1)
        values = np.broadcast_to(expanded, is_invalid.shape).ravel("F")[is_invalid.ravel("F")]
        text = interp.call(
            "mat2str", from_ndarray(values if is_invalid.shape[0] == 1 else values[:, None])
        )
        found = f"found {len(values)} elements that were not: values {text}"
        raise _make_validation_error(interp, f"be {rule}; {found}")


def _declare_sign(suffix: str, rule: str, compare: Operator, example: str) -> None:
    def check(x: Value, *, interp: Interpreter) -> None:
        _check_values(interp, x, compare(x, 0.0), rule)

    declare(
        f"mustBe{suffix}", check, _make_help_text(f"mustBe{suffix}", "x", f"all {rule}", example)
    )


def _declare_bound(rule: str, compare: Operator, example: str) -> None:
    def check(x: Value, c: Value, *, interp: Interpreter) -> None:
        matches = compare(x, c)
        bounds = " ".join(map(_format_fixed, to_double_array(c).real.ravel("F")[:10]))
        _check_values(interp, x, matches, f"{rule} {bounds}")

    name = "mustBe" + rule.removesuffix(" to").title().replace(" ", "")
    declare(name, check, _make_help_text(name, "x, c", f"all {rule} `c`", example))


def _declare_elements(
    suffix: str, rule: str, find_invalid: Callable[[NDArray], NDArray], description: str
) -> None:
    def check(x: Value, *, interp: Interpreter) -> None:
        if len(indices := np.flatnonzero(find_invalid(to_numeric_array(x)).ravel("F"))):
            text = interp.call("mat2str", from_ndarray(indices[:, None] + 1.0))
            raise _make_validation_error(
                interp, f"be {rule}; found {len(indices)} {description}: indexes {text}"
            )

    declare(
        f"mustBe{suffix}", check, _make_help_text(f"mustBe{suffix}", "x", f"all {rule}", "[1, 2]")
    )


def _declare_value_check(
    suffix: str, rule: str, requirement: Callable[[Value], str | bool]
) -> None:
    def check(x: Value, *, interp: Interpreter) -> None:
        if found := requirement(x):
            raise _make_validation_error(interp, str(found))

    declare(f"mustBe{suffix}", check, _make_help_text(f"mustBe{suffix}", "x", rule, "[1, 2]"))


def _describe_non_integer(x: Value) -> str | bool:
    if not is_numeric_or_logical(x):
        reason = f"it was non-numeric (found a {get_class_name(x)})"
    elif is_complex(x):
        reason = "it was complex"
    elif not np.isfinite(to_numeric_array(x)).all():
        reason = "there were non-finite values"
    elif (to_numeric_array(x) % 1).any():
        reason = "it had fractional values in some elements"
    else:
        return False
    return f"be integer-valued; but {reason}"


_declare_sign("Positive", "positive", operators.gt, "1")
_declare_sign("Negative", "negative", operators.lt, "-1")
_declare_sign("Nonnegative", "non-negative", operators.ge, "0")
_declare_sign("Nonpositive", "non-positive", operators.le, "0")
_declare_bound("greater than", operators.gt, "2, 1")
_declare_bound("greater than or equal to", operators.ge, "2, 2")
_declare_bound("less than", operators.lt, "1, 2")
_declare_bound("less than or equal to", operators.le, "2, 2")
_declare_elements("Finite", "finite", lambda x: ~np.isfinite(x), "non-finite elements")
_declare_elements("NonNan", "non-NaN", lambda x: np.isnan(x), "elements that were not")
_declare_elements("Nonzero", "nonzero", lambda x: x == 0, "elements that were zero")
_declare_value_check("Integer", "all whole numbers", _describe_non_integer)
_declare_value_check("Nonempty", "not empty", lambda x: not count_elements(x) and "not be empty")
_declare_value_check("Real", "real", lambda x: (not is_array(x) or is_complex(x)) and "be real")
_declare_value_check(
    "Numeric", "numeric", lambda x: not is_numeric(x) and f"be numeric; found a {get_class_name(x)}"
)
_declare_value_check(
    "NumericOrLogical",
    "numeric or logical",
    lambda x: (
        not is_numeric_or_logical(x) and f"be numeric or logical; found a {get_class_name(x)}"
    ),
)


@builtin("mustBeMember")
def must_be_member(x: Value, allowed: Value, *, interp: Interpreter) -> None:
    """mustBeMember (x, allowed)

    Stop with an error, which names the variable, unless all of `x` is among the allowed values.

    Example: mustBeMember ("red", {"red", "green"})
    """
    if count := int((~to_ndarray(interp.call("ismember", x, allowed))).sum()):
        found = f"found {count} elements that were not"
        raise _make_validation_error(interp, f"be one of the specified valid values; {found}")


def _is_monotonic(x: Value, compare: Operator) -> bool:
    data = to_numeric_array(x).ravel("F")
    return not np.isnan(data).any() and _is_all_true(
        compare(from_ndarray(data[1:]), from_ndarray(data[:-1]))
    )


def _is_all_true(value: Value) -> bool:
    return bool(to_ndarray(value).all())


def _is_diagonal(x: Value) -> bool:
    if not is_numeric_or_logical(x) or len(get_shape(x)) > 2:
        return False
    return bool(np.count_nonzero(to_ndarray(x)) == np.count_nonzero(to_ndarray(x).diagonal()))


_ATTRIBUTES: dict[str, Callable[[Value], object]] = {
    "2d": lambda x: len(get_shape(x)) == 2,
    "3d": lambda x: len(get_shape(x)) <= 3,
    "column": lambda x: get_shape(x)[1:] == (1,),
    "row": lambda x: get_shape(x)[:-1] == (1,),
    "scalar": lambda x: count_elements(x) == 1,
    "vector": is_vector,
    "square": lambda x: get_shape(x) == get_shape(x)[:1] * 2,
    "diag": _is_diagonal,
    "nonempty": count_elements,
    "nonsparse": lambda x: True,
    "binary": lambda x: np.isin(to_numeric_array(x), (0, 1)).all(),
    "even": lambda x: not is_complex(x) and (to_numeric_array(x) % 2 == 0).all(),
    "odd": lambda x: not is_complex(x) and (to_numeric_array(x) % 2 == 1).all(),
    "integer": lambda x: (np.round(to_double_array(x)) == to_double_array(x)).all(),
    "real": lambda x: is_array(x) and not is_complex(x),
    "finite": lambda x: np.isfinite(to_numeric_array(x)).all(),
    "nonnan": lambda x: not np.isnan(to_numeric_array(x)).any(),
    "nonnegative": lambda x: not to_ndarray(operators.lt(x, 0.0)).any(),
    "nonzero": lambda x: to_numeric_array(x).all(),
    "positive": lambda x: not to_ndarray(operators.le(x, 0.0)).any(),
    "decreasing": lambda x: _is_monotonic(x, operators.lt),
    "increasing": lambda x: _is_monotonic(x, operators.gt),
    "nondecreasing": lambda x: _is_monotonic(x, operators.ge),
    "nonincreasing": lambda x: _is_monotonic(x, operators.le),
}
_COUNTS: dict[str, tuple[str, str, Callable[[Value], int]]] = {
    "numel": ("numel", "elements", count_elements),
    "ncols": ("numcols", "columns", lambda x: get_shape(x)[1]),
    "nrows": ("numrows", "rows", lambda x: get_shape(x)[0]),
    "ndims": ("numdims", "dimensions", lambda x: len(get_shape(x))),
}
_BOUNDS = {
    ">": ("greater", "greater than", operators.gt),
    ">=": ("greater-equal", "greater than or equal to", operators.ge),
    "<": ("less", "less than", operators.lt),
    "<=": ("less-equal", "less than or equal to", operators.le),
}


def _check_valued_attribute(x: Value, attribute: str, expected: Value) -> tuple[str, str] | None:
    """Return the message suffix and identifier if `x` fails `attribute`, otherwise None."""
    first = to_double_array(expected).real.ravel("F")[:1].sum()
    if attribute in _COUNTS:
        identifier, unit, count = _COUNTS[attribute]
        is_valid = count(x) == first
        return None if is_valid else (f"have {first:g} {unit}", f"incorrect-{identifier}")
    if attribute in _BOUNDS:
        identifier, rule, compare = _BOUNDS[attribute]
        is_valid = _is_all_true(compare(x, expected))
        return None if is_valid else (f"be {rule} {_format_fixed(first)}", f"expected-{identifier}")
    sizes, shape = to_double_array(expected).real.ravel("F").tolist(), get_shape(x)
    if len(shape) == len(sizes) and all(b != b or a == b for a, b in zip(shape, sizes)):
        return None
    pattern = "x".join("N" if size != size else f"{size:g}" for size in sizes)
    return f"be of size {pattern} but was {format_dimensions(shape)}", "incorrect-size"


def _is_positive_integer(value: Value) -> bool:
    if not is_real_scalar(value):
        return False
    return to_double_array(value).item() >= 1 and to_double_array(value).item().is_integer()


def _format_subject(names: Sequence[Value]) -> str:
    """Return the message prefix `function: variable (argument #n)` for the given `names`."""
    if not names:
        return "input"
    if _is_positive_integer(names[0]):
        return f"input {to_double_array(names[0]).item():g}"
    if not is_string(names[0]):
        message = "validateattributes: 4th input argument must be ARG_IDX or FUNC_NAME"
        raise OctaveError(message, _BAD_ARGUMENT)
    if len(names) > 1 and not is_string(names[1]):
        raise OctaveError("validateattributes: VAR_NAME must be a string", _BAD_TYPE)
    if len(names) > 2 and not _is_positive_integer(names[2]):
        raise OctaveError("validateattributes: ARG_IDX must be a positive integer", _BAD_ARGUMENT)
    position = f" (argument #{to_double_array(names[2]).item():g})" if len(names) > 2 else ""
    variable_name = to_octave_string(names[1]) if len(names) > 1 else "input"
    return f"{to_octave_string(names[0])}: {variable_name}{position}"


def _check_class(interp: Interpreter, x: Value, classes: list[str], subject: str) -> None:
    if not classes or any(to_condition(interp.call("isa", x, name)) for name in classes):
        return
    floats, integers = ["double", "single"], list(INTEGER_CLASSES)
    groups = {"float": floats, "integer": integers, "numeric": floats + integers}
    listed = sorted({member for name in classes for member in groups.get(name, [name])})
    message = f"must be of class:\n\n  {' '.join(listed)}\n\nbut was of class {get_class_name(x)}"
    raise OctaveError(f"{subject} {message}", _BAD_TYPE)


@builtin
def validateattributes(
    x: Value, classes: Value, attributes: Value, *names: Value, interp: Interpreter
) -> None:
    """validateattributes (x, classes, attributes), validateattributes (..., function, variable, n)

    Stop with an error unless `x` has one of the classes and all the attributes, such as "positive",
    "vector" or `"<=", 10`. The last arguments go into the message.

    Example: validateattributes (3, {"numeric"}, {"scalar", "positive", "<=", 10})
    """
    if not is_cellstr(classes):
        raise OctaveError("validateattributes: CLASSES must be a cell array of strings", _BAD_TYPE)
    if not isinstance(attributes, Cell):
        raise OctaveError("validateattributes: ATTRIBUTES must be a cell array", _BAD_TYPE)
    subject = _format_subject(names)
    _check_class(interp, x, list(map(to_octave_string, classes.items())), subject)
    pending = iter(attributes.items())
    for item in pending:
        written = to_octave_string(item) if is_string(item) else ""
        attribute = written.lower()
        if attribute in _ATTRIBUTES:
            is_valid = _ATTRIBUTES[attribute](x)
            found = None if is_valid else (f"be {written}", f"expected-{attribute}")
        elif attribute in (*_COUNTS, *_BOUNDS, "size"):
            if (expected := next(pending, None)) is None:
                raise OctaveError(f"validateattributes: {written} needs a value", _BAD_ARGUMENT)
            found = _check_valued_attribute(x, attribute, expected)
        else:
            raise OctaveError(f"validateattributes: unknown ATTRIBUTE {written}", _BAD_ARGUMENT)
        if found:
            raise OctaveError(f"{subject} must {found[0]}", f"Octave:{found[1]}")


def _format_string_subject(text: str, names: Sequence[Value]) -> str:
    words = [name for name in names if is_char(name)]
    if len(words) > 2:
        raise OctaveError("validatestring: invalid number of character inputs (> 3)")
    for word, role in zip(words, ("FUNCNAME", "VARNAME")):
        if not is_string(word):
            raise OctaveError(f"validatestring: {role} must be a single character string")
    function, variable = [*map(to_octave_string, words), "", ""][:2]
    details = [f"variable {variable}"] if variable else []
    if names and is_numeric(names[-1]):
        if not _is_positive_integer(names[-1]):
            raise OctaveError("validatestring: POSITION must be >= 1")
        details.append(f"argument #{to_double_array(names[-1]).item():g}")
    return f"{function or 'validatestring'}: '{text}'" + f" ({', '.join(details)})" * bool(details)


@builtin
def validatestring(text: Value, choices: Value, *names: Value) -> str:
    """choice = validatestring (text, choices), validatestring (..., function, variable, n)

    The choice that `text` abbreviates, whatever its case; an error if there is none, or several.

    Example: validatestring ("gr", {"red", "green"})
    """
    if len(names) > 3:
        raise make_usage_error("validatestring")
    if not is_string(text) or not count_elements(text):
        raise OctaveError("validatestring: STR must be a single character string")
    if not is_cellstr(choices):
        raise OctaveError("validatestring: STRARRAY must be a cellstr")
    subject, options = (
        _format_string_subject(to_octave_string(text), names),
        list(map(to_octave_string, choices.items())),
    )
    matches = [
        option for option in options if option.lower().startswith(to_octave_string(text).lower())
    ]
    shortest = min(matches, key=len, default="")
    if matches and all(option.lower().startswith(shortest.lower()) for option in matches):
        return shortest
    requirement = "matches multiple possible values:" if matches else "does not match any of"
    listed = ", ".join(f"'{option}'" for option in matches or options)
    raise OctaveError(f"{subject} {requirement}\n{listed}".rstrip("\n"))
