"""The Octave call stack. It is read from Python's own, so a call costs no bookkeeping.

The `interp` parameters select one interpreter's frames, since interpreters can call each other.
"""

import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from types import FrameType, TracebackType
from typing import NamedTuple

from pyoctave.compiler.compiled_module import MANGLE_SUFFIX, OUTLINED_PREFIX, SCRIPT_SYMBOL
from pyoctave.runtime.code_unit import CodeUnit
from pyoctave.runtime.workspace import Workspace
from pyoctave.values.errors import Location


class Frame(NamedTuple):
    """A frame of generated code. `line` is a generated line, or None for the one now executing."""

    python_frame: FrameType
    unit: CodeUnit
    line: int | None = None

    @property
    def source_offset(self) -> int:
        # Python computes `f_lineno` by scanning the line table, so it is read only on demand.
        return self.unit.compiled.line_offsets[self.line or self.python_frame.f_lineno or 0]

    @property
    def location(self) -> Location:
        return self.unit.get_location(self.source_offset, self.python_frame.f_code.co_name)

    @property
    def argument_texts(self) -> list[str]:
        """The arguments of the call in progress, as `func2str` would format them."""
        return self.unit.call_sites.get_argument_texts(self.source_offset)

    @property
    def workspace(self) -> Workspace | None:
        """The frame's workspace, or None if its variables are Python locals."""
        return self.python_frame.f_globals.get("workspace")


def _iterate_generated_frames(frame: FrameType | None) -> Iterator[tuple[FrameType, int | None]]:
    while frame is not None:
        if frame.f_code.co_filename == "<octave>":
            yield frame, None
        frame = frame.f_back


def _find_unit(interp: object, frame: FrameType) -> CodeUnit | None:
    code = frame.f_code
    if code.co_filename != "<octave>" or code.co_name == "<module>":
        return None
    unit = frame.f_builtins["unit"]
    return unit if unit.interp is interp else None


def _convert_frames(
    interp: object, python_frames: Iterable[tuple[FrameType, int | None]]
) -> Iterator[Frame]:
    """Yield the Octave frames. An outlined block or a fragment replaces the frame that runs it."""
    is_replaced = False
    for frame, line in python_frames:
        if unit := _find_unit(interp, frame):
            if not is_replaced:
                yield Frame(frame, unit, line)
            name = frame.f_code.co_name
            is_outlined = name.startswith(OUTLINED_PREFIX)
            is_replaced = is_outlined or (unit.is_fragment and name == SCRIPT_SYMBOL)


def iterate_frames(interp: object) -> Iterator[Frame]:
    """Return the running frames, innermost first."""
    return _convert_frames(interp, _iterate_generated_frames(sys._getframe()))


def get_current_frame(interp: object) -> Frame | None:
    """Return the first item of `iterate_frames`, without creating its generators."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        if frame.f_code.co_filename == "<octave>" and (unit := _find_unit(interp, frame)):
            return Frame(frame, unit)
        frame = frame.f_back
    return None


def get_stack_locations(interp: object, traceback: TracebackType | None = None) -> list[Location]:
    """Return the current stack, or the stack at which the exception of `traceback` was raised."""
    start_frame = traceback.tb_frame.f_back if traceback else sys._getframe()
    outer_frames = list(_iterate_generated_frames(start_frame))
    unwound_frames = []
    while traceback is not None:
        unwound_frames.append((traceback.tb_frame, traceback.tb_lineno))
        traceback = traceback.tb_next
    frames = _convert_frames(interp, [*reversed(unwound_frames), *outer_frames])
    # The code that returns a function's outputs has no offset: its errors belong to the caller.
    return [frame.location for frame in frames if frame.source_offset >= 0]


def iterate_calls(interp: object) -> Iterator[Frame]:
    """Yield one frame for each workspace: the current one, its caller's, and so on."""
    frames = list(iterate_frames(interp))
    while frames:
        workspace = frames[0].workspace
        yield frames[0]
        indices = [
            index
            for index, frame in enumerate(frames)
            if workspace and frame.workspace is workspace
        ]
        del frames[: max(indices, default=0) + 1]


def open_workspace(frame: Frame) -> AbstractContextManager[Workspace]:
    """Return a context manager that provides the variables of `frame` by name."""
    frame.unit.interp.jit.write_back_variables()
    workspace = frame.workspace
    return _open_python_locals(frame) if workspace is None else nullcontext(workspace)


@contextmanager
def _open_python_locals(frame: Frame) -> Iterator[Workspace]:
    """Copy the locals of `frame` to a temporary workspace, and write the changes back on exit."""
    code, local_values = frame.python_frame.f_code, frame.python_frame.f_locals
    params = code.co_varnames[1 : code.co_argcount]
    nargin = sum(local_values.get(param) is not None for param in params)
    nargin += len(local_values["extra_args"])
    function = frame.unit.functions.get(code.co_name)
    workspace = Workspace(frame.unit.interp, function, nargin, local_values["nout"])
    before = {key: value for key, value in local_values.items() if key.endswith(MANGLE_SUFFIX)}
    workspace.variables.update(before)
    try:
        yield workspace
    finally:
        after = {name + MANGLE_SUFFIX: workspace.get(name) for name in workspace.get_names()}
        workspace.unlink_variables()
        changes = {
            key: after.get(key) for key in before | after if after.get(key) is not before.get(key)
        }
        if changes:
            frame.python_frame.f_locals.update(changes)
