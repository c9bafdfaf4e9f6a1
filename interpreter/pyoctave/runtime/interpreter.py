"""The interpreter: all the state of one Octave session."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from itertools import islice
from typing import IO, Any, Protocol

lazy import numpy as np

from pyoctave.compiler.compiled_module import CompiledModule
from pyoctave.compiler.driver import compile_cached, compile_source
from pyoctave.runtime import stack
from pyoctave.runtime.builtin import make_missing_result_error
from pyoctave.runtime.code_unit import CodeUnit
from pyoctave.runtime.codegen_namespace import get_output, raise_recursion_error, update_ans
from pyoctave.runtime.diagnostics import Warnings, as_octave_error
from pyoctave.runtime.files import open_bytes, replace_atomically
from pyoctave.runtime.function_resolver import FunctionResolver
from pyoctave.runtime.functions import AnonymousFunctionCode
from pyoctave.runtime.hotness import JitController
from pyoctave.runtime.recursion_limit import recursion_limit_guard
from pyoctave.runtime.workspace import SharedVariable, Workspace
from pyoctave.syntax.encodings import (
    DEFAULT_ENCODING,
    decode_text,
    get_config_directory,
    read_configured_encoding,
)
from pyoctave.syntax.source import MAX_SOURCE_BYTES, Source
from pyoctave.values.concat import session_settings
from pyoctave.values.conversion import decode_octave_string, encode_octave_string, to_octave_string
from pyoctave.values.dispatch import is_callable, to_function_handle
from pyoctave.values.errors import OctaveError, warning_sink
from pyoctave.values.indexing import to_value_list
from pyoctave.values.predicates import is_string
from pyoctave.values.types import FunctionHandle, Results, Value
lazy from pyoctave.values.display import format_named_value
lazy from pyoctave.values.display_options import DisplayOptions

MAX_RECURSION_DEPTH = 256
MAX_STACK_DEPTH = 1024
_MAX_CACHED_EVAL_COUNT = 512


class Writer(Protocol):
    """An output stream of Octave strings, which have one character per byte."""

    def write(self, string: str, /) -> object: ...
    def flush(self) -> None: ...


class Exit(BaseException):
    """`exit` was called. Like `KeyboardInterrupt`, it is not caught by `try`."""

    def __init__(self, status: int) -> None:
        super().__init__(status)
        self.status = status


class Interpreter:
    """`read_line(prompt)` shows `prompt` and returns a line without its newline, or None at EOF."""

    def __init__(
        self, stdout: Writer, stderr: Writer, read_line: Callable[[str], str | None]
    ) -> None:
        self.stdout, self.stderr, self.read_line = stdout, stderr, read_line
        self.sleep: Callable[[float], object] = time.sleep
        self.cwd = os.getcwd()
        self.script_path = ""  # the script that the command was started with, as it was typed
        self.argv: list[str] = []
        # Receives what the user sees besides stdout: prompts, typed lines and errors.
        self.write_transcript: Callable[[str], object] = lambda string: None
        self.history: list[str] = []  # the commands typed at a prompt, as Python text
        # Each receives the path and mode before the library opens a file, and may raise to deny it.
        self.file_watchers: list[Callable[[str, str], None]] = []
        self.base = Workspace(self)
        self.globals: dict[str, SharedVariable] = {}
        self.functions = FunctionResolver(self)
        self.warnings = Warnings()
        self.jit = JitController(self)
        self.last_error = OctaveError("")
        # The first error that was due to pyoctave itself, even if the script caught it.
        self.unsupported_errors: list[OctaveError] = []
        self.eval_returned = False  # whether the code of the last `eval` ended at a `return`
        self.settings: dict[str, Value] = {}  # only those that a script has changed
        self.directory_encodings: dict[str, str | None] = {}  # set by `dir_encoding`
        self.max_recursion_depth = self.calls_left = MAX_RECURSION_DEPTH
        # The helpers of generated code that `codegen_namespace` cannot provide.
        self.hooks: dict[str, Callable[..., Any]] = {
            "AnonymousFunctionCode": AnonymousFunctionCode,
            "show": self.show,
            "show_ans": self._show_ans,
            "record_error": self.record_error,
        }
        self.exit_callbacks: list[Callable[[], object]] = []  # `close` calls these in reverse
        self._states: dict[type, Any] = {}
        self._eval_cache: dict[tuple[str, CodeUnit | None, int], CodeUnit] = {}

    def get_state[State](self, state_class: type[State]) -> State:
        """Return the session's instance of `state_class`, constructed with `self` at first use.

        Its optional methods `close`, `explain` and `refresh` are called by `close`, `record_error`
        and `refresh_windows`.
        """
        try:
            return self._states[state_class]
        except KeyError:
            constructor: Callable[..., State] = state_class
            return self._states.setdefault(state_class, constructor(self))

    def set_state[State](self, state_class: type[State], instance: State) -> None:
        """Make `get_state(state_class)` return `instance`, which may be of a subclass."""
        self._states[state_class] = instance

    def find_state[State](self, state_class: type[State]) -> State | None:
        return self._states.get(state_class)

    def close(self) -> None:
        """Run every exit callback and close every state, then raise the first error, if any."""
        errors = []
        while self.exit_callbacks:
            try:
                with self.execution_context(), suppress(Exit):
                    self.exit_callbacks.pop()()
            except OctaveError as error:
                errors.append(error)
        while self._states:
            state_class = next(reversed(self._states))
            try:
                with self.execution_context():
                    getattr(self._states[state_class], "close", lambda: None)()
            except OctaveError as error:
                errors.append(error)
            finally:
                del self._states[state_class]
        self.stdout.flush()
        if errors:
            raise errors[0]

    @contextmanager
    def execution_context(self) -> Iterator[None]:
        """Set up the context for running code, and convert any exception to an `OctaveError`."""
        token = warning_sink.set(self.warn)
        settings_token = session_settings.set(self.settings)
        recursion_limit_guard.acquire()
        # The command, which starts without NumPy, sets the error state when NumPy is imported.
        float_errors = np.seterr(all="ignore") if "numpy" in sys.modules else None
        try:
            yield
        except Exception as error:
            raise self.record_error(error) from error.__cause__
        finally:
            if float_errors:
                np.seterr(**float_errors)
            recursion_limit_guard.release()
            session_settings.reset(settings_token)
            warning_sink.reset(token)

    def record_error(self, exception: Exception) -> OctaveError:
        """Return `exception` as an `OctaveError` with its stack, and store it in `last_error`."""
        if isinstance(exception, BrokenPipeError):
            raise Exit(0) from None
        error = self.last_error = as_octave_error(exception)
        if not error.stack:
            error.stack = stack.get_stack_locations(self, exception.__traceback__)
            if error.indexed_name and self.find_function(error.indexed_name):
                error.message += f" (note: variable '{error.indexed_name}' shadows function)"
            for state in self._states.values():
                if hasattr(state, "explain") and (note := state.explain(error)):
                    error.note = note
        if error.is_interpreter_error and not self.unsupported_errors:
            self.unsupported_errors.append(error)
        # A traceback would hold references to values, so that later stores would copy them.
        return error.with_traceback(None)

    def warn(self, message: str, identifier: str = "") -> None:
        state = self.warnings.get_state(identifier)
        if state == "error":
            raise OctaveError(message, identifier)
        if state == "on":
            self.warnings.last_warning = message, identifier
            if self.warnings.modes["quiet"] == "off":
                self.write_error(f"warning: {message}\n")

    def write_error(self, string: str) -> None:
        self.stdout.flush()
        self.write_transcript(string)
        self.stderr.write(string)
        self.stderr.flush()

    def show(self, name: str, value: Value) -> None:
        """Print `name = value`, as a statement without a semicolon does."""
        if self.settings.get("silent_functions") and self.get_frame(1):
            return
        self.stdout.write(format_named_value(name, value, self.get_state(DisplayOptions)))

    def _show_ans(self, result: Results, previous: Value | None) -> Value | None:
        for value in to_value_list(result):
            if value is not None:
                self.show("ans", value)
        return update_ans(result, previous)

    def resolve_path(self, name: str) -> str:
        """Return the absolute Python path for an Octave file name. All file access uses this."""
        name = os.path.expanduser(decode_octave_string(name, "surrogateescape"))
        return os.path.normpath(os.path.join(self.cwd, name))

    def open_file(self, path: str, mode: str = "r", permissions: int = 0o666) -> IO[bytes]:
        """Open a result of `resolve_path` in binary mode. Raise `OSError` on failure."""
        for watcher in self.file_watchers:
            watcher(path, mode)
        return open_bytes(path, mode, permissions)

    def replace_file(self, path: str) -> AbstractContextManager[IO[bytes]]:
        """Like `with open_file(path, "w")`, but a failure leaves the old file intact."""
        for watcher in self.file_watchers:
            watcher(path, "w")
        return replace_atomically(path)

    def get_source_encoding(self, directory: str) -> str:
        """Return the encoding from `dir_encoding`, else `.oct-config`, else `mfile_encoding`."""
        if directory in self.directory_encodings:
            encoding = self.directory_encodings[directory]
        else:
            encoding = read_configured_encoding(directory)
        return encoding or str(self.settings.get("mfile_encoding", DEFAULT_ENCODING))

    def load_file(self, file: str) -> CodeUnit:
        try:
            with open(file, "rb") as stream:
                data = stream.read(4 * MAX_SOURCE_BYTES)
        except OSError as error:
            raise OctaveError(
                encode_octave_string(f"could not open file {file}: {error.strerror}")
            ) from None
        encoding = DEFAULT_ENCODING
        if not data.isascii():
            encoding = self.get_source_encoding(get_config_directory(file))
        source = Source(decode_text(data, encoding), file)
        return CodeUnit(self, source, self.compile(source))

    def compile(self, source: Source) -> CompiledModule:
        compiler = compile_cached if source.file else compile_source
        return compiler(source, self.functions.builtin_names)

    def load_text(self, text: str, scope: CodeUnit | None = None, nout: int = 0) -> CodeUnit:
        """Return the cached unit for the Python string `text`, an expression if `nout` > 0."""
        key = text, scope, nout
        if key not in self._eval_cache:
            if len(self._eval_cache) >= _MAX_CACHED_EVAL_COUNT:
                self._eval_cache.clear()
            source = Source(text)
            compiled = compile_source(source, self.functions.builtin_names, nout)
            self._eval_cache[key] = CodeUnit(self, source, compiled, scope)
        return self._eval_cache[key]

    def get_argument_texts(self) -> Sequence[str]:
        """Return the source text of each argument of the running builtin."""
        frame = self.get_frame()
        return frame.argument_texts if frame else []

    def get_frame(self, level: int = 0) -> stack.Frame | None:
        """Return the frame that called the running builtin, or its caller `level` calls up."""
        if level:
            return next(islice(stack.iterate_calls(self), level, None), None)
        return stack.get_current_frame(self)

    def open_workspace(self, level: int = 0) -> AbstractContextManager[Workspace]:
        """Return a context manager that provides the variables of `get_frame(level)`."""
        frame = self.get_frame(level)
        return stack.open_workspace(frame) if frame else self.open_base_workspace()

    def open_base_workspace(self) -> AbstractContextManager[Workspace]:
        self.jit.write_back_variables()
        return nullcontext(self.base)

    def add_return_callback(self, callback: Callable[[], object]) -> None:
        """Call `callback` when the running function returns, as the option "local" requires."""
        frame = self.get_frame()
        if frame and frame.workspace and frame.workspace.function:
            frame.workspace.return_callbacks.append(callback)

    def change_setting(self, name: str, value: Value) -> None:
        self.settings[name] = value
        recursion_depth = self.settings.get("max_recursion_depth", MAX_RECURSION_DEPTH)
        stack_depth = self.settings.get("max_stack_depth", MAX_STACK_DEPTH)
        assert isinstance(recursion_depth, int | float) and isinstance(stack_depth, int | float)
        depth = int(min(recursion_depth, stack_depth))
        self.calls_left = max(0, self.calls_left + depth - self.max_recursion_depth)
        self.max_recursion_depth = depth

    def change_directory(self, directory: str) -> None:
        if directory != self.cwd:
            self.cwd = directory
            self.functions.invalidate_call_sites()

    def refresh_windows(self) -> None:
        """Flush the output and redraw the figures. Call this before blocking."""
        self.stdout.flush()
        for state in list(self._states.values()):
            if hasattr(state, "refresh"):
                state.refresh()

    def run_unit(self, unit: CodeUnit, workspace: Workspace | None = None) -> Any:
        """Return the result of `unit.run` in `workspace`, by default the current one."""
        if self.calls_left == 0:
            raise_recursion_error()
        self.calls_left -= 1
        try:
            if workspace is None:
                with self.open_workspace() as current:
                    return unit.run(current)
            with workspace.activate():
                return unit.run(workspace)
        finally:
            self.calls_left += 1

    def run_file(self, file: str, workspace: Workspace | None = None) -> None:
        """Run a script or call a function file. `ex-1.m` is no valid name, so is a script."""
        unit = self.load_file(file)
        if unit.compiled.is_function_file and unit.name.isascii() and unit.name.isidentifier():
            self.functions.get_main_function(unit).call(0)
        else:
            self.run_unit(unit, workspace)

    def _load_text_in_current_scope(self, text: str, nout: int) -> CodeUnit:
        frame = self.get_frame()
        return self.load_text(text, frame.unit.scope if frame else None, nout)

    def execute(self, text: str, workspace: Workspace | None = None) -> bool:
        """Run the statements in the Python string `text`. Return True if `return` ended them."""
        return self.run_unit(self._load_text_in_current_scope(text, 0), workspace) == "return"

    def evaluate(self, text: str, nout: int = 1, workspace: Workspace | None = None) -> list[Value]:
        """Return the first `nout` values of the expression in the Python string `text`."""
        results = self.run_unit(self._load_text_in_current_scope(text, nout), workspace)
        if not results:
            raise make_missing_result_error()
        return [get_output(results, index) for index in range(nout)]

    def resolve_function(self, value: Value, label: str = "feval: FUNC") -> FunctionHandle:
        """Return the function for `value`, a callable or a name. `label` starts the error."""
        if is_callable(value):
            return to_function_handle(value)
        if not is_string(value):
            raise OctaveError(f"{label} must be a string or function handle")
        name = to_octave_string(value)
        function = self.find_dispatching_function(name)
        if function is None:
            raise self.functions.make_undefined_error(name)
        return function

    def find_dispatching_function(self, name: str) -> FunctionHandle | None:
        """Return what a call to `name` runs, which for objects is their method, or None."""
        function = self.find_function(name)
        if function is None and name in self.functions.overloaded_names:
            return self.load_text("").make_handle(name)
        return function and self.functions.add_dispatch(name, function)

    def find_function(self, name: str) -> FunctionHandle | None:
        """Return the function `name` as seen from the running code, or None."""
        frame = self.get_frame()
        return frame.unit.find(name) if frame else self.functions.find(name)

    def call(self, name: str, *args: Value, nout: int = 1) -> Any:
        """Call the builtin `name`, even if shadowed, and return as `FunctionHandle.call` does."""
        function = self.functions.find_builtin(name)
        if function is None:
            raise self.functions.make_undefined_error(name)
        return function.call(nout, *args)
