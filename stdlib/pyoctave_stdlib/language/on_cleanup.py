"""`onCleanup`: an object that calls a function when its last reference is released."""

from weakref import WeakSet
lazy from collections.abc import Callable

from pyoctave.runtime.builtin import builtin
from pyoctave.runtime.classes import BuiltinObject, declare_class, method
from pyoctave.runtime.interpreter import Exit, Interpreter
from pyoctave.values.errors import OctaveError
from pyoctave.values.types import FunctionHandle, Value


@declare_class("onCleanup", is_handle=True)
class OnCleanup(BuiltinObject):
    """A handle object that calls its action when it is finalized.

    CPython finalizes an object when its reference count reaches zero, which is when Octave does.
    """

    __slots__ = ("__weakref__", "_action", "_text")

    def __init__(self, interp: Interpreter, action: FunctionHandle) -> None:
        super().__init__(interp)
        self._text = action.text
        self._action: Callable[[int], object] | None = action.call

    @method("disp")
    def format_action(self) -> str:
        return f"onCleanup ({'' if self._text[0] == '@' else '@'}{self._text})\n"

    def get_state(self) -> Value:
        return float(id(self))

    def run_action(self) -> None:
        """Call the action, at most once. An error or `exit` in it becomes a warning."""
        action, self._action = self._action, None
        try:
            if action:
                action(0)
        except Exception as exception:
            message = self.interp.record_error(exception).message
            heading = "warning: onCleanup: error caught while executing cleanup function:"
            self.interp.write_error(f"{heading}\n{message}\n")
        except Exit:
            self.interp.write_error("warning: onCleanup: exit is ignored in a cleanup function\n")

    __del__ = run_action


class PendingCleanups:
    """Weak references to a session's `OnCleanup` objects, to run their actions at exit."""

    def __init__(self, interp: Interpreter) -> None:
        self.objects: WeakSet[OnCleanup] = WeakSet()
        interp.exit_callbacks.insert(0, self._run_all)

    def _run_all(self) -> None:
        for cleanup in list(self.objects):
            cleanup.run_action()


@builtin("onCleanup")
def on_cleanup(action: Value, *, interp: Interpreter) -> OnCleanup:
    """guard = onCleanup (f)

    A value that calls `f` once it is cleared, as when its function returns or fails.

    Example: guard = onCleanup (@() disp ("done")); clear guard
    """
    if not isinstance(action, FunctionHandle):
        raise OctaveError("onCleanup: argument must be a function handle")
    cleanup = OnCleanup(interp, action)
    interp.get_state(PendingCleanups).objects.add(cleanup)
    return cleanup
