"""How a class is declared in Python, and the classes that a session has loaded.

A class derives from `BuiltinObject`, under `@declare_class`. Each method under `@method` is written
like a builtin, with the object as an argument. One that accepts the object in any position, as an
operator does, is also a `staticmethod`. The docstring of a method is what `help` shows.
`values.types.PROTOCOL_METHODS` lists the methods that have Python signatures instead.
"""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, NamedTuple

from pyoctave.runtime.builtin import Builtin, Declaration, declare_method_name
from pyoctave.values.errors import OctaveError
from pyoctave.values.root_class import ROOT_CLASS
from pyoctave.values.types import (
    PROTOCOL_METHODS,
    FunctionHandle,
    ObjectValue,
    OctaveClass,
    Property,
    Value,
)
lazy from pyoctave.runtime.interpreter import Interpreter


class ClassDeclaration(NamedTuple):
    name: str
    precedence: int
    is_handle: bool
    properties: Mapping[str, Property]
    methods: Mapping[str, Callable[..., Any]]


class BuiltinObject(ObjectValue):
    """An instance of a class that is written in Python."""

    __slots__ = ("interp",)

    declaration: ClassVar[ClassDeclaration]

    def __init__(self, interp: Interpreter) -> None:
        super().__init__(load_builtin_class(interp, type(self)))
        self.interp = interp


_declared_classes: dict[str, type[BuiltinObject]] = {}


def method[Function: Callable[..., Any]](*names: str) -> Callable[[Function], Function]:
    """Register a function in its class's method table under the Octave `names`."""

    def decorate(function: Function) -> Function:
        function.octave_names = names  # type: ignore[attr-defined]
        return function

    return decorate


def _make_undefined_fallback(name: str, note: str) -> Callable[..., None]:
    """Return the builtin for a call to the method `name` without an instance."""

    def raise_undefined(*args: Value, interp: Interpreter) -> None:
        error = interp.functions.make_undefined_error(name, interp.get_frame())
        error.note = note
        raise error

    return raise_undefined


def declare_class[Class: type[BuiltinObject]](
    name: str,
    *,
    is_handle: bool = False,
    precedence: int = 0,
    properties: Mapping[str, Property] | None = None,
    undefined_note: str = "",
) -> Callable[[Class], Class]:
    """Declare the Octave class `name`. Its parents are the declared classes among its bases.

    `undefined_note` is added to the error for a method that is called without an instance.
    """

    def decorate(python_class: Class) -> Class:
        functions = (getattr(python_class, key) for key in vars(python_class))
        methods = {
            method_name: function
            for function in functions
            for method_name in getattr(function, "octave_names", ())
        }
        for method_name, function in methods.items():
            if function.__doc__ and method_name not in PROTOCOL_METHODS and "." not in method_name:
                note = undefined_note or f"'{method_name}' is a method of the class {name}"
                fallback = _make_undefined_fallback(method_name, note)
                declare_method_name(method_name, fallback, function.__doc__)
        python_class.declaration = ClassDeclaration(
            name, precedence, is_handle, properties or {}, methods
        )
        _declared_classes[name] = python_class
        return python_class

    return decorate


class _BuiltinMethod(Builtin):
    __slots__ = ("_python_class",)

    def __init__(
        self, declaration: Declaration, interp: Interpreter, python_class: type[BuiltinObject]
    ) -> None:
        super().__init__(declaration, interp)
        self._python_class = python_class

    def make_argument_error(self, args: tuple[Value, ...]) -> OctaveError:
        # Dispatch looks at every argument, so `self` can be any value.
        takes_self = self.declaration.function.__code__.co_varnames[:1] == ("self",)
        if takes_self and not isinstance(args[0], self._python_class):
            class_name = self._python_class.declaration.name
            return OctaveError(f"{self.name}: the first argument must be of class {class_name}")
        return super().make_argument_error(args)


class _LoadedClasses(dict[type[BuiltinObject], OctaveClass]):
    """The `OctaveClass` of each Python class, whose methods are bound to one interpreter."""

    def __init__(self, interp: Interpreter) -> None:
        self._interp = interp

    def __missing__(self, python_class: type[BuiltinObject]) -> OctaveClass:
        name, precedence, is_handle, properties, functions = python_class.declaration
        bases = (base for base in python_class.__bases__ if issubclass(base, BuiltinObject))
        parents = [self[base] for base in bases if hasattr(base, "declaration")]
        methods = {
            key: FunctionHandle.from_callable(key, function)
            if key in PROTOCOL_METHODS
            else _BuiltinMethod(Declaration(key, function, ""), self._interp, python_class)
            for key, function in functions.items()
        }
        self[python_class] = octave_class = OctaveClass(
            name, parents or [ROOT_CLASS], precedence, is_handle, properties, methods
        )
        self._interp.functions.register_class(octave_class)
        return octave_class


def load_builtin_class(interp: Interpreter, python_class: type[BuiltinObject]) -> OctaveClass:
    """Return the session's class for `python_class`, registering it at its first use."""
    return interp.get_state(_LoadedClasses)[python_class]


def find_builtin_class(interp: Interpreter, name: str) -> OctaveClass | None:
    """Return the class `name` of the library. Its module also declares its constructor."""
    is_declared = interp.functions.find_builtin(name) is not None and name in _declared_classes
    return load_builtin_class(interp, _declared_classes[name]) if is_declared else None
