"""The context of a plotting command: its target axes, argument parsing and object creation."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import Any, overload

lazy import numpy as np

from pyoctave.graphics.figures import Figures
from pyoctave.graphics.objects import GraphicsObject
from pyoctave.graphics.properties import COLOR_ORDER
from pyoctave.graphics.property_access import PropertyPairs, parse_property_pairs, set_properties
from pyoctave.graphics.property_validators import Color
from pyoctave.graphics.screen import Screen
from pyoctave.runtime.builtin import Declaration, declare, make_usage_error
from pyoctave.runtime.interpreter import Interpreter
from pyoctave.values.conversion import get_type_name, to_double_array, to_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_array, is_numeric_or_logical, is_string
from pyoctave.values.types import NDArray, Value
from pyoctave_stdlib.plotting.options import FormatParser, Options, scan_arguments

Command = Callable[..., Any]

VIEW_3D = (-37.5, 30.0)
GRID_ON = {"xgrid": "on", "ygrid": "on", "zgrid": "on"}


class GraphicsSession:
    """The figures of an interpreter, attached to its screen."""

    def __init__(self, interp: Interpreter) -> None:
        self.figures, self.screen = interp.get_state(Figures), interp.get_state(Screen)
        self.screen.attach(self.figures)


class CommandContext:
    """One call of a plotting command. `explicit_parent` is the axes or group passed to it."""

    def __init__(self, name: str, interp: Interpreter, nout: int) -> None:
        self.name, self.interp, self.nout = name, interp, nout
        session = interp.get_state(GraphicsSession)
        self.figures, self.screen = session.figures, session.screen
        self.explicit_parent: GraphicsObject | None = None

    def extract_parent(self, args: Sequence[Value]) -> Sequence[Value]:
        """Return `args` without a leading axes handle or "parent" pair; set `explicit_parent`."""
        objects = self.figures.objects
        for index, arg in enumerate(args):
            if type(arg) is float and arg < 0 and arg in objects:
                obj, previous = objects[arg], args[index - 1] if index else None
                if isinstance(previous, str) and previous.lower() == "parent":
                    self.explicit_parent = obj
                    return (*args[: index - 1], *args[index + 1 :])
                if not index and obj.octave_type in ("axes", "hggroup"):
                    self.explicit_parent = obj
                    return args[1:]
        return args

    @cached_property
    def axes(self) -> GraphicsObject:
        return (
            self.explicit_parent and self.explicit_parent.find_ancestor("axes")
        ) or self.figures.gca()

    @property
    def target(self) -> GraphicsObject:
        """The object that a command such as `title` acts on: an axes, a legend or a colorbar."""
        return (
            self.explicit_parent
            if self.explicit_parent and self.explicit_parent.octave_type == "axes"
            else self.axes
        )

    def begin_plot(self, **settings: Any) -> bool:
        """Unless `hold` is on, clear the axes, apply `settings` and return True."""
        current = self.figures.current
        if current and current["nextplot"] == "new" and not self.explicit_parent:
            self.axes = self.figures.gca(self.figures.create_figure())
        is_replaced = self.figures.prepare_axes(self.axes)
        if is_replaced:
            self.axes.props |= {"box": "on"} | settings
        return is_replaced

    def begin_3d_plot(self, **settings: Any) -> bool:
        return self.begin_plot(box="off", view=VIEW_3D, **settings)

    def add_object(
        self, object_type: str, options: PropertyPairs = (), /, **props: Any
    ) -> GraphicsObject:
        """Return a new object in the axes, with the plain `props` and then the user's `options`."""
        in_group = self.explicit_parent and self.explicit_parent.object_type == "hggroup"
        obj = self.figures.add(
            self.explicit_parent if self.explicit_parent and in_group else self.axes,
            object_type,
            props,
        )
        try:
            set_properties(self.figures, obj, options)
        except OctaveError as error:
            self.figures.delete(obj)
            if error.identifier:
                raise
            message = f"__go_{obj.octave_type}__: {error.message}, unable to create graphics handle"
            raise OctaveError(message, error.identifier, error.note) from None
        self.figures.queue_createfcn(obj)
        return obj

    def take_next_color(self) -> Color:
        props = self.axes.props
        order, index = props.get("colororder", COLOR_ORDER), props.get("colororderindex", 1.0)
        props["colororderindex"] = index % len(order) + 1
        if index >= len(order) and "linestyleorder" in props:
            props["linestyleorderindex"] = self.axes["linestyleorderindex"] + 1
        return tuple(map(float, order[(int(index) - 1) % len(order)]))

    def make_error(self, message: str, note: str = "") -> OctaveError:
        return OctaveError(f"{self.name}: {message}", note=note)

    def make_usage_error(self) -> OctaveError:
        return make_usage_error(self.name)

    def parse_real_array(self, value: Value) -> NDArray:
        """Return the real part of `value` as a new array of doubles."""
        if not is_array(value):
            raise self.make_error(f"wrong type argument '{get_type_name(value)}'")
        return to_double_array(value).real.copy()

    def parse_finite_scalar(self, data: NDArray, argument_label: str) -> float:
        """Return the element of `data`, which must be a finite scalar."""
        if data.size != 1 or not np.isfinite(data).all():
            raise self.make_error(f"{argument_label} must be a finite scalar")
        return data.item()

    def split_numeric_args(
        self, args: Sequence[Value], *counts: int
    ) -> tuple[list[NDArray], list[Value]]:
        """Return the leading numeric `args`, whose number must be in `counts`, and the rest."""
        count = next(
            (index for index, arg in enumerate(args) if not is_numeric_or_logical(arg)), len(args)
        )
        if count not in counts:
            raise self.make_usage_error()
        return list(map(self.parse_real_array, args[:count])), list(args[count:])

    def parse_pairs(self, args: Sequence[Value]) -> list[tuple[str, Value]]:
        return parse_property_pairs(args, self.name)

    def parse_options(
        self,
        args: Sequence[Value],
        flags: Collection[str] = (),
        parse_format: FormatParser | None = None,
        max_data_count: int = 0,
    ) -> Options:
        """Sort `args` into `flags`, formats, properties and up to `max_data_count` other values."""
        options = Options()
        for category, item in scan_arguments(self.name, args, flags, parse_format):
            if category == "flag":
                options.flags.append(item)
            elif category == "format":
                options.style |= item
            elif category == "pairs":
                options.pairs += item
            elif len(options.data) < max_data_count:
                options.data.append(item)
            else:
                raise self.make_error("a property name must be a string")
        return options

    def parse_flags(self, args: Sequence[Value], *flags: str) -> tuple[list[Value], list[str]]:
        """For a command without properties, return the positional arguments and the `flags`."""
        keywords = [to_octave_string(arg).lower() if is_string(arg) else "" for arg in args]
        positional = [arg for arg, keyword in zip(args, keywords) if keyword not in flags]
        return positional, [keyword for keyword in keywords if keyword in flags]

    def apply_properties(
        self, obj: GraphicsObject, pairs: PropertyPairs, is_new: bool = False
    ) -> GraphicsObject:
        """Set the properties of `obj`, and if it `is_new`, queue its `createfcn`."""
        set_properties(self.figures, obj, pairs)
        if is_new:
            self.figures.queue_createfcn(obj)
        return obj

    def set_properties(self, obj: GraphicsObject, args: Sequence[Value]) -> GraphicsObject:
        set_properties(self.figures, obj, self.parse_pairs(args))
        return obj

    def parse_keyword(self, value: Value) -> str:
        """Return the string `value` in lower case."""
        if not is_string(value):
            raise self.make_usage_error()
        return to_octave_string(value).lower()

    def resolve_figure(self, handle: Value) -> GraphicsObject:
        """Return the figure that contains the object `handle`."""
        objects = self.resolve_handles(handle)
        if not objects or objects[0] is self.figures.root:
            raise self.make_error("H must be a valid figure handle")
        return objects[0].figure

    def resolve_handles(self, handles: Value) -> list[GraphicsObject]:
        if not is_numeric_or_logical(handles):
            raise self.make_error("H must be a graphics handle")
        numbers = (
            [handles] if type(handles) is float else to_double_array(handles).ravel("F").tolist()
        )
        try:
            return [self.figures.objects[number] for number in numbers]
        except KeyError as error:
            note = "a handle ends when its object is deleted, or replaced by a plot with hold off"
            raise self.make_error(f"invalid handle (= {error.args[0]:g})", note) from None


@overload
def pop_option(pairs: list[tuple[str, Value]], name: str, default: Value) -> Value: ...
@overload
def pop_option(pairs: list[tuple[str, Value]], name: str, default: None = None) -> Value | None: ...
def pop_option(
    pairs: list[tuple[str, Value]], name: str, default: Value | None = None
) -> Value | None:
    """Remove `name` from `pairs`, and return its last value or `default`."""
    values = [value for key, value in pairs if key.lower() == name]
    pairs[:] = [pair for pair in pairs if pair[0].lower() != name]
    return values[-1] if values else default


def _convert_to_handles(result: Any) -> Any:
    if type(result) is GraphicsObject:
        return result.handle
    if type(result) is list:
        return np.array([obj.handle for obj in result], float).reshape(len(result), 1)
    return tuple(map(_convert_to_handles, result)) if type(result) is tuple else result


def declare_command(
    name: str, function: Command, doc: str = "", takes_axes: bool = True, package: str = ""
) -> None:
    """Declare `function(call, *args)` as a builtin.

    A `GraphicsObject`, or a list of them, in its result becomes handles. Handles and tuples are
    returned only if an output is requested.
    """
    arity = Declaration(name, function, doc)

    def run(*args: Any, interp: Interpreter, nout: int) -> Any:
        call = CommandContext(name, interp, nout)
        rest = call.extract_parent(args) if takes_axes else args
        if not arity.min_argument_count <= len(rest) + 1 <= arity.max_argument_count:
            raise call.make_usage_error()
        result = function(call, *rest)
        if call.figures.created or call.figures.listeners.active:
            call.figures.run_pending_callbacks()
        return (
            _convert_to_handles(result)
            if nout or type(result) not in (GraphicsObject, list, tuple)
            else None
        )

    declare(name, run, doc or function.__doc__ or "", package)


def plot_command(function: Command) -> Command:
    """Declare a command that acts on the current axes, or on one passed as its first argument."""
    declare_command(function.__name__.removesuffix("_"), function)
    return function


def handle_command(function: Command) -> Command:
    """Declare a command that resolves the handles among its arguments itself."""
    declare_command(function.__name__.removesuffix("_"), function, takes_axes=False)
    return function
