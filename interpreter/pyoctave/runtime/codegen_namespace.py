"""The helpers that generated code calls, and the namespace that exposes them."""

from collections.abc import Callable, Sequence
from sys import getrefcount
from typing import Any, NoReturn

lazy import numpy as np

from pyoctave.compiler.compiled_module import get_helper_name
from pyoctave.runtime import loops
from pyoctave.runtime.builtin import make_missing_result_error
from pyoctave.values import assignment, concat, indexing, lvalues, operators, ranges, types
from pyoctave.values.conversion import (
    count_elements,
    encode_octave_string,
    from_ndarray,
    get_shape,
    to_condition,
    to_octave_string,
)
from pyoctave.values.dispatch import find_method
from pyoctave.values.errors import Location, OctaveError, warn
from pyoctave.values.predicates import is_array, is_char
from pyoctave.values.types import Cell, IndexOperation, Results, Struct, Value

_STACK_FIELDS = ("file", "name", "line", "column")


class OutputCount(int):
    """A number of outputs. `ignored` has the zero-based indices of those that are `~`."""

    ignored: tuple[int, ...]

    @classmethod
    def ignoring(cls, count: int, ignored: tuple[int, ...]) -> OutputCount:
        outputs = cls(count)
        outputs.ignored = ignored
        return outputs


def get_first_value(result: Any) -> Value:
    if type(result) is not tuple:
        return result
    if not result:
        raise OctaveError("invalid number of elements on RHS of assignment")
    return result[0]


def check_range_operand(value: Any) -> Value:
    if type(value) is tuple:
        raise OctaveError("incompatible types found in range expression")
    return value


def get_output(results: tuple[Value, ...], index: int) -> Value:
    if index >= len(results) or results[index] is None:
        raise OctaveError(f"element number {index + 1} undefined in return list")
    return results[index]


def store_list(
    results: tuple[Value, ...], start: int, count: int, steps: Sequence[IndexOperation], base: Value
) -> Value:
    """Assign `count` of `results`, from index `start`, to the target `steps` of `base`."""
    if count:
        values = [get_output(results, start + offset) for offset in range(count)]
        return lvalues.assign_list(base, steps, values, "")
    if base is None:
        raise OctaveError("invalid dimension inquiry of a non-existent value")
    return base


def store_only_list(
    results: tuple[Value, ...], start: int, count: int, steps: Sequence[IndexOperation], base: Value
) -> Value:
    """`[c{:}] = f ()` with no target elements requests no output, but stores one if `f` sets it."""
    (symbol, key), *inner_steps = steps
    if count or inner_steps or symbol != "{" or (base is None and types.COLON in key):
        return store_list(results, start, count, steps, base)
    if results and results[0] is not None:
        return Cell.of(results[:1])
    return Cell.from_shape((0, 0)) if base is None else base


def to_results(nout: int, result: Results) -> Results:
    """Return the result of an anonymous function that is called with `nout` other than 1."""
    if nout:
        return indexing.to_value_list(result)
    return (result[0] if result else None) if type(result) is tuple else result


def update_ans(result: Any, previous: Value | None) -> Value | None:
    """Return the value of `ans` after an expression statement that evaluated to `result`."""
    if type(result) is tuple:
        return result[-1] if result else previous
    return previous if result is None else result


def make_indexer(base: Value, name: str, nout: int) -> Callable[..., Results]:
    """Return a function that indexes `base`, for a call site whose `name` is a variable."""

    def index(*subscripts: Value) -> Results:
        if nout == 1 and len(subscripts) == 1:
            return indexing.index1(base, subscripts[0], name)
        if nout == 1 and len(subscripts) == 2:
            return indexing.index2(base, subscripts[0], subscripts[1], name)
        return indexing.index(base, subscripts, name, nout)

    return index


def can_short_circuit(left: Value, outcome: bool) -> bool:
    """Return True if `left`, an operand of `|` or `&` in a condition, determines `outcome`."""
    if type(left) is bool:
        return left is outcome
    return is_array(left) and count_elements(left) == 1 and to_condition(left) is outcome


def warn_short_circuit(outcome: bool, warned_offsets: set[int], source_offset: int) -> bool:
    """Return `outcome`. Warn once for each `source_offset`, where Octave warns every time."""
    if source_offset in warned_offsets:
        return outcome
    warned_offsets.add(source_offset)
    symbol = "|" if outcome else "&"
    message = f"Matlab-style short-circuit operation performed for operator {symbol}"
    warn(message, "Octave:possible-matlab-short-circuit-operator")
    return outcome


def matches_case(subject: Value, label: Value) -> bool:
    if type(subject) is type(label) is float:
        return subject == label
    if isinstance(subject, str) and isinstance(label, str):
        return subject == label
    if type(subject) is tuple or type(label) is tuple:
        return False
    if isinstance(label, Cell):
        return any(matches_case(subject, item) for item in label.items())
    if find_method(subject, "eq") or find_method(label, "eq"):
        return to_condition(operators.eq(subject, label))
    if get_shape(subject)[:2] != get_shape(label)[:2]:
        return False
    if is_char(subject) and is_char(label):
        return to_octave_string(subject) == to_octave_string(label)
    return count_elements(label) == 0 or to_condition(operators.eq(subject, label))


def make_stack_struct(locations: Sequence[Location]) -> Value:
    items = []
    for location in locations:
        line, column = location.statement or (location.line, location.column)
        file, name = encode_octave_string(location.file), encode_octave_string(location.function)
        values: tuple[Value, ...] = (file, name, float(line), float(column))
        items.append(Struct(dict(zip(_STACK_FIELDS, values))))
    if len(items) == 1:
        return items[0]
    return types.make_struct_value(types.make_object_array(items, (-1, 1)), _STACK_FIELDS)


def make_error_struct(error: OctaveError) -> Struct:
    """Return the value of a `catch` variable. Code that `eval` runs has no stack entry."""
    stack = make_stack_struct([location for location in error.stack if location.function])
    return Struct({"message": error.message, "identifier": error.identifier, "stack": stack})


def make_imaginary(text: str) -> complex | float:
    return operators.narrow_complex(complex(0, float(text)))


def make_integer(number: int, class_name: str) -> Value:
    limits = np.iinfo(class_name)
    return from_ndarray(np.array(min(max(number, limits.min), limits.max), class_name))


def make_numeric_matrix(data: bytes, row_count: int) -> Value:
    return from_ndarray(np.array(np.frombuffer(data).reshape(row_count, -1), order="F"))


def pack_varargin(extra_args: Sequence[Any]) -> Cell:
    """Return the value of `varargin`."""
    return Cell.of(extra_args) if extra_args else Cell.from_shape((0, 0))


def collect_outputs(nout: int, values: tuple[Value | None, ...], names: Sequence[str]) -> Results:
    """Return the result of a function whose output variables `names` hold `values`."""
    if names and names[-1] == "varargout":
        *named_values, varargout = values
        if varargout is not None and not isinstance(varargout, Cell):
            raise OctaveError("varargout must be a cell array object")
        values = (*named_values, *(() if varargout is None else varargout.items()))
    if nout > 1:
        return values
    first_value = values[0] if values else None
    if first_value is None and nout and not getattr(nout, "ignored", None):
        error = make_missing_result_error()
        error.note = f"the function ended without setting its output '{names[0]}'"
        raise error
    return first_value


def raise_arity_error(function_name: str, extra_args: Sequence[object]) -> NoReturn:
    message = f"function called with too many {'inputs' if extra_args else 'outputs'}"
    raise OctaveError(f"{function_name}: {message}", "Octave:invalid-fun-call")


def raise_recursion_error() -> NoReturn:
    note = "a function that calls itself needs a case in which it stops"
    raise OctaveError("max_recursion_depth exceeded", note=note)


def raise_invalid_symbol_error(symbol: str) -> NoReturn:
    messages = {
        "end": "invalid use of 'end': may only be used to index existing value",
        "~": "invalid use of empty argument (~) in index expression",
        "constant": "invalid number of output arguments for constant expression",
    }
    raise OctaveError(messages[symbol])


def raise_command_syntax_error(name: str) -> NoReturn:
    note = "put spaces on both sides of an operator, or on neither"
    raise OctaveError(f'variable "{name}" used as function in command style expression', note=note)


def raise_undefined_target_error(form: str) -> NoReturn:
    raise OctaveError(f"in {form} must be defined first")


# Python's builtins are listed one by one, so generated code cannot reach `open` or `__import__`.
_HELPERS: tuple[Any, ...] = (
    *(type, isinstance, float, bool, str, tuple, len, next, getrefcount, Exception, BaseException),
    *(indexing.index, indexing.index1, indexing.index2, indexing.apply_index_chain),
    *(indexing.index_braces, indexing.index_braces1, indexing.get_field, indexing.parse_field_name),
    *(indexing.has_own_end, indexing.resolve_end, indexing.to_value_list),
    *(assignment.store, assignment.store1, assignment.store2, store_list, store_only_list),
    *(lvalues.read_lvalue, lvalues.count_target_values),
    *(concat.concat_horizontal, concat.concat_vertical),
    *(concat.build_matrix_literal, concat.build_cell_literal),
    *(pack_varargin, collect_outputs, raise_arity_error, raise_recursion_error),
    *(loops.make_range_loop, loops.make_value_loop, loops.make_field_loop),
    *(operators.multiply_transposed, ranges.colon, check_range_operand, types.DoubleQuoted),
    *(get_first_value, get_output, to_results, update_ans, OutputCount, make_indexer),
    *(to_condition, can_short_circuit, warn_short_circuit, matches_case),
    *(make_error_struct, make_imaginary, make_integer, make_numeric_matrix),
    *(raise_invalid_symbol_error, raise_command_syntax_error, raise_undefined_target_error),
)
_OPERATOR_NAMES = (*operators.BINARY_NAMES.values(), *operators.UNARY_NAMES.values())

NAMES: dict[str, Any] = (
    {helper.__name__: helper for helper in _HELPERS}
    | {get_helper_name(name): getattr(operators, name) for name in _OPERATOR_NAMES}
    | {"COLON": types.COLON, "DEFAULT_STEP": ranges.DEFAULT_STEP, "DELETE": assignment.DELETE}
)
