"""Resolves names to functions, and invalidates the call sites when a resolution changes."""

import os
from collections.abc import Container
from functools import partial
from importlib import import_module
from weakref import WeakSet

from pyoctave.compiler.compiled_module import MANGLE_SUFFIX
from pyoctave.runtime import stack
from pyoctave.runtime.builtin import MATLAB_PACKAGE, Builtin, find_declaration
from pyoctave.runtime.code_unit import CodeUnit, UserFunction
from pyoctave.runtime.functions import NamedHandle, Script
from pyoctave.runtime.namespaces import NamespaceFunction
from pyoctave.runtime.overloads import OverloadedFunction
from pyoctave.values.conversion import encode_octave_string
from pyoctave.values.errors import OctaveError, make_unsupported_error
from pyoctave.values.indexing import index
from pyoctave.values.types import PROTOCOL_METHODS, FunctionHandle, OctaveClass, Results, Value
from pyoctave_stdlib.index import MODULES, PACKAGES
lazy from pyoctave.runtime.protocols import FileLoader
lazy from pyoctave.runtime.undefined_names import (
    find_providing_package,
    is_known_elsewhere,
    suggest_name,
)

type FileStamp = tuple[int, int]  # modification time in nanoseconds, and size

_BUILTIN_NAMESPACES = {
    name.rsplit(".", depth)[0]
    for name in MODULES
    if "." in name
    for depth in range(1, name.count(".") + 1)
}


def _read_stamp(path: str) -> FileStamp | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _list_code_entries(directory: str) -> frozenset[str]:
    """Return the names of the `.m` files and `+namespace` directories in `directory`."""
    try:
        names = os.listdir(directory)
    except OSError:
        return frozenset()
    return frozenset(name for name in names if name[-2:] == ".m" or name[0] == "+")


class FunctionResolver:
    """The lookup order is: subfunctions, `private/`, defined by a script, the path, builtins.

    A call site keeps the function that it resolved to until `invalidate_call_sites`.
    """

    builtin_names = MODULES.keys()
    builtin_packages = PACKAGES  # of each builtin that is not in Octave's core

    def __init__(self, interp: FileLoader[CodeUnit]) -> None:
        self.interp = interp
        self.path: list[str] = []  # absolute directories, searched after the working directory
        self.defined: dict[str, UserFunction] = {}
        self.linked_units: WeakSet[CodeUnit] = WeakSet()
        self.generation = 0  # incremented whenever a name may resolve differently
        self.overloaded_names: set[str] = set()  # the methods of the classes that are loaded
        self.loaded_packages: set[str] = set()
        self._undispatched_handles: WeakSet[FunctionHandle] = WeakSet()
        self._builtins: dict[str, Builtin] = {}
        # Call sites link to copies, which `register_class` redirects without affecting `builtin`.
        self._linked_builtins: dict[str, Builtin] = {}
        self._files: dict[str, tuple[FileStamp | None, UserFunction | Script]] = {}
        self._listings: dict[str, tuple[FileStamp | None, frozenset[str]]] = {}

    def find(self, name: str, unit: CodeUnit | None = None) -> FunctionHandle | None:
        """Return the `UserFunction`, `Script`, `Builtin` or `NamespaceFunction` for `name`."""
        function = self._find_in_cached_listings(name, unit)
        if function is None and self.refresh():
            function = self._find_in_cached_listings(name, unit)
        return function or self._find_later_definition(name, unit)

    def _find_in_cached_listings(self, name: str, unit: CodeUnit | None) -> FunctionHandle | None:
        if unit is not None:
            if subfunction := unit.subfunctions.get(name) or unit.scope.subfunctions.get(name):
                return subfunction
            if directory := os.path.dirname(unit.scope.source.file):
                if os.path.basename(directory) != "private":
                    directory = os.path.join(directory, "private")
                if f"{name}.m" in self._get_listing(directory):
                    return self.load(os.path.join(directory, f"{name}.m"))
        if name in self.defined:
            return self.defined[name]
        file = self.find_file(name)
        function = self.load(file) if file else self.find_builtin(name)
        if function is None and self.is_package(name):
            return NamespaceFunction(self, name)
        return function

    def is_package(self, name: str) -> bool:
        """Return True if `name` is a `+name` directory, or the prefix of a dotted builtin name."""
        if name in _BUILTIN_NAMESPACES:
            return True
        *namespaces, last_name = name.split(".")
        directories = self._get_search_directories(namespaces)
        return any(f"+{last_name}" in self._get_listing(directory) for directory in directories)

    def _get_search_directories(self, namespaces: list[str]) -> list[str]:
        components = [f"+{namespace}" for namespace in namespaces]
        return [os.path.join(root, *components) for root in (self.interp.cwd, *self.path)]

    def _find_later_definition(self, name: str, unit: CodeUnit | None) -> UserFunction | None:
        """Return a function that a running script defines further down, or before `clear all`."""
        units = [frame.unit for frame in stack.iterate_frames(self.interp)]
        for candidate in [unit.scope, *units] if unit else units:
            for function in candidate.functions.values():
                if function.name == name and not candidate.subfunctions.get(name):
                    return function
        return None

    def find_builtin(self, name: str) -> Builtin | None:
        if name not in self._builtins:
            if name not in MODULES:
                return None
            import_module(f"pyoctave_stdlib.{MODULES[name]}")
            declaration = find_declaration(name)
            assert declaration, "the index is out of date: run `make index`"
            self._builtins[name] = Builtin(declaration, self.interp)
        return self._builtins[name]

    def is_visible(self, name: str) -> bool:
        """Return True for a builtin that Octave would have now. The others can only be called."""
        return name in MODULES and (name not in PACKAGES or PACKAGES[name] in self.loaded_packages)

    def get_package_names(self) -> list[str]:
        """Return the packages that `pkg load` accepts."""
        return sorted(set(PACKAGES.values()) - {MATLAB_PACKAGE})

    def resolve_call_site(self, name: str, unit: CodeUnit, is_bare: bool) -> FunctionHandle | None:
        """Return what a call to `name` in `unit` links to. `is_bare` means it has no `(...)`."""
        function = unit.find(name)
        if is_bare and isinstance(function, Builtin) and not self.is_visible(name):
            return None
        if name in self.overloaded_names:
            if function is None and not is_bare:
                function = FunctionHandle.from_callable(
                    name, partial(self._find_and_call, name, unit)
                )
            return function and OverloadedFunction(name, function)
        if isinstance(function, Builtin):
            if name not in self._linked_builtins:
                self._linked_builtins[name] = Builtin(function.declaration, self.interp)
            return self._linked_builtins[name]
        return function

    def _find_and_call(self, name: str, unit: CodeUnit, nout: int, *args: Value) -> Results:
        """Call a name that was only a method when it was linked, with no object to dispatch on."""
        if function := unit.find(name):
            return function.call(nout, *args)
        return self.call_undefined(name, False, nout, *args)

    def call_undefined(self, name: str, is_bare: bool, nout: int, *args: Value) -> Results:
        """Index the variable `name` if `assignin` added it to the Python locals, or else raise."""
        frame = next(stack.iterate_frames(self.interp))
        value = None if frame.workspace else frame.python_frame.f_locals.get(name + MANGLE_SUFFIX)
        if value is None:
            raise self.make_undefined_error(name, frame, is_bare)
        return index(value, args, name, nout) if args else value

    def register_class(self, octave_class: OctaveClass) -> None:
        """Make the call sites and handles of the names that `octave_class` overloads dispatch."""
        names = octave_class.method_names - PROTOCOL_METHODS - self.overloaded_names
        self.overloaded_names |= names
        for unit in list(self.linked_units):
            unit.invalidate_call_sites(names)
        # Python loads a callee before its arguments, one of which may be creating the instance.
        for name in names & self._linked_builtins.keys():
            target = OverloadedFunction(name, self._builtins[name])
            self._linked_builtins.pop(name).redirect_calls(target)
        for handle in [handle for handle in self._undispatched_handles if handle.name in names]:
            self._undispatched_handles.remove(handle)
            self.track_handle(handle)

    def add_dispatch(self, name: str, function: FunctionHandle) -> FunctionHandle:
        """Return `function`, behind a check for objects if a loaded class has a method `name`."""
        return OverloadedFunction(name, function) if name in self.overloaded_names else function

    def make_handle(self, name: str, unit: CodeUnit) -> NamedHandle:
        return NamedHandle(name, unit, unit.find(name))

    def track_handle(self, handle: FunctionHandle) -> None:
        """Make `handle` dispatch on objects, now or once a class overloads its name."""
        if handle.name in self.overloaded_names:
            function = FunctionHandle.from_callable(handle.name, handle.call)
            handle.call = OverloadedFunction(handle.name, function).call
        else:
            self._undispatched_handles.add(handle)

    def find_file(self, name: str) -> str | None:
        """Return the first `name.m` on the path."""
        *namespaces, last_name = name.split(".")
        for directory in self._get_search_directories(namespaces):
            if f"{last_name}.m" in self._get_listing(directory):
                return os.path.join(directory, f"{last_name}.m")
        return None

    def get_user_function_names(self) -> set[str]:
        listings = map(self._get_listing, (self.interp.cwd, *self.path))
        file_names = {entry[:-2] for listing in listings for entry in listing if entry[0] != "+"}
        return file_names | {*self.defined}

    def _get_listing(self, directory: str) -> frozenset[str]:
        if directory not in self._listings:
            self._listings[directory] = _read_stamp(directory), _list_code_entries(directory)
        return self._listings[directory][1]

    def load(self, file: str) -> UserFunction | Script:
        """Return the main function or the script in `file`, cached until the file changes."""
        if file not in self._files:
            stamp, unit = _read_stamp(file), self.interp.load_file(file)
            if unit.compiled.is_function_file:
                self._files[file] = stamp, self.get_main_function(unit)
            else:
                self._files[file] = stamp, Script(unit, self.interp.run_unit)
        return self._files[file][1]

    def get_main_function(self, unit: CodeUnit) -> UserFunction:
        """Return the first function of `unit`, named after the file. The rest are subfunctions."""
        function, *subfunctions = unit.functions.values()
        unit.subfunctions |= {subfunction.name: subfunction for subfunction in subfunctions}
        if function.name != unit.name:
            message = f"function name '{function.name}' does not agree with function filename"
            self.interp.warn(
                encode_octave_string(f"{message} '{unit.source.file}'"),
                "Octave:function-name-clash",
            )
            unit.aliases[function.name] = unit.name
            function.name = unit.name
        return function

    def define_unit_function(self, unit: CodeUnit, symbol: str) -> None:
        self.define_function(unit.functions[symbol])

    def define_function(self, function: UserFunction) -> None:
        if self.defined.get(function.name) is not function:
            self.defined[function.name] = function
            self.invalidate_call_sites()

    def get_loaded_function_names(self) -> set[str]:
        return {*self.defined, *(function.name for _, function in self._files.values())}

    def clear_functions(self, names: Container[str]) -> None:
        """Unload the user functions `names` and their persistent variables, unless locked."""

        def should_clear(function: UserFunction | Script) -> bool:
            is_locked = isinstance(function, UserFunction) and function.is_locked
            return function.name in names and not is_locked

        defined = list(filter(should_clear, self.defined.values()))
        files = [file for file, (_, function) in self._files.items() if should_clear(function)]
        for function in defined:
            function.persistent.clear()
            del self.defined[function.name]
        for file in files:
            del self._files[file]
        if defined or files:
            self.invalidate_call_sites()

    def refresh(self, rescan: bool = False) -> bool:
        """Evict the files and listings that changed on disk, and return True if there were any.

        `rescan` lists each directory again, since its time stamp may be too coarse to change.
        """
        directories = [
            directory
            for directory, (stamp, entries) in self._listings.items()
            if _read_stamp(directory) != stamp
            or (rescan and _list_code_entries(directory) != entries)
        ]
        files = [file for file, (stamp, _) in self._files.items() if _read_stamp(file) != stamp]
        for directory in directories:
            del self._listings[directory]
        for file in files:
            del self._files[file]
        if directories or files:
            self.invalidate_call_sites()
        return bool(directories or files)

    def invalidate_call_sites(self) -> None:
        """Unlink all call sites. Call this after changing `path` or the working directory."""
        self.generation += 1
        for unit in list(self.linked_units):
            unit.invalidate_call_sites()
        self.linked_units.clear()

    def make_undefined_error(
        self, name: str, frame: stack.Frame | None = None, is_bare: bool = False
    ) -> OctaveError:
        """Return the error for `name`. `is_bare` means that it was written like a variable."""
        code = frame.unit.source.text if frame else ""
        if name not in MODULES and is_known_elsewhere(name, code, is_bare):
            error = make_unsupported_error(f"the function '{name}'")
            package = find_providing_package(name)
            error.note = package and f"it belongs to Octave's {package} package"
            return error
        location, variables = "", []
        if frame is not None:
            location = " " + frame.unit.call_sites.format_location(frame.source_offset)
            with stack.open_workspace(frame) as workspace:
                variables = workspace.get_names()
        note = suggest_name(name, variables, [*self.get_user_function_names(), *MODULES], code)
        return OctaveError(f"'{name}' undefined{location}", "Octave:undefined-function", note)
