"""How a builtin is declared and called.

A builtin is a Python function whose positional parameters are the Octave arguments. It requests the
interpreter or the number of outputs with the keyword-only parameters `interp` and `nout`.
It returns a value, a tuple of values, or None. An `int`, a NumPy scalar or an ndarray of an Octave
class is converted to a value. Its docstring is what `help` shows.
"""

import sys
from collections.abc import Callable
from functools import cache, partial
from types import CodeType, FunctionType
from typing import Any, overload

from pyoctave.values.conversion import from_ndarray, get_class_name, get_shape
from pyoctave.values.errors import (
    UNSUPPORTED,
    MissingResultError,
    OctaveError,
    UsageError,
    format_dimensions,
)
from pyoctave.values.types import (
    Array,
    BuiltinResult,
    Cell,
    FunctionHandle,
    ObjectValue,
    Results,
    Struct,
    StructArray,
    Value,
)
lazy from pyoctave.runtime.undefined_names import is_file_in_octave

_NORMALIZED_TYPES = frozenset({float, bool, str, Array, Cell, Struct})
_VALUE_CLASSES = (str, Array, Cell, StructArray, FunctionHandle, ObjectValue)
_HAS_VARARGS = 0x04
# What Python and NumPy raise for arguments that a builtin does not validate.
_ARGUMENT_EXCEPTIONS = (TypeError, ValueError, LookupError, AttributeError, ArithmeticError)


class Declaration:
    """`module` declares the builtin. `package` is empty for a function of Octave's core."""

    def __init__(
        self, name: str, function: Callable[..., Any], doc: str, module: str = "", package: str = ""
    ) -> None:
        self.name, self.function, self.doc = name, function, doc
        self.module, self.package = module, package
        code = function.__code__
        self.min_argument_count = code.co_argcount - len(function.__defaults__ or ())
        self.max_argument_count = sys.maxsize if code.co_flags & _HAS_VARARGS else code.co_argcount
        self.keyword_names = code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount]


# Filled as library modules are imported. Declarations are constants, so interpreters share them.
declarations: dict[str, Declaration] = {}
# Names that are only methods. A builtin of the same name has priority.
method_declarations: dict[str, Declaration] = {}

# The package of the functions that only MATLAB has. It is never loaded.
MATLAB_PACKAGE = "matlab"


def _get_declaring_module() -> str:
    frame: Any = sys._getframe(1)
    while frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return frame.f_globals["__name__"]


def _get_package_of_module(module: str) -> str:
    """Return NAME for a module under `pyoctave_stdlib.packages.NAME`, or an empty string."""
    return module.partition(".packages.")[2].partition(".")[0]


def declare(name: str, function: Callable[..., Any], doc: str = "", package: str = "") -> None:
    """Declare one member of a family of functions, from the module that lists the family."""
    module = _get_declaring_module()
    if name in declarations and declarations[name].module != module:
        raise ValueError(f"{name} is declared in both {declarations[name].module} and {module}")
    doc, package = doc or function.__doc__ or "", package or _get_package_of_module(module)
    declarations[name] = Declaration(name, function, doc, module, package)


def declare_method_name(name: str, fallback: Callable[..., Any], doc: str) -> None:
    """Index `doc` as the help of the method `name`. A call with no instance runs `fallback`."""
    module = _get_declaring_module()
    declaration = Declaration(name, fallback, doc, module, _get_package_of_module(module))
    method_declarations.setdefault(name, declaration)


def find_declaration(name: str) -> Declaration | None:
    return declarations.get(name) or method_declarations.get(name)


@overload
def builtin[Function: Callable[..., Any]](function: Function, /) -> Function: ...
@overload
def builtin[Function: Callable[..., Any]](
    *names: str, package: str = ""
) -> Callable[[Function], Function]: ...
def builtin(*names: Any, package: str = "") -> Any:
    """Declare a builtin as `names`, or else as its Python name without a trailing underscore."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for name in names or [function.__name__.removesuffix("_")]:
            declare(name, function, package=package)
        return function

    if names and callable(names[0]):
        return builtin()(names[0])
    return decorate


def make_usage_error(name: str) -> UsageError:
    """Return the error for a call that matches no signature of the builtin `name`."""
    declaration = find_declaration(name)
    usage = declaration.doc.strip().partition("\n")[0] if declaration else name
    return UsageError(name, usage)


def _make_arity_error(declaration: Declaration, argument_count: int) -> OctaveError:
    name = declaration.name
    error = make_usage_error(name)
    if argument_count < declaration.min_argument_count or not is_file_in_octave(name):
        return error
    note = f"it is called like this: {error.usage}"
    return OctaveError(f"{name}: function called with too many inputs", error.identifier, note)


def normalize_result(result: Any) -> Value | None:
    """Convert one result of a builtin to a value. None, an unset output, is kept."""
    if result is None or type(result) in _NORMALIZED_TYPES:
        return result
    if isinstance(result, int | float):
        return float(result)
    if isinstance(result, complex):
        return complex(result) if type(result) is complex or result.imag else float(result.real)
    if isinstance(result, _VALUE_CLASSES):
        return result
    return from_ndarray(result)


def make_missing_result_error() -> OctaveError:
    return MissingResultError("value on right hand side of assignment is undefined")


class Builtin(FunctionHandle):
    """A declared function, bound to the interpreter `interp`."""

    __slots__ = ("_interp", "_redirect_target", "_wrappers", "declaration")

    def __init__(self, declaration: Declaration, interp: object) -> None:
        self.name = declaration.name
        self.declaration = declaration
        self._interp = interp
        self._redirect_target: FunctionHandle | None = None
        self._wrappers: dict[object, FunctionType] = {}
        self.call = self._call

    def _call(self, nout: int, *args: Value) -> Results:
        key = nout if type(nout) is int else _make_wrapper_key(nout, 0)
        return (self._wrappers.get(key) or self.bind(nout))(*args)

    def make_argument_error(self, args: tuple[Value, ...]) -> OctaveError:
        """Return the `pyoctave:unsupported` error for a Python exception raised on `args`.

        They may be invalid, or a form that pyoctave lacks, so the script is not blamed.
        """
        types = ", ".join(
            f"{format_dimensions(get_shape(arg))} {get_class_name(arg)}" for arg in args[:8]
        )
        message = f"{self.name}: unsupported argument types or sizes ({types})"
        return OctaveError(message, UNSUPPORTED)

    def bind(self, nout: int, argument_count: int = 0) -> Callable[..., Any]:
        if self._redirect_target is not None:
            return self._redirect_target.bind(nout, argument_count)
        declaration = self.declaration
        if not declaration.min_argument_count <= argument_count <= declaration.max_argument_count:
            argument_count = 0
        key = _make_wrapper_key(nout, argument_count)
        if key not in self._wrappers:
            self._wrappers[key] = self._make_wrapper(nout, argument_count)
        return self._wrappers[key]

    def _make_wrapper(self, nout: int, argument_count: int) -> FunctionType:
        declaration, available = self.declaration, {"interp": self._interp, "nout": nout}
        keywords = {key: available[key] for key in declaration.keyword_names if key in available}
        wrapper_globals = {
            "function": _bind_keywords(declaration.function, keywords),
            "nout": nout,
            "min_count": declaration.min_argument_count,
            "max_count": declaration.max_argument_count,
            "normalized_types": _NORMALIZED_TYPES if nout < 2 else (),
            "normalize_results": _normalize_results,
            "argument_exceptions": _ARGUMENT_EXCEPTIONS,
            "make_argument_error": self.make_argument_error,
            "make_arity_error": partial(_make_arity_error, declaration),
        }
        # The code is copied, since CPython specializes a code object for one globals dict.
        return FunctionType(_compile_wrapper(argument_count).replace(), wrapper_globals)

    def redirect_calls(self, target: FunctionHandle) -> None:
        """Forward all calls to `target`, including those through earlier results of `bind`."""
        self._redirect_target = target
        for wrapper in self._wrappers.values():
            wrapper.__globals__["function"] = target.bind(wrapper.__globals__["nout"])
            wrapper.__code__ = _compile_function("def call(*args): return function(*args)")


def _make_wrapper_key(nout: int, argument_count: int) -> object:
    """Return a key that includes the `~` outputs, which `feval` and the like pass on."""
    ignored = getattr(nout, "ignored", None)
    return (nout, argument_count, ignored) if ignored or argument_count else nout


def _compile_function(source: str) -> CodeType:
    return compile(source, __file__, "exec").co_consts[0]


@cache
def _compile_wrapper(argument_count: int) -> CodeType:
    """Return a wrapper for `argument_count` arguments, or for any number if it is 0.

    CPython passes a fixed number of arguments far faster than `*args`.
    """
    arguments = "".join(f"x{index}, " for index in range(argument_count)) or "*args, "
    arity_check = "if not min_count <= len(args) <= max_count: raise make_arity_error(len(args))"
    return _compile_function(f"""def call({arguments}):
    {"" if argument_count else arity_check}
    try:
        result = function({arguments if argument_count else "*args"})
    except argument_exceptions as error:
        raise make_argument_error(({arguments})) from error
    if type(result) in normalized_types or (result is None and not nout):
        return result
    return normalize_results(result, nout)""")


def _normalize_results(result: BuiltinResult, nout: int) -> Results:
    """Convert what a builtin returned to the convention of `FunctionHandle.call`."""
    if nout > 1:
        results = result if type(result) is tuple else (result,)
        if _NORMALIZED_TYPES.issuperset(map(type, results)):
            return results
        return tuple(map(normalize_result, results))
    if type(result) is tuple:
        result = result[0] if result else None
    if result is None and nout and not getattr(nout, "ignored", None):
        raise make_missing_result_error()
    return normalize_result(result)


def _bind_keywords(function: Callable[..., Any], keywords: dict[str, object]) -> Callable[..., Any]:
    """Return `function` with the defaults `keywords`. A `partial` takes 3 times as long to call."""
    if not keywords:
        return function
    assert isinstance(function, FunctionType)
    parts = function.__globals__, function.__name__, function.__defaults__, function.__closure__
    copy = FunctionType(function.__code__, *parts)
    copy.__kwdefaults__ = (function.__kwdefaults__ or {}) | keywords
    return copy
