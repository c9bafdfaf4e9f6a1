"""The gnuplot-style plotting commands of Octave 2.1. No gnuplot process is started."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import inf
from typing import Any

lazy import numpy as np

from pyoctave.graphics import geometry
from pyoctave.graphics.objects import GraphicsObject
from pyoctave.runtime.arguments import parse_string_arg
from pyoctave.runtime.interpreter import Interpreter
from pyoctave.values.conversion import decode_octave_string, from_ndarray
from pyoctave.values.errors import make_unsupported_error
from pyoctave.values.predicates import is_numeric_or_logical
from pyoctave.values.types import Value
from pyoctave_stdlib.plotting.command_context import CommandContext, declare_command, handle_command
from pyoctave_stdlib.plotting.curves import add_curve, list_in_legend, plot
from pyoctave_stdlib.plotting.figures import clear_figure, close, redraw
from pyoctave_stdlib.plotting.formats import parse_format
from pyoctave_stdlib.plotting.output import DEVICES, save_figure

_RANGE = re.compile(r"\[([^:\]]*):([^:\]]*)\]")
_STYLES: dict[str, dict[str, Any]] = {
    "lines": {},
    "linespoints": {"marker": "+"},
    "lp": {"marker": "+"},
    "points": {"marker": "+", "linestyle": "none"},
    "dots": {"marker": ".", "linestyle": "none"},
    "impulses": {"object_type": "stem"},
    "steps": {"object_type": "stair"},
    "boxes": {"object_type": "bar"},
}
_CURVE = re.compile(
    r"(?P<data>.+?)(?: u(?:sing)? (?P<x>\d+):(?P<y>\d+))?"
    r"(?: t(?:itle)? (?P<title>.*?)| w(?:ith)? (?P<style>[a-z]+)(?P<digits>(?: \d){0,2})){0,2}"
)


_WINDOW_TERMINALS = ("x11", "windows", "aqua", "wxt", "qt", "")
# These terminal options describe how figures are always drawn.
_DEFAULT_OPTIONS = "color colour default enhanced dashed landscape truecolor notransparent".split()
_FONT_SIZES = {"tiny": 6, "small": 8, "medium": 10, "large": 12, "giant": 14}
_FONT_NAME = re.compile(r"[A-Z][\w -]*")
_FONT = re.compile(r"([^,:]*)(?:, *([1-9]\d{0,2}))?")
_SIZE = re.compile(r"(\d+\.?\d*) *(cm|in|) *, *(\d+\.?\d*) *(cm|in|)")
_POINTS_PER_UNIT = {"in": 72.0, "cm": 72 / 2.54}


@dataclass(slots=True)
class _Terminal:
    """The arguments of `save_figure` that `gset terminal` selects. A window has no `device`."""

    device: str = ""
    pixels: tuple[float, ...] = ()
    style_options: list[str] = field(default_factory=list)


class Settings:
    """The options from `gset`. As in gnuplot, they persist from one plot to the next."""

    def __init__(self, interp: Interpreter) -> None:
        self.terminal, self.output = _Terminal(), ""
        self.persistent: dict[str, list[str]] = {}


def _evaluate_range(call: CommandContext, ends: tuple[str, ...]) -> tuple[float, ...]:
    return tuple(
        call.parse_real_array(call.interp.evaluate(end)[0]).item() if end.strip(" *") else automatic
        for end, automatic in zip(ends, (-inf, inf))
    )


def _apply_option(call: CommandContext, option: str, words: list[str]) -> None:
    axes, name = call.axes, option.removeprefix("no")
    state = "off" if option != name or words == ["off"] else "on"
    if name in ("title", "xlabel", "ylabel", "zlabel"):
        call.figures.ensure_decoration(axes, name).update(
            string=decode_octave_string(" ".join(words)).strip('"')
        )
    elif name in ("xrange", "yrange", "zrange"):
        if not (ends := _RANGE.fullmatch("".join(words))):
            raise call.make_error(f"{name} needs a range such as [0:10]")
        axes.update(**{f"{name[0]}lim": _evaluate_range(call, ends.groups())})
    elif name == "grid":
        axes.update(**{f"{axis}grid": state for axis in "xyz"})
    elif name == "logscale":
        scale = "log" if state == "on" else "linear"
        axes.update(**{f"{axis}scale": scale for axis in "xyz" if axis in (words or ["xy"])[0]})
    elif name == "key":
        key = call.figures.ensure_decoration(axes, "legend")
        key.peers = [obj for obj in axes.children if obj.props.get("displayname")]
        location = ("south" if "bottom" in words else "north") + (
            "west" if "left" in words else "east"
        )
        location = (
            "southoutside" if "below" in words else location + "outside" * ("outside" in words)
        )
        key.update(visible=state, location=location)
    else:
        raise call.make_error(
            f"the option '{option}' is not available", "use `set` on the axes instead"
        )


def _parse_terminal_size(call: CommandContext, text: str, device: str) -> tuple[float, ...]:
    """Return the size `text` in pixels or, for PDF and PostScript, in points."""
    if not (match := _SIZE.fullmatch(text)):
        note = 'a comma ends a command, so quote the size: gset terminal png size "640,480"'
        raise call.make_error(f"the terminal option 'size' needs WIDTH,HEIGHT, not '{text}'", note)
    default_scale = 72.0 if DEVICES[device][0] in ("pdf", "ps", "eps") else 1.0
    return tuple(
        float(match[index]) * _POINTS_PER_UNIT.get(match[index + 1], default_scale)
        for index in (1, 3)
    )


def _parse_terminal(call: CommandContext, words: list[str]) -> _Terminal:
    name, *options = words or [""]
    device = name
    if len(name) > 3 and "postscript".startswith(name):
        device = "eps" if "eps" in options else "ps"
    if device not in (*DEVICES, *_WINDOW_TERMINALS):
        raise make_unsupported_error(f"gset terminal {name}")
    terminal = _Terminal(device if device in DEVICES else "")
    remaining = iter(options)
    for option in remaining:
        if option in _DEFAULT_OPTIONS or option == device:
            continue
        if terminal.device and option == "size":
            terminal.pixels = _parse_terminal_size(call, next(remaining, ""), device)
        elif terminal.device and (style := _parse_style_option(option, remaining)):
            terminal.style_options.append(style)
        else:
            raise make_unsupported_error(f"the option '{option}' of gset terminal {name}")
    return terminal


def _parse_style_option(option: str, remaining: Iterator[str]) -> str | None:
    """Return the `print` option for a terminal `option`, consuming its argument if it has one."""
    if option == "solid":
        return "-solid"
    if option in _FONT_SIZES or re.fullmatch(r"[1-9]\d{0,2}", option):
        return f"-F:{_FONT_SIZES.get(option, option)}"
    if option == "font" and (font := _FONT.fullmatch(next(remaining, ""))):
        return f"-F{font[1]}:{font[2] or ''}"
    return f"-F{option}" if _FONT_NAME.fullmatch(option) else None


def _write_output(call: CommandContext) -> None:
    """Save the current figure, if `gset` has selected a file terminal and an output file."""
    settings = call.interp.get_state(Settings)
    terminal = settings.terminal
    if terminal.device and settings.output:
        save_figure(
            call,
            call.figures.gcf(),
            settings.output,
            terminal.device,
            pixels=terminal.pixels,
            style_options=terminal.style_options,
        )


@handle_command
def gset(call: CommandContext, option: Value, *args: Value) -> None:
    """gset option value ...

    Octave 2.1's way to set title, xlabel, ylabel, zlabel, xrange, yrange, zrange, grid, key,
    logscale, terminal and output. `replot` then writes the output file. A terminal takes a
    font, "solid" and a size: gset terminal png size "640,480".

    Example: gset xrange [0:10]
    """
    name, *words = parse_string_arg(option, "gset: the option").split() or [""]
    words += [parse_string_arg(arg, "gset: each word") for arg in args]
    settings = call.interp.get_state(Settings)
    if len(name) > 3 and "terminal".startswith(name):
        settings.terminal = _parse_terminal(call, words)
    elif len(name) > 2 and "output".startswith(name):
        settings.output = " ".join(words).strip('"')
    else:
        _apply_option(call, name, words)
        settings.persistent.pop(name.removeprefix("no"), None)
        settings.persistent[name.removeprefix("no")] = [name, *words]
    call.figures.after_plot = lambda: _restore_settings(CommandContext("gset", call.interp, 0))


def _restore_settings(call: CommandContext) -> None:
    """Apply the persistent options to a new plot, and write the output file if there is one."""
    settings = call.interp.get_state(Settings)
    for name, *words in settings.persistent.values():
        _apply_option(call, name, words)
    _write_output(call)


@handle_command
def replot(call: CommandContext) -> None:
    """replot

    Octave 2.1's `drawnow`. After `gset terminal` and `gset output`, it writes the figure there.

    Example: plot (1:3); replot
    """
    _write_output(call)
    redraw(call)


def _plot_graph(
    call: CommandContext, adjacency: Value, coordinates: Value, *style: Value
) -> list[GraphicsObject] | tuple:
    ends, xy = (
        np.nonzero(call.parse_real_array(adjacency).T)[::-1],
        call.parse_real_array(coordinates),
    )
    if len(ends) > 2 or xy.ndim > 2 or xy.shape[1] < 2 or np.max(ends, initial=-1) >= len(xy):
        raise call.make_error("XY must have a row of two coordinates for each node of A")
    x, y = (geometry.join_segments(*(column[end] for end in ends))[:, None] for column in xy.T[:2])
    return (x, y) if call.nout else plot(call, from_ndarray(x), from_ndarray(y), *style)


def _plot_legacy_curve(call: CommandContext, text: str) -> None:
    if not (match := _CURVE.fullmatch(text)):
        raise call.make_usage_error()
    table = call.parse_real_array(call.interp.evaluate(match["data"])[0])
    table = (
        np.column_stack([np.arange(table.size), table.ravel()]) if table.shape[1] == 1 else table
    )
    x, y = (table[:, int(match[name] or default) - 1] for name, default in (("x", 1), ("y", 2)))
    matches = (
        style_properties
        for name, style_properties in _STYLES.items()
        if name.startswith(match["style"] or "lines")
    )
    if (style := next(matches, None)) is None:
        raise make_unsupported_error(f"gplot with {match['style']}")
    digits = parse_format(match["digits"] or "") or {}
    digits.pop("linestyle", None)
    obj = add_curve(call, "line", style | digits, (), x=x, y=y)
    if match["title"]:
        obj.update(displayname=decode_octave_string(match["title"]))
        list_in_legend(call, obj)


@handle_command
def gplot(call: CommandContext, first: Value, *args: Value) -> list[GraphicsObject] | tuple | None:
    """gplot (A, xy, format), [x, y] = gplot (A, xy), gplot data title "text" with points

    Draw the graph whose adjacency matrix is `A`, with its nodes at the rows of `xy`. As a command,
    it is Octave 2.1's plot of the second column of a matrix against the first.

    Example: gplot ([0, 1; 1, 0], [0, 0; 1, 1])
    """
    if is_numeric_or_logical(first) and args:
        return _plot_graph(call, first, *args)
    if is_numeric_or_logical(first):
        return plot(
            call, *(from_ndarray(column.copy()) for column in call.parse_real_array(first).T[:2])
        )
    text = " ".join(parse_string_arg(arg, "gplot: each word") for arg in (first, *args))
    call.begin_plot()
    for axis in "xy":
        if ends := _RANGE.match(text):
            call.axes.update(**{f"{axis}lim": _evaluate_range(call, ends.groups())})
            text = text[ends.end() :].strip()
    _plot_legacy_curve(call, text)
    return call.figures.after_plot()


def _ignore_command(call: CommandContext, *args: Value) -> None:
    """Figures are always redrawn, and leave no temporary files."""


for _name, _command, _doc in (
    ("clearplot", clear_figure, "`clf`: empty the figure"),
    ("clg", clear_figure, "`clf`: empty the figure"),
    ("oneplot", clear_figure, "way back from subplots to one empty plot"),
    ("closeplot", close, "`close`: close the figure"),
    ("purge_tmp_files", _ignore_command, "way to delete gnuplot's files, of which there are none"),
    ("automatic_replot", _ignore_command, "switch for redrawing, which is always on"),
):
    declare_command(_name, _command, f"{_name}\n\nOctave 2.1's {_doc}.\n\nExample: {_name}", False)
