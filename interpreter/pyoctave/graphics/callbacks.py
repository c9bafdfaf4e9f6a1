"""Running the callbacks of graphics objects."""

from pyoctave.graphics.objects import GraphicsObject
from pyoctave.values.conversion import (
    count_elements,
    decode_octave_string,
    encode_octave_string,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_string
from pyoctave.values.types import Cell, Value, make_empty_matrix
lazy from pyoctave.runtime.diagnostics import format_error_report
lazy from pyoctave.runtime.interpreter import Interpreter


class Callbacks:
    """`stack` holds the objects whose callbacks are running, the innermost last."""

    def __init__(self, interp: Interpreter) -> None:
        self._interp = interp
        self.stack: list[GraphicsObject] = []

    def run_property(self, obj: GraphicsObject, name: str) -> None:
        """Run the callback that the property `name` of `obj` holds, if it was set."""
        if name in obj.props:
            self.run(obj, obj.props[name].value)

    def run(self, obj: GraphicsObject, callback: Value) -> None:
        """Run code, a function handle, or a cell of a handle and extra arguments.

        As in Octave, an error in `callback` is printed and does not stop the caller.
        """
        interp = self._interp
        self.stack.append(obj)
        try:
            if is_string(callback):
                interp.execute(decode_octave_string(to_octave_string(callback)))
            elif count_elements(callback):
                function, *extra = callback.items() if isinstance(callback, Cell) else [callback]
                interp.resolve_function(function).call(0, obj.handle, make_empty_matrix(), *extra)
        except OctaveError as error:
            interp.write_error(
                encode_octave_string(format_error_report(interp.record_error(error)))
            )
        finally:
            self.stack.pop()
