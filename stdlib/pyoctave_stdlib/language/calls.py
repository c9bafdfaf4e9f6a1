"""How the running function was called, and passing values to several outputs."""

import re

lazy import numpy as np

from pyoctave.runtime.arguments import parse_keyword_arg
from pyoctave.runtime.builtin import Builtin, Declaration, builtin, make_usage_error
from pyoctave.runtime.codegen_namespace import get_output
from pyoctave.runtime.functions import AnonymousFunction, NamedHandle, UserFunction
from pyoctave.runtime.undefined_names import is_file_in_octave
from pyoctave.values.conversion import (
    count_elements,
    encode_octave_string,
    from_ndarray,
    get_shape,
    to_condition,
    to_double_array,
    to_octave_string,
)
from pyoctave.values.dispatch import is_callable
from pyoctave.values.errors import OctaveError
from pyoctave.values.indexing import to_value_list
from pyoctave.values.predicates import is_array, is_numeric, is_string
from pyoctave.values.types import (
    BuiltinResult,
    Cell,
    FunctionHandle,
    Struct,
    StructArray,
    Value,
    make_object_array,
)
lazy from pyoctave.runtime.interpreter import Interpreter

_MAX_OUTPUT_COUNT = 2**16


def _count_builtin_parameters(declared: Declaration, function_name: str) -> int:
    """Return a builtin's input count, or the output count that its help shows."""
    if function_name == "nargin":
        named = declared.function.__code__.co_argcount
        return named if declared.max_argument_count == named else -named - 1
    forms = declared.doc.strip().partition("\n\n")[0]
    lists = re.findall(r"(\[[^]]*\]|\w+) = ", forms)
    if any("..." in outputs for outputs in lists):
        return -1
    return max((outputs.count(",") + 1 for outputs in lists), default=0)


def _count_parameters(interp: Interpreter, function_name: str, function: Value) -> int:
    """Return how many inputs or outputs a function names, negative if the last takes any number."""
    if is_string(function) or isinstance(function, NamedHandle):
        name = function.name if isinstance(function, NamedHandle) else to_octave_string(function)
        resolved = getattr(function, "function", None) or interp.find_function(name)
        if resolved is None:
            raise OctaveError(f"{function_name}: invalid function name: {name}")
        function = resolved
    elif not isinstance(function, FunctionHandle):
        raise OctaveError(f"{function_name}: FCN must be a string or function handle")
    if isinstance(function, AnonymousFunction):
        names = function.code.params if function_name == "nargin" else ["varargout"]
    elif isinstance(function, UserFunction):
        names = (
            function.definition.params if function_name == "nargin" else function.definition.outputs
        )
    elif isinstance(function, Builtin) and is_file_in_octave(function.name):
        return _count_builtin_parameters(function.declaration, function_name)
    else:
        direction = "input" if function_name == "nargin" else "output"
        reason = f"number of {direction} arguments unavailable for built-in function objects"
        raise OctaveError(f"{function_name}: {reason}")
    return -len(names) if names[-1:] in (["varargin"], ["varargout"]) else len(names)


@builtin
def nargin(function: Value | None = None, *, interp: Interpreter) -> int:
    """n = nargin, nargin (f)

    How many arguments the running function was given, or how many the function `f` names. The
    count is negative if the last is `varargin`.

    Example: nargin (@(x, y) x + y)
    """
    if function is not None:
        return _count_parameters(interp, "nargin", function)
    with interp.open_workspace() as workspace:
        return len(interp.argv) if workspace is interp.base else workspace.nargin


@builtin
def nargout(function: Value | None = None, *, interp: Interpreter) -> int:
    """n = nargout, nargout (f)

    How many outputs the running function was asked for, or how many the function `f` names. The
    count is negative if the last is `varargout`.

    Example: nargout (@(x) x + 1)
    """
    if function is not None:
        return _count_parameters(interp, "nargout", function)
    with interp.open_workspace() as workspace:
        return int(workspace.nargout)


@builtin
def deal(first: Value, *more: Value, nout: int) -> tuple[Value, ...]:
    """[y1, y2, ...] = deal (x), deal (x1, x2, ...)

    Copy one input to every output, or each input to the output in the same place.

    Example: [a, b] = deal (1, 2)
    """
    if not more:
        return (first,) * nout
    if len(more) + 1 != nout:
        raise OctaveError("deal: nargin > 1 and nargin != nargout")
    return first, *more


def _parse_indices(value: Value, message: str) -> list[int]:
    numbers = to_double_array(value).ravel("F").tolist() if is_numeric(value) else [0.0]
    if not all(type(k) is float and k >= 1 and k.is_integer() for k in numbers):
        raise OctaveError(message)
    return list(map(int, numbers))


@builtin
def isargout(k: Value, *, interp: Interpreter) -> BuiltinResult:
    """tf = isargout (k)

    Whether the caller wants output number `k`: it asked for that many, and did not write `~`.

    Example: function y = f (), y = isargout (1); end; f ()
    """
    with interp.open_workspace() as workspace:
        count, ignored = max(workspace.nargout, 1), getattr(workspace.nargout, "ignored", ())
    indices = _parse_indices(k, "isargout: K must be a positive integer")
    requested = [index <= count and index - 1 not in ignored for index in indices]
    return (
        requested[0]
        if len(requested) == 1
        else from_ndarray(np.reshape(requested, get_shape(k), order="F") > 0)
    )


@builtin
def nthargout(n: Value, second: Value, *args: Value, interp: Interpreter) -> BuiltinResult:
    """y = nthargout (n, f, ...), nthargout (n, total, f, ...)

    Output number `n` of a call to `f`, or a cell array of outputs if `n` is a vector. `total` is
    how many outputs to ask `f` for.

    Example: nthargout (2, @max, [3, 9, 4])
    """
    total, function = n, second
    if is_numeric(second) and args:
        total, function, args = second, args[0], args[1:]
    if not (is_string(function) or is_callable(function)):
        raise make_usage_error("nthargout")
    message = "nthargout: N and NTOT must be positive integers"
    requested, count = _parse_indices(n, message), max(_parse_indices(total, message), default=1)
    if count > _MAX_OUTPUT_COUNT:
        raise OctaveError(f"nthargout: too many output arguments: {count}")
    results = to_value_list(interp.call("feval", function, *args, nout=count))
    if len(results) < count:
        raise OctaveError(f"nthargout: too many output arguments: {count}")
    values = [get_output(results, index - 1) for index in requested]
    return values[0] if len(values) == 1 else Cell.of(values)


@builtin
def inputname(n: Value, names_only: Value = True, *, interp: Interpreter) -> str:
    """name = inputname (n), inputname (n, false)

    The name of the variable that the caller gave as argument `n`, or "" if it gave an expression.
    With `false`, the text of the expression.

    Example: function show (x), disp (inputname (1)); end; height = 3; show (height)
    """
    with interp.open_workspace() as workspace:
        if workspace.function is None:
            raise OctaveError("invalid call to inputname outside of a function")
    message = "inputname: N must be a scalar index"
    if count_elements(n) != 1:
        raise OctaveError(message)
    return get_argument_name(interp, _parse_indices(n, message)[0] - 1, 1, to_condition(names_only))


def get_argument_name(interp: Interpreter, index: int, level: int, names_only: bool = True) -> str:
    """Return the source text of argument `index` in the call that frame `level` is making.

    With `names_only`, return "" unless it is a variable's name.
    """
    frame = interp.get_frame(level)
    text = "".join(frame.argument_texts[index : index + 1]) if frame else ""
    with interp.open_workspace(level) as caller:
        return encode_octave_string(text) if not names_only or caller.get(text) is not None else ""


def _describe_count_error(
    function_name: str, min_arg: Value, max_arg: Value, count: Value, form: Value
) -> Value:
    """Return what `nargchk` and `nargoutchk` return."""
    if not all(
        is_array(value) and count_elements(value) == 1 for value in (min_arg, max_arg, count)
    ):
        raise OctaveError(f"{function_name}: MINARGS, MAXARGS, and NARGS must be scalars")
    minimum, maximum, actual = (to_double_array(x).real.item() for x in (min_arg, max_arg, count))
    if minimum > maximum:
        raise OctaveError(f"{function_name}: MINARGS must be <= MAXARGS")
    form = parse_keyword_arg(form)
    if form not in ("string", "struct"):
        raise OctaveError(f'{function_name}: output type must be either "string" or "struct"')
    kind = "input" if function_name == "nargchk" else "output"
    violation = "not enough" if actual < minimum else "too many" if actual > maximum else ""
    message = violation and f"{violation} {kind} arguments"
    if form == "string":
        return message
    if not violation:
        return StructArray(make_object_array((), (0, 1)), ("message", "identifier"))
    identifier = f"Octave:{function_name}:{violation.replace(' ', '-')}-{kind}s"
    return Struct({"message": message, "identifier": identifier})


def _check_argument_count(
    function_name: str, min_arg: Value, max_arg: Value, count: int, violations: tuple[str, str]
) -> None:
    for value, name in ((min_arg, "MINARGS"), (max_arg, "MAXARGS")):
        if not is_numeric(value) or count_elements(value) != 1:
            raise OctaveError(f"{function_name}: {name} must be a numeric scalar")
    minimum, maximum = (
        x if type(x) is float else to_double_array(x).real.item() for x in (min_arg, max_arg)
    )
    if minimum > maximum:
        raise OctaveError(f"{function_name}: MINARGS cannot be larger than MAXARGS")
    if not minimum <= count <= maximum:
        raise OctaveError(f"{function_name}: {violations[count > maximum]} arguments")


@builtin
def narginchk(minimum: Value, maximum: Value, *, interp: Interpreter) -> None:
    """narginchk (least, most)

    Stop with an error unless the running function was given between `least` and `most` arguments.

    Example: function f (a, b), narginchk (1, 2); end; f (1)
    """
    violations = "not enough input", "too many input"
    _check_argument_count("narginchk", minimum, maximum, nargin(interp=interp), violations)


@builtin
def nargchk(minimum: Value, maximum: Value, count: Value, form: Value = "string") -> BuiltinResult:
    """message = nargchk (least, most, n), nargchk (least, most, n, "struct")

    A message for `error` if `n` arguments are too few or too many; otherwise an empty one.

    Example: nargchk (1, 2, 3)
    """
    return _describe_count_error("nargchk", minimum, maximum, count, form)


@builtin
def nargoutchk(
    minimum: Value,
    maximum: Value,
    count: Value | None = None,
    form: Value = "string",
    *,
    interp: Interpreter,
    nout: int,
) -> BuiltinResult:
    """nargoutchk (least, most), message = nargoutchk (least, most, n)

    Stop with an error unless the running function was asked for between `least` and `most` outputs.
    With `n`, return a message as `nargchk` does.

    Example: message = nargoutchk (1, 2, 3)
    """
    if nout != (count is not None):
        raise make_usage_error("nargoutchk")
    if count is not None:
        return _describe_count_error("nargoutchk", minimum, maximum, count, form)
    violations = "Not enough output", "Too many output"
    _check_argument_count("nargoutchk", minimum, maximum, nargout(interp=interp), violations)
    return None
