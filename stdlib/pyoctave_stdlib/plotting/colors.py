"""Colormaps and colorbars."""

from pyoctave.graphics.colormaps import COLORMAPS, DEFAULT_LENGTH, get_colormap
from pyoctave.graphics.objects import GraphicsObject
from pyoctave.graphics.properties import COLORBAR_LOCATIONS
from pyoctave.values.conversion import count_elements, from_ndarray, get_shape
from pyoctave.values.predicates import is_numeric_or_logical, is_string
from pyoctave.values.types import NDArray, Value, check_element_count
from pyoctave_stdlib.plotting.command_context import (
    CommandContext,
    declare_command,
    handle_command,
    plot_command,
    pop_option,
)


def _current_table(call: CommandContext) -> NDArray:
    figures = call.figures
    owner = figures.current and (figures.get_current_axes(figures.current) or figures.current)
    return get_colormap(owner or figures.root)


def _declare_colormap(name: str) -> None:
    def table(call: CommandContext, n: Value | None = None) -> NDArray:
        if n is None:
            own = (call.figures.current or call.figures.root).props.get("colormap")
            return COLORMAPS[name](DEFAULT_LENGTH if own is None else len(own))
        if count_elements(n) != 1 or not is_numeric_or_logical(n):
            raise call.make_error("N must be a scalar")
        return COLORMAPS[name](
            check_element_count(
                (max(int(call.parse_finite_scalar(call.parse_real_array(n), "N")), 0),)
            )
        )

    doc = f"The {name} colormap, as n rows of red, green and blue."
    declare_command(
        name, table, f"map = {name} (n)\n\n{doc}\n\nExample: colormap ({name} (16))", False
    )


for _name in COLORMAPS:
    _declare_colormap(_name)


@handle_command
def colormap(call: CommandContext, *args: Value) -> NDArray | None:
    """colormap (map), colormap name, colormap (ax, map), map = colormap ()

    Set or get the colours for the values of surfaces and images, in a figure or in one axes.

    Example: surf (magic (5)); colormap jet
    """
    rest = list(args)
    owner = call.resolve_handles(rest.pop(0))[0] if rest and type(rest[0]) is float else None
    if len(rest) > 1:
        raise call.make_usage_error()
    if not rest:
        return (get_colormap(owner) if owner else _current_table(call)).copy()
    if is_string(value := rest[0]):
        name = call.parse_keyword(value)
        if name == "default":
            value = from_ndarray(COLORMAPS["viridis"](DEFAULT_LENGTH))
        elif call.interp.functions.find(name, None):
            value = call.interp.resolve_function(name).call(1)
        else:
            raise call.make_error(f"failed to set MAP <{name}>", f"try {', '.join(COLORMAPS)}")
    if not is_numeric_or_logical(value) or get_shape(value)[1:] != (3,):
        raise call.make_error("MAP must be a real-valued N x 3 matrix")
    if not ((table := call.parse_real_array(value)) >= 0).all() or (table > 1).any():
        raise call.make_error("all MAP values must be in the range [0,1]")
    call.set_properties(owner or call.figures.gcf(), ("colormap", value))
    return table if call.nout else None


@handle_command
def brighten(call: CommandContext, *args: Value) -> NDArray | None:
    """map = brighten (map, beta), brighten (beta), brighten (h, beta)

    Make a colormap lighter, for `beta` between 0 and 1, or darker, between -1 and 0.

    Example: brighten (gray (4), 0.5)
    """
    (*given, amount), rest = call.split_numeric_args(args, 1, 2)
    if rest:
        raise call.make_usage_error()
    owner = call.resolve_handles(given.pop().item())[0] if given and given[0].size == 1 else None
    if amount.size != 1 or not -1 < (beta := amount.item()) < 1:
        raise call.make_error("BETA must be a scalar in the range (-1,1)")
    table = (given[0] if given else get_colormap(owner) if owner else _current_table(call)) ** (
        1 - beta if beta > 0 else 1 / (1 + beta)
    )
    if call.nout or given:
        return table
    (owner or call.figures.gcf()).update(colormap=table)
    return None


@plot_command
def colorbar(call: CommandContext, *args: Value) -> GraphicsObject | None:
    """h = colorbar (), colorbar (location), colorbar (..., name, value), colorbar off

    Show which value each colour stands for. A location is "eastoutside", "south" and so on.

    Example: imagesc (magic (5)); colorbar ()
    """
    removals = ("off", "delete", "hide", "none")
    locations = {location: location for location in COLORBAR_LOCATIONS.split()}
    locations |= dict.fromkeys(("vert", "vertical"), "eastoutside")
    locations |= dict.fromkeys(("horiz", "horizontal"), "southoutside")
    options = call.parse_options(args, (*removals, *locations))
    if (peer := pop_option(options.pairs, "peer")) is not None:
        call.explicit_parent = call.resolve_handles(peer)[0]
    is_new = "colorbar" not in call.axes.decorations
    obj = call.figures.ensure_decoration(call.axes, "colorbar")
    if any(flag in removals for flag in options.flags):
        call.figures.delete(obj)
        return None
    pairs = [("location", locations[flag]) for flag in options.flags]
    return call.apply_properties(obj, [*pairs, *options.pairs], is_new)


@handle_command
def whitebg(call: CommandContext, *args: Value) -> None:
    """whitebg (), whitebg (colour), whitebg (figure, colour)

    Set the background colour of a figure and its axes. With no colour, invert their colours.

    Example: whitebg ([0.9, 0.9, 0.9])
    """
    has_handle = bool(args) and type(args[0]) is float
    figure, colors = (
        call.resolve_figure(args[0]) if has_handle else call.figures.gcf(),
        args[has_handle:],
    )
    if len(colors) > 1:
        raise call.make_usage_error()
    if colors:
        for obj in (figure, *figure.get_axes()):
            call.set_properties(obj, ("color", colors[0]))
        call.set_properties(figure, ("defaultaxescolor", colors[0]))
        return
    call.figures.gca(figure)
    for obj in figure.walk():
        for name in ("color", "xcolor", "ycolor", "zcolor", "gridcolor", "textcolor"):
            is_decoration = obj.octave_type in ("figure", "axes", "text") and obj.has(name)
            if is_decoration and isinstance(obj[name], tuple):
                obj.update(**{name: tuple(1 - part for part in obj[name])})
                if obj.object_type == "axes":
                    figure.defaults.setdefault("axes", {})[name] = obj[name]
