"""Scripts that are called by name, `@name` handles and anonymous functions."""

from collections.abc import Callable
from functools import partial

from pyoctave.runtime import stack
from pyoctave.runtime.code_unit import CodeUnit, UserFunction, call_in_workspace
from pyoctave.values.conversion import encode_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.types import FunctionHandle, Results, Value


class Script(FunctionHandle):
    """A script file, called by its name. `run_unit` runs it in the caller's workspace."""

    __slots__ = ("_run_unit", "unit")

    def __init__(self, unit: CodeUnit, run_unit: Callable[[CodeUnit], object]) -> None:
        self.name, self.unit, self.call = unit.name, unit, self._call
        self._run_unit = run_unit

    def _call(self, nout: int, *args: Value) -> None:
        if nout or args:
            message = f"invalid call to script {self.unit.source.file}"
            raise OctaveError(encode_octave_string(message))
        self._run_unit(self.unit)


class NamedHandle(FunctionHandle):
    """`@name`. `function` is None until a function of that name is found."""

    __slots__ = ("__weakref__", "function", "unit")

    def __init__(self, name: str, unit: CodeUnit, function: FunctionHandle | None) -> None:
        self.name, self.unit, self.function = name, unit, function
        self.call = self._find_and_call if function is None else function.call
        if isinstance(function, UserFunction) and function.definition.parent_symbol:
            enclosing = function.find_enclosing_workspace()
            self.call = lambda nout, *args: function.call_dynamic(enclosing, nout, *args)
        unit.interp.functions.track_handle(self)

    def _find_and_call(self, nout: int, *args: Value) -> Results:
        functions = self.unit.interp.functions
        self.function = functions.find(self.name, self.unit)
        if self.function is None:
            error = functions.make_undefined_error(self.name)
            if not error.is_interpreter_error:
                message = f"invalid function handle, unable to find function for @{self.name}"
                error = OctaveError(message, note=error.note)
            raise error
        return self.function.call(nout, *args)


class AnonymousFunctionCode:
    """The code of one `@(...) ...` expression, which starts at the source offset `pos`.

    `factory` takes the values of `free_names` and returns the closure.
    """

    def __init__(
        self,
        unit: CodeUnit,
        factory: Callable[..., Callable[..., Results]],
        pos: int,
        text: str,
        params: list[str],
        free_names: list[str],
    ) -> None:
        self.unit, self.pos, self.text = unit, pos, text
        self.factory, self.params, self.free_names = factory, params, free_names

    def make(self, *values: Value | None) -> AnonymousFunction:
        """Return the function that captures `values`, one for each of `free_names`."""
        handle = AnonymousFunction(self, values)
        if self.unit.has_nested_functions:
            # It may call a nested function after that function's parent has returned.
            workspace = next(stack.iterate_frames(self.unit.interp)).workspace
            handle.call = partial(call_in_workspace, workspace, handle.call)
        return handle


class AnonymousFunction(FunctionHandle):
    """`values` has the value of each of `code.free_names`, or None where it names a function."""

    __slots__ = ("code", "values")

    def __init__(self, code: AnonymousFunctionCode, values: tuple[Value | None, ...]) -> None:
        self.name = "@<anonymous>"
        self.code, self.values = code, values
        self.call = code.factory(*values)

    @property
    def text(self) -> str:
        return self.code.text

    @property
    def captured(self) -> dict[str, Value]:
        pairs = zip(self.code.free_names, self.values)
        return {name: value for name, value in pairs if value is not None}
