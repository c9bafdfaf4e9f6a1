"""Opening, choosing, dividing, clearing and closing figures and axes."""

import math

lazy import numpy as np

from pyoctave.graphics import property_validators
from pyoctave.graphics.autoscale import Scales
from pyoctave.graphics.objects import GraphicsObject
from pyoctave.graphics.units import get_in_units
from pyoctave.runtime.arguments import parse_integer_arg, parse_real_arg
from pyoctave.values.conversion import count_elements, decode_octave_string, to_octave_string
from pyoctave.values.errors import OctaveError, make_unsupported_error
from pyoctave.values.predicates import is_numeric_or_logical, is_string
from pyoctave.values.types import BuiltinResult, Cell, Value
from pyoctave_stdlib.plotting.command_context import (
    CommandContext,
    declare_command,
    handle_command,
    plot_command,
    pop_option,
)

Rectangle = tuple[float, float, float, float]


def _with_number(args: tuple[Value, ...]) -> tuple[Value, ...]:
    """`figure 2` gives its number as text."""
    is_digits = args and is_string(args[0]) and to_octave_string(args[0]).isdecimal()
    return (float(to_octave_string(args[0])), *args[1:]) if is_digits else args


@handle_command
def figure(call: CommandContext, *args: Value) -> GraphicsObject:
    """h = figure (), figure (n), figure (..., name, value, ...)

    Open a new figure, or make figure `n` the current one.

    Example: figure (2, "name", "Results")
    """
    figures, number, args = call.figures, 0.0, _with_number(args)
    if args and is_numeric_or_logical(args[0]):
        number = call.parse_real_array(args[0]).item() if count_elements(args[0]) == 1 else 0.0
        if count_elements(args[0]) and not (number >= 1 and number.is_integer()):
            raise call.make_error("N must be figure handle or figure number")
        args = args[1:]
    existing = figures.objects.get(number) if number else None
    chosen = existing or figures.create_figure(number)
    figures.select(chosen)
    return call.apply_properties(chosen, call.parse_pairs(args), is_new=existing is None)


@handle_command
def gcf(call: CommandContext) -> float:
    """h = gcf ()

    The current figure, opened if there is none.

    Example: set (gcf (), "name", "Results")
    """
    return call.figures.gcf().handle


@handle_command
def gca(call: CommandContext) -> float:
    """h = gca ()

    The current axes, made if there is none.

    Example: set (gca (), "fontsize", 14)
    """
    return call.axes.handle


@handle_command
def axes(call: CommandContext, *args: Value) -> GraphicsObject:
    """h = axes (), axes (name, value, ...), axes (h)

    Add an axes to the current figure, or make the axes `h` the current one.

    Example: axes ("position", [0.2, 0.2, 0.5, 0.5])
    """
    if args and is_numeric_or_logical(args[0]):
        found = call.resolve_handles(args[0])
        if len(found) != 1 or found[0].object_type not in ("axes", "figure"):
            raise call.make_error("H must be a scalar axes handle")
        chosen = found[0] if found[0].object_type == "axes" else call.figures.create_axes(found[0])
        call.figures.select(chosen)
        call.figures.raise_axes(chosen)
        return call.set_properties(chosen, args[1:])
    pairs = call.parse_pairs(args)
    return call.apply_properties(
        call.figures.create_axes(_take_parent(call, pairs)), pairs, is_new=True
    )


def _take_parent(call: CommandContext, pairs: list[tuple[str, Value]]) -> GraphicsObject:
    """Remove "parent" from `pairs` and return that figure, by default the current one."""
    parent = pop_option(pairs, "parent")
    if parent is None:
        return call.figures.gcf()
    if count_elements(parent) != 1:
        raise call.make_error("the parent must be a figure")
    return _figures(call, parent, "the parent must be a figure")[0]


def _figures(call: CommandContext, handles: Value, message: str) -> list[GraphicsObject]:
    found = [
        call.figures.objects.get(handle)
        for handle in call.parse_real_array(handles).ravel().tolist()
    ]
    if not all(obj and obj.object_type == "figure" for obj in found):
        raise call.make_error(message)
    return call.resolve_handles(handles)


def clear_figure(call: CommandContext, *args: Value) -> GraphicsObject:
    """h = clf (), clf (h), clf reset

    Empty a figure. With "reset", its properties go back to their defaults too.

    Example: plot (1:3); clf
    """
    rest, resets = call.parse_flags(args, "reset")
    if len(rest) > 1 or (rest and not (is_numeric_or_logical(rest[0]) and count_elements(rest[0]))):
        raise call.make_usage_error()
    message = "H must be a valid figure handle"
    chosen = _figures(call, rest[0], message)[0] if rest else call.figures.gcf()
    call.figures.clear(chosen)
    if resets:
        call.figures.reset(chosen)
    return chosen


declare_command("clf", clear_figure, takes_axes=False)


@plot_command
def cla(call: CommandContext, mode: Value | None = None) -> None:
    """cla (), cla (ax), cla reset

    Empty an axes. With "reset", its labels and properties go too.

    Example: plot (1:3); cla
    """
    if mode is not None and call.parse_keyword(mode) != "reset":
        raise call.make_usage_error()
    call.figures.clear(call.axes, decorations=mode is not None)
    call.axes.unset("colororderindex")
    if mode is not None:
        call.axes.unset("nextplot")
        call.figures.reset(call.axes)


@handle_command
def close(call: CommandContext, *args: Value) -> float | None:
    """close (), close (h), close (name), close all, close all hidden, close (..., "force")

    Close the current figure, some figures, or all of them, by running each "closerequestfcn".
    With "force", delete them at once.

    Example: figure (); close all
    """
    figures = call.figures
    rest, flags = call.parse_flags(args, "all", "force", "hidden")
    if len(rest) > ("all" not in flags):
        raise call.make_usage_error()
    if "all" in flags:
        chosen = [one for one in figures.get_open() if flags[1:] or one["handlevisibility"] == "on"]
    elif not rest:
        chosen = [figures.current] if figures.current else []
    elif is_string(rest[0]):
        chosen = [
            one
            for one in figures.get_open()
            if one["name"] == decode_octave_string(to_octave_string(rest[0]))
        ]
    else:
        message = 'first argument must be "all", a figure handle, or a figure name'
        chosen = _figures(call, rest[0], message)
    for one in chosen:
        (figures.delete if "force" in flags else figures.request_close)(one)
    return 1.0 if call.nout else None


@handle_command
def closereq(call: CommandContext) -> None:
    """closereq ()

    Delete the figure whose callback is running, or else the current one. This is the default
    "closerequestfcn".

    Example: figure ("closerequestfcn", "disp ('bye'); closereq ()"); close ()
    """
    stack = call.figures.callbacks.stack
    if chosen := stack[-1].figure if stack else call.figures.current:
        call.figures.delete(chosen)


def _wait_for_deletion(call: CommandContext, obj: GraphicsObject) -> None:
    call.interp.refresh_windows()
    if call.screen.has_windows:
        call.screen.wait_until(lambda: call.figures.objects.get(obj.handle) is not obj)
    else:
        call.figures.request_close(obj.figure)


@handle_command
def waitfor(call: CommandContext, handle: Value, *condition: Value) -> None:
    """waitfor (h)

    Wait until the user closes the figure of a graphics object. With no screen, close it at once.

    Example: plot (1:3); waitfor (gcf ())
    """
    if condition:
        raise make_unsupported_error("waitfor with a property or a timeout")
    obj = call.figures.objects.get(handle) if type(handle) is float else None
    if obj and obj is not call.figures.root:
        _wait_for_deletion(call, obj)


@handle_command
def uiwait(call: CommandContext, handle: Value | None = None, timeout: Value | None = None) -> None:
    """uiwait (), uiwait (h), uiwait (h, seconds)

    Wait until the user closes a figure, like `waitfor`, or else for some seconds.

    Example: plot (1:3); uiwait (gcf ())
    """
    chosen = call.figures.current if handle is None else call.resolve_figure(handle)
    if timeout is not None:
        call.interp.call("pause", timeout, nout=0)
    elif chosen:
        _wait_for_deletion(call, chosen)


@plot_command
def newplot(call: CommandContext) -> GraphicsObject:
    """ax = newplot ()

    Make the current axes ready for a plot: empty it, unless it is held.

    Example: newplot (); line ([0, 1], [0, 1])
    """
    call.figures.prepare_axes(call.axes)
    return call.axes


@plot_command
def hold(call: CommandContext, state: Value | None = None) -> None:
    """hold on, hold off, hold, hold (ax, ...)

    With hold on, new plots are added to the axes; with hold off, they replace what it shows.

    Example: plot (1:3); hold on; plot (3:-1:1)
    """
    held = call.axes["nextplot"] == "add"
    word = call.parse_keyword(state) if state is not None else "off" if held else "on"
    if word not in ("on", "all", "off"):
        raise call.make_error("invalid hold STATE")
    if state is None:
        call.interp.stdout.write(f"hold is now {word} for current axes\n")
    # Nothing that shows has changed, so a figure that was saved stays saved.
    call.axes.props["nextplot"] = "replace" if word == "off" else "add"


@plot_command
def ishold(call: CommandContext) -> bool:
    """tf = ishold (), ishold (ax)

    Whether new plots are added to the axes.

    Example: hold on; ishold ()
    """
    return call.axes["nextplot"] == "add"


def _span(first: int, last: int, count: int, start: float, length: float, gap: float) -> tuple:
    """Where cells `first` to `last` of `count` start, and how far they reach."""
    gap = min(gap, length / count / 3)
    pitch = (length + gap) / count
    return start + first * pitch, (last - first + 1) * pitch - gap


def _cell(call: CommandContext, *numbers: Value) -> dict[str, Rectangle]:
    sizes = [parse_real_arg(size, "subplot: ROWS and COLS") for size in numbers[:2]]
    if not all(abs(size) < 2**31 for size in sizes):
        raise call.make_error("ROWS and COLS must be positive integers")
    rows, columns = (int(size + 0.5) for size in sizes)
    index = np.round(call.parse_real_array(numbers[2])).ravel()
    if (
        min(rows, columns) < 1
        or not index.size
        or not 1 <= index.min() <= index.max() <= rows * columns
    ):
        raise call.make_error("INDEX value must be >= 1 and <= ROWS*COLS")
    down, across = np.divmod(index.astype(int) - 1, columns)
    x = int(across.min()), int(across.max()), columns
    y = rows - 1 - int(down.max()), rows - 1 - int(down.min()), rows
    (left, width), (bottom, height) = _span(*x, 0.13, 0.775, 0.1214), _span(*y, 0.11, 0.815, 0.1286)
    (x0, across), (y0, up) = _span(*x, 0.0, 1.0, 0.0), _span(*y, 0.0, 1.0, 0.0)
    return {"position": (left, bottom, width, height), "outerposition": (x0, y0, across, up)}


def _overlap(a: tuple[float, ...], b: tuple[float, ...]) -> bool:
    return all(a[i] < b[i] + b[i + 2] - 1e-9 and b[i] < a[i] + a[i + 2] - 1e-9 for i in (0, 1))


@plot_command
def subplot(call: CommandContext, *args: Value) -> GraphicsObject:
    """ax = subplot (rows, columns, index), subplot (rci), subplot ("position", rectangle)

    Divide the figure into a grid and make one cell, counted along the rows, the current axes. A
    vector of indices spans several cells.

    Example: subplot (2, 1, 1); plot (1:3); subplot (2, 1, 2); bar (1:3)
    """
    figures = call.figures
    if call.explicit_parent:
        figures.select(call.axes)
        return call.set_properties(call.axes, args)
    args = _with_number(args)
    numbers, rest = call.split_numeric_args(args, 0, 1, 3)
    parsed = call.parse_options(rest, ("replace", "align"))  # the cells are always aligned
    replaces, options = "replace" in parsed.flags, parsed.pairs
    if len(numbers) == 1:
        code = parse_integer_arg(args[0], "subplot: RCN")
        placement = _cell(call, *map(float, (code // 100, code // 10 % 10, code % 10)))
    elif numbers:
        placement = _cell(call, *args[:3])
    elif count_elements(position := pop_option(options, "position", "")) == 4:
        placement = {"position": tuple(call.parse_real_array(position).ravel().tolist())}
    else:
        raise call.make_usage_error()
    owner, chosen = _take_parent(call, options), None
    figures.prepare_figure(owner)
    for other in owner.get_axes():
        other_position = get_in_units(other, "position", "normalized")
        same = math.dist(other_position, placement["position"]) < 1e-9
        if same and not replaces:
            chosen = chosen or other
        elif _overlap(other_position, placement["position"]):
            figures.delete(other)
    axes = chosen or figures.create_axes(owner, **placement)
    figures.select(axes)
    return call.apply_properties(axes, options, is_new=chosen is None)


def redraw(call: CommandContext, *options: Value) -> None:
    if len(options) > 1:
        raise make_unsupported_error("drawnow with a terminal and a file")
    call.interp.stdout.flush()
    call.screen.update_windows()


for _name in ("drawnow", "refresh", "shg"):
    _doc = "Bring the figure windows up to date. With no screen there is nothing to do."
    declare_command(_name, redraw, f"{_name}\n\n{_doc}\n\nExample: plot (1:3); {_name}", False)


def _zoom(call: CommandContext, figure: GraphicsObject, option: Value) -> None:
    word = call.parse_keyword(option) if is_string(option) else ""
    if word not in ("", "out", "reset"):
        return
    axes, names = call.figures.gca(figure), ("xlim", "ylim")
    if word:
        original = axes.props.pop("unzoomed", None)
        if original is not None and word == "out":
            axes.unset(*names)
            axes.update(**original)
        return
    factors = property_validators.make_vector_parser(1, 2)(option, "zoom factor") * 2
    if not all(0 < factor < np.inf for factor in factors):
        raise call.make_error("FACTOR must be greater than 0")
    original = property_validators.PrivateState(
        {name: axes.props[name] for name in names if name in axes.props}
    )
    axes.props.setdefault("unzoomed", original)
    for name, factor in zip(names, factors):
        low, high = Scales(axes).get_limits(name[0])
        margin = (high - low) * (1 - 1 / factor) / 2
        axes.update(**{name: (low + margin, high - margin)})


def _declare_mouse_mode(name: str) -> None:
    def accept(call: CommandContext, *options: Value) -> None:
        figure = call.figures.gcf()
        if name == "zoom" and options:
            _zoom(call, call.resolve_figure(options[0]) if options[1:] else figure, options[-1])

    doc = "A window can always be zoomed, panned and rotated, so the modes change nothing."
    if name == "zoom":
        doc += "\n`zoom (factor)` narrows the limits, and `zoom out` restores them."
    declare_command(name, accept, f"{name} on, {name} off\n\n{doc}\n\nExample: {name} on")


for _name in ("rotate3d", "pan", "zoom"):
    _declare_mouse_mode(_name)

_TOOLKITS = ("qt", "fltk", "gnuplot", "matplotlib")


@handle_command
def graphics_toolkit(call: CommandContext, *args: Value) -> str | None:
    """name = graphics_toolkit (), graphics_toolkit (name)

    pyoctave always draws with matplotlib. Asking for one of Octave's toolkits changes nothing.

    Example: graphics_toolkit ()
    """
    if args and is_string(args[-1]) and call.parse_keyword(args[-1]) not in _TOOLKITS:
        raise OctaveError(
            f"graphics_toolkit: {to_octave_string(args[-1])} toolkit is not available"
        )
    return "matplotlib" if call.nout or not args else None


@handle_command
def available_graphics_toolkits(call: CommandContext) -> BuiltinResult:
    """names = available_graphics_toolkits ()

    The names that `graphics_toolkit` accepts.

    Example: available_graphics_toolkits ()
    """
    return Cell.of(_TOOLKITS)
