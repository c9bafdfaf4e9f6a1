"""Octave from Python, with the method names of oct2py."""

import codecs
import io
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from threading import RLock
from typing import Any, Self, TextIO

lazy from matplotlib.figure import Figure

from pyoctave.frontends.conversion import Reference, to_octave, to_python
from pyoctave.runtime import interpreter
from pyoctave.runtime.builtin import Builtin
from pyoctave.runtime.code_unit import UserFunction
from pyoctave.runtime.codegen_namespace import get_output, update_ans
from pyoctave.runtime.diagnostics import format_error_report
from pyoctave.runtime.functions import Script
from pyoctave.syntax.source import ParseError
from pyoctave.syntax.tokens import KEYWORDS
from pyoctave.values.conversion import decode_octave_string, encode_octave_string
from pyoctave.values.dispatch import is_callable
from pyoctave.values.errors import MissingResultError, OctaveError, UsageError
from pyoctave.values.indexing import index
lazy from pyoctave.graphics.figures import Figures
lazy from pyoctave.graphics.render.figure import render_figure

__all__ = ["Interpreter", "OctaveError"]

type Callee = str | os.PathLike[str] | Reference


class TextOutput:
    """Decodes Octave strings and writes them to `stream`, or else to the result of `default()`."""

    def __init__(self, stream: TextIO | None, default: Callable[[], TextIO]) -> None:
        self.stream, self._get_default_stream = stream, default
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode

    def write(self, string: str) -> None:
        (self.stream or self._get_default_stream()).write(self._decode(string.encode("latin-1")))

    def flush(self) -> None:
        (self.stream or self._get_default_stream()).flush()


def _read_python_input(prompt: str) -> str | None:
    try:
        return encode_octave_string(input(decode_octave_string(prompt)))
    except EOFError, OSError:
        return None


def _to_public_error(error: OctaveError) -> OctaveError:
    """Return `error` with a decoded message, and its Octave location as a traceback note."""
    public = OctaveError(decode_octave_string(error.message), error.identifier, error.note)
    public.stack = (
        [error.location, *error.stack] if isinstance(error, ParseError) else error.stack[:]
    )
    if details := format_error_report(error).partition("\n  at ")[2].rstrip():
        public.add_note(f"  at {details}")
    return public


class Interpreter:
    """One Octave session, with its own variables, functions, files, figures and current directory.

    Any Octave function is a method: `octave.polyfit(x, y, 1)`. Every failure is an `OctaveError`.
    """

    def __init__(
        self, *, stdout: TextIO | None = None, stderr: TextIO | None = None, jit: bool = True
    ) -> None:
        self._stdout = TextOutput(stdout, lambda: sys.stdout)
        errors = TextOutput(stderr, lambda: sys.stderr)
        self._session = interpreter.Interpreter(self._stdout, errors, _read_python_input)
        self._session.jit.enabled = jit
        self._lock = RLock()

    def _run_in_session(self, action: Callable[..., Any], *args: Any) -> Any:
        session = self._session
        try:
            with self._lock, session.execution_context():
                session.functions.refresh()
                return action(*args)
        except interpreter.Exit as request:
            if request.status:
                message = f"exit was called with status {request.status}"
                raise OctaveError(message, "pyoctave:exit") from None
            return None
        except OctaveError as error:
            raise _to_public_error(error) from error.__cause__

    def eval(self, code: str | Sequence[str], nout: int = 0) -> Any:
        """Run statements. Return the value that they left in `ans`, or None if they left none.

        With `nout`, the code is one expression: return its values, and print nothing.
        """
        return self._run_in_session(
            self._eval, code if isinstance(code, str) else "\n".join(code), nout
        )

    def _eval(self, code: str, nout: int) -> Any:
        session = self._session
        if _validate_nout(nout):
            values = [to_python(self, item) for item in session.evaluate(code, nout, session.base)]
            return tuple(values) if nout > 1 else values[0]
        unit, results = session.load_text(code), list[Any]()

        def capture_result(set_ans: Callable[[Any, Any], Any], result: Any, previous: Any) -> Any:
            results[:] = [update_ans(result, None)]
            return set_ans(result, previous)

        # These are the helpers through which generated code sets `ans`.
        unit.namespace["update_ans"] = partial(capture_result, update_ans)
        unit.namespace["show_ans"] = partial(capture_result, session.hooks["show_ans"])
        session.run_unit(unit, session.base)
        variable = session.base.get(code.strip().removesuffix(";"))
        return to_python(self, results[0] if results and variable is None else variable)

    def run(self, script: str | os.PathLike[str]) -> None:
        """Run a script file among this session's variables."""
        self._run_in_session(
            self._session.run_file,
            self._session.resolve_path(encode_octave_string(os.fspath(script))),
        )

    def feval(self, name: Callee, *args: Any, nout: int = 1) -> Any:
        """Call a function by its name or the path of its file.

        Return a tuple if `nout` is more than 1, and None if there is no value.
        """
        return self._run_in_session(self._feval, name, args, nout)

    def _resolve_callee(self, name: Callee) -> Any:
        if isinstance(name, Reference):
            return to_octave(self, name)
        session, name = self._session, os.fspath(name)
        if name.endswith(".m"):
            return session.functions.load(session.resolve_path(encode_octave_string(name)))
        variable = session.base.get(name)
        if variable is not None and is_callable(variable):
            return variable
        if (function := session.functions.find(name)) is None:
            raise session.functions.make_undefined_error(encode_octave_string(name))
        return function

    def _add_dispatch(self, function: Any) -> Any:
        is_named = isinstance(function, Builtin | UserFunction)
        return (
            self._session.functions.add_dispatch(function.name, function) if is_named else function
        )

    def _feval(self, name: Callee, args: Sequence[Any], nout: int) -> Any:
        function = self._resolve_callee(name)
        if _validate_nout(nout) == 1 and _has_no_outputs(function):
            nout = 0
        try:
            callee = self._add_dispatch(function)
            result = index(callee, [to_octave(self, arg) for arg in args], "", nout)
        except MissingResultError:
            if nout == 1 and isinstance(function, Builtin):
                return None
            raise
        except UsageError as error:
            # A command such as `pause` rejects a request for a value before it does anything.
            if nout == 1 and isinstance(function, Builtin) and error.function_name == function.name:
                return self._feval(name, args, 0)
            raise
        if nout < 2:
            return to_python(self, result)
        return tuple(to_python(self, get_output(result, position)) for position in range(nout))

    def push(self, name: str | Sequence[str], value: Any) -> None:
        """Set a variable, or several: `push(["a", "b"], [1, 2])`."""
        if isinstance(name, str):
            name, value = [name], [value]
        self._run_in_session(self._push, name, value)

    def _push(self, names: Sequence[str], values: Sequence[Any]) -> None:
        if not hasattr(values, "__len__") or len(names) != len(values):
            raise OctaveError("push: there must be one value for each name")
        for name in names:
            if not (name.isascii() and name.isidentifier()) or name in KEYWORDS:
                raise OctaveError(
                    encode_octave_string(f"push: '{name}' is not a valid variable name")
                )
        for name, value in zip(names, [to_octave(self, value) for value in values]):
            self._session.base.set(name, value)

    def pull(self, name: str | Sequence[str]) -> Any:
        """Return the value of a variable, or a list of the values of several."""
        return (
            self._run_in_session(self._pull, name)
            if isinstance(name, str)
            else list(map(self.pull, name))
        )

    def _pull(self, name: str) -> Any:
        value = self._session.base.get(name)
        if value is None:
            raise OctaveError(
                encode_octave_string(f"'{name}' undefined"), "Octave:undefined-function"
            )
        return to_python(self, value)

    @contextmanager
    def capture(self) -> Iterator[io.StringIO]:
        """Within the block, what Octave prints goes to the `StringIO` that this yields."""
        previous, self._stdout.stream = self._stdout.stream, (captured := io.StringIO())
        try:
            yield captured
        finally:
            self._stdout.stream = previous

    def figures(self) -> list[Figure]:
        """Return the open figures as matplotlib figures that pyplot does not manage."""
        return self._run_in_session(self._render_figures)

    def _render_figures(self) -> list[Figure]:
        return list(map(render_figure, self._session.get_state(Figures).get_open()))

    def close(self) -> None:
        """Close the files that Octave code left open, and run its `atexit` functions."""
        self._run_in_session(self._session.close)

    exit = close

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __dir__(self) -> list[str]:
        functions = self._session.functions
        return [*super().__dir__(), *functions.builtin_names, *functions.get_user_function_names()]

    def __getattr__(self, name: str) -> Callable[..., Any]:
        """A final underscore is dropped, for names that Python reserves: `octave.assert_`."""
        if name.startswith("_"):
            raise AttributeError(name)
        return partial(self.feval, name.removesuffix("_"))


def _validate_nout(nout: int) -> int:
    if not isinstance(nout, int) or nout < 0:
        raise OctaveError("nout must be a non-negative integer")
    return nout


def _has_no_outputs(function: Any) -> bool:
    if isinstance(function, UserFunction):
        return not function.definition.outputs
    return isinstance(function, Script)
