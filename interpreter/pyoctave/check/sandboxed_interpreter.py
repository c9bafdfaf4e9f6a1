"""The interpreter that runs a submission: confined to its folder, and watched."""

import glob
import math
import os
import shutil
from collections.abc import Callable
from typing import Any, NoReturn

from pyoctave.check.constructs import OPERATOR_FUNCTIONS, calls_in, constructs_in
from pyoctave.check.instrumentation import (
    ASSIGNED_AT,
    Recorder,
    RememberingFigures,
    RememberingWorkspace,
    WatchedClock,
    assignment_places,
    with_assignments_noted,
)
from pyoctave.check.job import Job
from pyoctave.check.sandbox import is_inside
from pyoctave.compiler.compiled_module import CompiledModule
from pyoctave.compiler.module import compile_block
from pyoctave.graphics.figures import Figures
from pyoctave.runtime.clock import Clock
from pyoctave.runtime.code_unit import CodeUnit
from pyoctave.runtime.function_resolver import FunctionResolver
from pyoctave.runtime.interpreter import Interpreter
from pyoctave.runtime.random_streams import RandomGenerators
from pyoctave.runtime.stack import get_stack_locations
from pyoctave.syntax import nodes as n
from pyoctave.syntax.parser import parse
from pyoctave.syntax.source import Source
from pyoctave.values.conversion import get_shape
from pyoctave.values.display import format_named_value
from pyoctave.values.display_options import DisplayOptions
from pyoctave.values.errors import Location, OctaveError
from pyoctave.values.types import FunctionHandle, Value

CONFINED = "pyoctave:confined"
UNTOUCHED = 10**9  # the time stamp of a file that was handed to the script
_MOST_FILES = 200
# These only look for a file. To them, one outside the folder is simply not there.
_LOOKERS = {"addpath", "rmpath", "genpath", "exist", "isfile", "isfolder", "isdir"}


class WatchedFunction(FunctionHandle):
    """A builtin that is called through `watch`. Machine code never replaces it."""

    __slots__ = ("_function", "_watch")

    def __init__(self, function: FunctionHandle, watch: Callable[..., Any]) -> None:
        self.name, self.call = function.name, self._call
        self._function, self._watch = function, watch

    def _call(self, nout: int, *args: Value) -> Any:
        return self._watch(self._function, nout, *args)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._function, name)


class WatchedFunctions(FunctionResolver):
    interp: MarkingSession

    def find_builtin(self, name: str) -> Any:
        function, rules = super().find_builtin(name), self.interp.job.rules
        is_ruled = {name, OPERATOR_FUNCTIONS.get(name)} & {*rules.required, *rules.forbidden}
        if function and (is_ruled or name in _LOOKERS):
            return WatchedFunction(function, self.interp.call_watched)
        return function

    def _find_later_definition(self, name: str, unit: CodeUnit | None) -> Any:
        """Downloads rename files, so a function is found by the name that it declares, too."""
        return super()._find_later_definition(name, unit) or self.interp.declared_function(name)


class MarkingSession(Interpreter):
    def __init__(self, job: Job, folder: str) -> None:
        self.job, self.folder = job, folder
        self.output = Recorder(job.limits.output_mb * 2**20)
        self._typed = job.input.encode().decode("latin-1").splitlines()[::-1]
        super().__init__(self.output, Recorder(job.limits.output_mb * 2**20), self._next_line)
        self.cwd = os.path.join(folder, os.path.dirname(job.script)).rstrip(os.sep)
        self.base: RememberingWorkspace = RememberingWorkspace(self)
        self.functions = WatchedFunctions(self)
        self.functions.path = sorted({os.path.dirname(os.path.join(folder, f)) for f in job.files})
        self.clock = WatchedClock(job.variation)
        self.figures = RememberingFigures(self)
        self.set_state(Clock, self.clock)
        self.set_state(Figures, self.figures)
        self.sleep = self.clock.sleep
        self.file_watchers.append(self._note_file)
        self.trees: dict[str, n.Block] = {}
        self.assigned_at: dict[str, list[int]] = {}
        self.read: set[str] = set()
        self.written: set[str] = set()
        self.borrowed: set[str] = set()
        self.defined: set[str] = set()
        self.used: set[str] = set()
        self.forbidden: dict[str, Location] = {}
        self.used_chance = self.is_confined = False
        self.refusal: OctaveError | None = None
        self._only_looks = False
        self._last_echoes: dict[str, tuple[str, Value]] = {}

    def prepared(self, text: str) -> CodeUnit:
        """The marker's own code, to which the assignment's rules do not apply."""
        source = Source(text)
        return CodeUnit(self, source, super().compile(source))

    def place_of_assignment(self, name: str) -> int | None:
        noted = self.base.get(ASSIGNED_AT + name) or self.assigned_at.get(name, [None])[-1]
        return int(noted) if isinstance(noted, int | float) else None

    def get_state(self, kind: Any) -> Any:
        is_new = kind is RandomGenerators and self.find_state(kind) is None
        found = super().get_state(kind)
        if is_new:
            found.seed_all(self.job.variation + 1)
            self.used_chance = True
        return found

    def _next_line(self, prompt: str) -> str | None:
        return self._typed.pop() if self._typed else None

    def show(self, name: str, value: Value) -> None:
        """A missing semicolon in a long loop costs nothing: only its last value is kept."""
        frame = self.get_frame()
        if self.stdout is not self.output or frame is None:
            return super().show(name, value)
        statement = f"{frame.unit.name}:{frame.source_offset}:{name}"
        if self.output.echoed[statement] > self.job.echo_room:
            self._last_echoes[statement] = name, value
        else:
            self._echo(statement, name, value)
        return None

    def _echo(self, statement: str, name: str, value: Value) -> None:
        if isinstance(value, str) or math.prod(get_shape(value)) <= self.job.echo_room:
            text = format_named_value(name, value, self.get_state(DisplayOptions))
            self.output.echoed[statement] += len(text)
            self.output.write(text, statement)

    def close(self) -> None:
        while self._last_echoes:
            statement = next(iter(self._last_echoes))
            self._echo(statement, *self._last_echoes.pop(statement))
        super().close()

    def call_watched(self, function: FunctionHandle, nout: int, *args: Value) -> Any:
        self.note_use(function.name)
        if function.name in OPERATOR_FUNCTIONS:
            self.note_use(OPERATOR_FUNCTIONS[function.name])
        self._only_looks = function.name in _LOOKERS
        try:
            return function.call(nout, *args)
        finally:
            self._only_looks = False

    def refuse(self, what: str) -> NoReturn:
        error = OctaveError(f"{what} is not allowed when work is marked", CONFINED)
        error.stack = get_stack_locations(self)
        self.refusal = self.refusal or error
        raise error

    def resolve_path(self, name: str) -> str:
        path = super().resolve_path(name)
        if self._only_looks and not is_inside(path.replace("\0", ""), self.folder):
            return os.path.join(self.folder, ".outside", "nothing")
        self._guard(path)
        if self.job.borrow_from:
            self._borrow(os.path.relpath(path, self.folder))
        if not os.path.exists(path):  # what works on Windows must work here
            files = (os.path.join(self.folder, file) for file in self.job.files)
            path = next((file for file in files if file.casefold() == path.casefold()), path)
        return path

    def _guard(self, path: str) -> None:
        if "\0" in path or not is_inside(path, self.folder):
            self.refuse("using a file outside the script's own folder")

    def _borrow(self, name: str) -> None:
        """Copy in the solution's neighbours that a name may stand for."""
        origin = self.job.borrow_from
        patterns = ["*"] if name == "." else [name, glob.escape(name) + ".*", name + "/*"]
        for match in (found for one in patterns for found in glob.glob(one, root_dir=origin)):
            source, copy = os.path.join(origin, match), os.path.join(self.folder, match)
            if os.path.isfile(source) and not os.path.exists(copy) and match not in self.written:
                os.makedirs(os.path.dirname(copy), exist_ok=True)
                shutil.copyfile(source, copy)
                os.utime(copy, (UNTOUCHED, UNTOUCHED))
                self.borrowed.add(match)
        if name in self.borrowed and not self._only_looks:
            self.read.add(name)  # `copyfile` and the like never tell the watchers

    def _note_file(self, path: str, mode: str) -> None:
        self._guard(path)
        is_read = mode.strip("bt") == "r"
        (self.read if is_read else self.written).add(os.path.relpath(path, self.folder))
        if len(self.written) > _MOST_FILES:
            self.refuse(f"writing more than {_MOST_FILES} files")

    def load_file(self, file: str) -> CodeUnit:
        origin = self.job.borrow_from
        if not (origin and is_inside(file, origin)):
            origin = self.folder
            self._guard(file)
        self.read.add(os.path.relpath(file, origin))
        return super().load_file(file)

    def declared_function(self, name: str) -> Any:
        for file, content in self.job.files.items():
            if file.endswith(".m") and name.encode() in content and b"function" in content:
                try:
                    unit = self.load_file(os.path.join(self.folder, file))
                except OctaveError:
                    if len(self.job.files) > 1 and name not in file and self.job.script:
                        continue  # a broken draft that nothing needs
                    raise
                for function in unit.functions.values():
                    if function.name == name:
                        return function
        return None

    def call(self, name: str, *args: Value, nout: int = 1) -> Any:
        """What the library calls for its own purposes is not the student's use."""
        function = FunctionResolver.find_builtin(self.functions, name)
        return function.call(nout, *args) if function else super().call(name, *args, nout=nout)

    def note_use(self, name: str, where: Location | None = None) -> None:
        self.used.add(name)
        if name in self.job.rules.forbidden and name not in self.forbidden:
            self.forbidden[name] = where or next(
                iter(get_stack_locations(self)), Location("", "", 0, 0, "")
            )

    def _apply_rules(self, source: Source, tree: n.Block) -> None:
        rules = self.job.rules
        if not (rules.required or rules.forbidden):
            return
        own = {node.name for node in n.walk(tree) if isinstance(node, n.Function)}
        own |= self.functions.get_user_function_names()
        # A required builtin must really be called, whereas naming a forbidden one is enough.
        named = ({*rules.forbidden} - own) | ({*rules.required} & own)
        uses = [(call.name, call.pos) for call in calls_in(tree) if call.name in named]
        for name, position in (*constructs_in(tree), *uses):
            self.note_use(name, source.get_location(position) if source.file else None)

    def load_text(self, text: str, scope: CodeUnit | None = None, nout: int = 0) -> CodeUnit:
        """The rules hold for `eval` too."""
        unit = super().load_text(text, scope, nout)
        if self.job.rules.required or self.job.rules.forbidden:
            self._apply_rules(unit.source, parse(unit.source))
        return unit

    def compile(self, source: Source) -> CompiledModule:
        tree = parse(source)
        self._apply_rules(source, tree)
        self.trees[source.file] = tree
        if source.file == os.path.join(self.folder, self.job.script):
            self.assigned_at = assignment_places(tree)
            unclear = {name for name, places in self.assigned_at.items() if len(places) > 1}
            tree = with_assignments_noted(tree, unclear)
        return compile_block(source, tree, self.functions.builtin_names)
