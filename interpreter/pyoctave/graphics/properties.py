"""The types of graphics object, with their properties and defaults."""

from typing import Any, NamedTuple

from pyoctave.graphics import property_validators as validators
from pyoctave.graphics.property_validators import PropertyParser


class Property(NamedTuple):
    """A property declaration. With no `parse` it is read-only. A None `default` is computed.

    A property with `has_mode` has a companion such as `xlimmode`, "manual" once a value is set.

    Each property is drawn, or is stored data such as `tag`, or has no visible meaning here, such
    as `renderer`. Any other has `is_supported` false, and accepts only its default value.
    """

    parse: PropertyParser | None
    default: Any
    has_mode: bool = False
    is_supported: bool = True


PropertyTable = dict[str, Property]

BLACK, WHITE, CHARCOAL = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0), (0.15, 0.15, 0.15)
COLOR_ORDER = (
    (0.0, 0.447, 0.741),
    (0.85, 0.325, 0.098),
    (0.929, 0.694, 0.125),
    (0.494, 0.184, 0.556),
    (0.466, 0.674, 0.188),
    (0.301, 0.745, 0.933),
    (0.635, 0.078, 0.184),
)
MARKERS = "none + o * . x | _ s square d diamond ^ v > < p pentagram h hexagram"
_COMPASS = "northeast north south east west northwest southeast southwest best"
LEGEND_LOCATIONS = (*_COMPASS.split(), *(f"{side}outside" for side in _COMPASS.split()), "none")
COLORBAR_LOCATIONS = "eastoutside westoutside northoutside southoutside east west north south"


def _declare_choice(keywords: str) -> Property:
    """Return a property that is one of the space-separated `keywords`, by default the first."""
    options = keywords.split()
    return Property(validators.make_choice_parser(*options), options[0])


def _declare_color(default: Any, keywords: str = "none") -> Property:
    return Property(validators.make_color_parser(*keywords.split()), default)


def _declare_number(default: float) -> Property:
    return Property(validators.parse_number, default)


def _declare_size(default: float) -> Property:
    return Property(validators.parse_positive, default)


def _declare_automatic(parser: PropertyParser | None, default: Any = None) -> Property:
    return Property(parser, default, True)


def _mark_unsupported(entry: Property) -> Property:
    return entry._replace(is_supported=False)


def _declare_all(names: str, entry: Property) -> PropertyTable:
    return dict.fromkeys(names.split(), entry)


def _declare_data(names: str, parser: PropertyParser = validators.parse_matrix) -> PropertyTable:
    sources = {f"{name}source": _TEXT for name in names.split()}
    return _declare_all(names, Property(parser, ())) | sources


_ON, _OFF = Property(validators.parse_switch, "on"), Property(validators.parse_switch, "off")
_TEXT = Property(validators.parse_string, "")
_STORED = Property(validators.parse_opaque, ())
_CALLBACK = Property(validators.parse_callback, ())
_EVENT_CALLBACK = _mark_unsupported(_CALLBACK)  # no mouse, key or resize event reaches a script
_DERIVED = Property(None, None)
_ALPHA = Property(validators.parse_fraction, 1.0)
_LINE_STYLE = _declare_choice("- -- : -. none")
_INTERPRETER = _declare_choice("tex latex none")
_UNITS = "normalized centimeters characters inches pixels points"
_RECTANGLE = validators.make_vector_parser(4)

_BASE: PropertyTable = {
    **_declare_all("type beingdeleted", _DERIVED),
    **_declare_all("parent children", Property(validators.make_vector_parser(), None)),
    **_declare_all("createfcn deletefcn", _CALLBACK),
    "buttondownfcn": _EVENT_CALLBACK,
    "contextmenu": _mark_unsupported(_STORED),
    "userdata": _STORED,
    **_declare_all("clipping hittest interruptible selectionhighlight visible", _ON),
    "busyaction": _declare_choice("queue cancel"),
    "handlevisibility": _declare_choice("on off callback"),
    "pickableparts": _declare_choice("visible all none"),
    "selected": _OFF,
    "tag": _TEXT,
}
_SERIES = _BASE | {"displayname": _TEXT}
_STROKE = {"linestyle": _LINE_STYLE, "linewidth": _declare_size(0.5)}
_MARKER = {
    "marker": _declare_choice(MARKERS),
    "markeredgecolor": _declare_color("auto", "auto none flat"),
    "markerfacecolor": _declare_color("none", "auto none flat"),
    "markersize": _declare_size(6.0),
}
_CURVE = _SERIES | _STROKE | _MARKER | {"color": _declare_color(BLACK, "none flat interp")}
_FILLED = {
    **_SERIES,
    **_STROKE,
    **_declare_all("facealpha edgealpha", _ALPHA),
    "edgecolor": _declare_color(BLACK, "none flat interp"),
    "facecolor": _declare_color(BLACK, "none flat interp texturemap"),
}
_BASELINE = {"basevalue": _declare_number(0.0), "showbaseline": _ON, "baseline": _DERIVED}
_LIGHTABLE = {
    **_FILLED,
    **_MARKER,
    **_declare_all("facealpha edgealpha", Property(validators.parse_alpha, 1.0)),
    **_declare_all("facenormals vertexnormals", _declare_automatic(validators.parse_matrix, ())),
    "alphadatamapping": _declare_choice("scaled direct none"),
    "ambientstrength": _declare_number(0.3),
    "backfacelighting": _declare_choice("reverselit lit unlit"),
    "cdatamapping": _declare_choice("scaled direct"),
    "diffusestrength": _declare_number(0.6),
    "edgelighting": _declare_choice("none flat gouraud phong"),
    "facelighting": _declare_choice("flat none gouraud phong"),
    "specularcolorreflectance": _declare_number(1.0),
    "specularexponent": _declare_number(10.0),
    "specularstrength": _declare_number(0.9),
}
_FONT = {
    "fontangle": _declare_choice("normal italic oblique"),
    "fontname": Property(validators.parse_string, "*"),
    "fontsize": _declare_automatic(validators.parse_positive, 10.0),
    "fontsmoothing": _ON,
    "fontunits": _declare_choice("points centimeters inches normalized pixels"),
    "fontweight": _declare_choice("normal bold demi light"),
}
_TEXT_BOX = {
    **_BASE,
    **_FONT,
    **_STROKE,
    **_declare_all("backgroundcolor edgecolor", _declare_color("none")),
    "color": _declare_color(BLACK),
    "horizontalalignment": _declare_choice("left center right"),
    "interpreter": _INTERPRETER,
    "margin": _declare_size(3.0),
    "string": Property(validators.parse_label, ""),
    "verticalalignment": _declare_choice("middle top cap baseline bottom"),
}


def _declare_axis(axis: str) -> PropertyTable:
    table = {
        **_declare_all("grid minorgrid minortick", _OFF),
        "color": _declare_automatic(validators.make_color_parser("none"), CHARCOAL),
        "dir": _declare_choice("normal reverse"),
        "label": Property(validators.parse_label, None),
        "lim": _declare_automatic(validators.parse_limits),
        "limitmethod": _declare_choice("tickaligned tight padded"),
        "scale": _declare_choice("linear log"),
        "tick": _declare_automatic(validators.make_vector_parser()),
        "ticklabel": _declare_automatic(validators.parse_tick_labels),
        "ticklabelrotation": _declare_number(0.0),
    }
    return {axis + name: entry for name, entry in table.items()}


_ROOT: PropertyTable = {
    **_BASE,
    **_declare_all("monitorpositions screensize", Property(None, (1.0, 1.0, 1920.0, 1080.0))),
    "callbackobject": _DERIVED,
    "currentfigure": Property(validators.parse_number, None),
    "fixedwidthfontname": Property(validators.parse_string, "Courier"),
    "screendepth": Property(None, 24.0),
    "screenpixelsperinch": Property(None, 96.0),
    "showhiddenhandles": _OFF,
    "units": _declare_choice("pixels normalized centimeters inches points"),
}
_FIGURE: PropertyTable = {
    **_BASE,
    **_declare_all(
        "dockcontrols graphicssmoothing integerhandle inverthardcopy numbertitle resize", _ON
    ),
    **_declare_all("keypressfcn keyreleasefcn resizefcn sizechangedfcn", _EVENT_CALLBACK),
    **_declare_all("windowbuttondownfcn windowbuttonmotionfcn windowbuttonupfcn", _EVENT_CALLBACK),
    **_declare_all("windowkeypressfcn windowkeyreleasefcn windowscrollwheelfcn", _EVENT_CALLBACK),
    "alphamap": _mark_unsupported(_STORED),
    "closerequestfcn": Property(validators.parse_callback, None),
    **_declare_all("currentcharacter filename name", _TEXT),
    **_declare_all("innerposition outerposition", Property(_RECTANGLE, None)),
    "color": _declare_color(WHITE),
    "colormap": Property(validators.parse_color_table, None),
    "currentaxes": Property(validators.parse_number, None),
    "currentobject": Property(None, ()),
    "currentpoint": Property(None, (0.0, 0.0)),
    "menubar": _declare_choice("figure none"),
    "nextplot": _declare_choice("add new replace replacechildren"),
    "number": _DERIVED,
    "paperorientation": _declare_choice("portrait landscape"),
    "paperposition": _declare_automatic(_RECTANGLE, (1.3422, 3.3191, 5.8156, 4.3617)),
    "papersize": Property(validators.make_vector_parser(2), (8.5, 11.0)),
    "papertype": Property(validators.parse_string, "usletter"),
    "paperunits": _declare_choice("inches centimeters normalized points"),
    "pointer": Property(validators.parse_string, "arrow"),
    "position": Property(_RECTANGLE, (300.0, 200.0, 560.0, 420.0)),
    "renderer": _declare_automatic(
        validators.make_choice_parser("opengl", "painters", "zbuffer"), "opengl"
    ),
    "selectiontype": _declare_choice("normal extend alt open"),
    "toolbar": _declare_choice("auto figure none"),
    "units": _declare_choice("pixels normalized centimeters characters inches points"),
    "windowstate": _declare_choice("normal minimized maximized fullscreen"),
    "windowstyle": _declare_choice("normal docked modal"),
}
_AXES: PropertyTable = {
    **_BASE,
    **_FONT,
    **_declare_axis("x"),
    **_declare_axis("y"),
    **_declare_axis("z"),
    **_declare_all(
        "cameraposition cameratarget cameraupvector",
        _declare_automatic(validators.make_vector_parser(3)),
    ),
    **_declare_all("colororderindex linestyleorderindex", _declare_size(1.0)),
    **_declare_all(
        "dataaspectratio plotboxaspectratio",
        _declare_automatic(validators.parse_ratios, (1.0, 1.0, 1.0)),
    ),
    **_declare_all("labelfontsizemultiplier titlefontsizemultiplier", _declare_size(1.1)),
    **_declare_all("looseinset tightinset", Property(_RECTANGLE, (0.045, 0.049, 0.0, 0.024))),
    **_declare_all(
        "activepositionproperty positionconstraint",
        Property(validators.parse_string, "outerposition"),
    ),
    "alim": _declare_automatic(validators.parse_limits, (0.0, 1.0)),
    "ambientlightcolor": _declare_color(WHITE),
    "box": _OFF,
    "boxstyle": _declare_choice("back full"),
    "cameraviewangle": _declare_automatic(validators.parse_number, 6.6086),
    "clim": _declare_automatic(validators.parse_limits),
    "color": _declare_color(WHITE),
    "colormap": Property(validators.parse_color_table, None),
    "colororder": Property(validators.parse_color_table, None),
    "colorscale": _declare_choice("linear log"),
    "currentpoint": Property(None, (0.0, 0.0, 0.0)),
    "gridalpha": _declare_automatic(validators.parse_fraction, 0.15),
    "gridcolor": _declare_automatic(validators.make_color_parser("none"), CHARCOAL),
    "gridlinestyle": _LINE_STYLE,
    "innerposition": Property(_RECTANGLE, None),
    "layer": _declare_choice("bottom top"),
    "legend": _DERIVED,
    "linestyleorder": Property(validators.parse_label, "-"),
    "linewidth": _declare_size(0.5),
    "minorgridalpha": _declare_automatic(validators.parse_fraction, 0.25),
    "minorgridcolor": _declare_automatic(validators.make_color_parser("none"), (0.1, 0.1, 0.1)),
    "minorgridlinestyle": _declare_choice(": - -- -. none"),
    "nextplot": _declare_choice("replace add replacechildren"),
    "outerposition": Property(_RECTANGLE, (0.0, 0.0, 1.0, 1.0)),
    "polargrid": _OFF,
    "position": Property(_RECTANGLE, (0.13, 0.11, 0.775, 0.815)),
    "projection": _declare_choice("orthographic perspective"),
    "rtick": _declare_automatic(validators.make_vector_parser()),
    "sortmethod": _declare_choice("depth childorder"),
    "thetatick": Property(validators.make_vector_parser(), tuple(map(float, range(0, 360, 30)))),
    "tickdir": _declare_automatic(validators.make_choice_parser("in", "out", "both"), "in"),
    "ticklabelinterpreter": _INTERPRETER,
    "ticklength": Property(validators.make_vector_parser(2), (0.01, 0.025)),
    "title": Property(validators.parse_label, None),
    "titlefontweight": _declare_choice("bold normal"),
    "units": _declare_choice(_UNITS),
    "view": Property(validators.make_vector_parser(2), (0.0, 90.0)),
    "widenlimits": Property(None, "off"),  # after `axis equal`, to fill the position
    "xaxislocation": _declare_choice("bottom top origin"),
    "yaxislocation": _declare_choice("left right origin"),
}
# In Octave a legend and a colorbar are axes, so scripts set the properties of axes on them.
_AXES_SUBSET = {
    name: _mark_unsupported(entry) for name, entry in _AXES.items() if entry.default is not None
}
_AXES_SUBSET |= _BASE | _declare_all(
    "xlim ylim limits", _mark_unsupported(Property(validators.parse_limits, ()))
)
_AXES_SUBSET |= {
    name: _AXES[name]
    for name in "activepositionproperty positionconstraint looseinset nextplot sortmethod".split()
}
_LEGEND: PropertyTable = {
    **_AXES_SUBSET,
    **_FONT,
    **_declare_all("autoupdate box", _ON),
    **_declare_all("edgecolor textcolor", _declare_color(BLACK)),
    "color": _declare_color(WHITE),
    "interpreter": _INTERPRETER,
    "linewidth": _declare_size(0.5),
    "location": _declare_choice(" ".join(LEGEND_LOCATIONS)),
    "numcolumns": _declare_size(1.0),
    "orientation": _declare_choice("vertical horizontal"),
    "position": Property(_RECTANGLE, (0.7, 0.8, 0.19, 0.1)),
    "string": Property(validators.parse_label_lines, None),
    "tag": Property(validators.parse_string, "legend"),
    "textposition": _declare_choice("right left"),
    "title": Property(validators.parse_label, None),
    "units": _declare_choice(_UNITS),
}
_COLORBAR: PropertyTable = {
    **_AXES_SUBSET,
    **_FONT,
    **_declare_all("label title xlabel ylabel", Property(validators.parse_label, None)),
    **_declare_all("ticks xtick ytick", _declare_automatic(validators.make_vector_parser(), ())),
    **_declare_all(
        "ticklabels xticklabel yticklabel", _declare_automatic(validators.parse_tick_labels, [])
    ),
    **{name: _AXES[name] for name in ("color", "tickdir", "ticklength", "xcolor", "ycolor")},
    **{name: _AXES[name] for name in ("xaxislocation", "yaxislocation", "xdir", "ydir")},
    "box": _ON,
    "limits": Property(validators.parse_limits, ()),
    "direction": _declare_choice("normal reverse"),
    "linewidth": _declare_size(0.5),
    "location": _declare_choice(COLORBAR_LOCATIONS),
    "position": Property(_RECTANGLE, (0.83, 0.11, 0.05, 0.815)),
    "tag": Property(validators.parse_string, "colorbar"),
    "ticklabelinterpreter": _INTERPRETER,
}

# The types that Octave builds as groups of lines and patches. Here each is one object.
_GROUPS: dict[str, PropertyTable] = {
    "annotation": {
        **_TEXT_BOX,
        **_declare_all("headlength headwidth", _declare_size(10.0)),
        **_declare_all("facecolor", _declare_color("none")),
        "facealpha": _ALPHA,
        "fitboxtotext": _ON,
        "headstyle": Property(validators.parse_string, "vback2"),
        "position": Property(_RECTANGLE, (0.3, 0.3, 0.1, 0.1)),
        "shape": _declare_choice("line arrow doublearrow textarrow textbox rectangle ellipse"),
        "textcolor": _declare_color(BLACK),
        "units": _mark_unsupported(_declare_choice(_UNITS)),
    },
    "area": _FILLED
    | _BASELINE
    | _declare_data("xdata ydata", validators.parse_row)
    | _declare_data("basedata")
    | {"groupindex": Property(None, 0.0)},
    "bar": {
        **_FILLED,
        **_BASELINE,
        **_declare_data("xdata ydata basedata cdata"),
        "groupindex": Property(None, 0.0),  # among the series that one call drew
        "ispatch": Property(None, "off"),  # Octave draws the bars of `hist` as a bare patch
        "barlayout": _declare_choice("grouped stacked"),
        # The index of the series in its group, and the size of the group.
        "barslot": Property(validators.make_vector_parser(2), (0.0, 1.0)),
        "barwidth": _declare_size(0.8),
        "horizontal": _OFF,
    },
    "contour": {
        **_SERIES,
        **_STROKE,
        **_declare_data("xdata ydata zdata"),
        **_declare_all("fill showtext", _OFF),
        **_declare_all("color edgecolor linecolor", _declare_color("auto", "auto flat none")),
        **_declare_all(
            "levellist textlist", _declare_automatic(validators.make_vector_parser(), ())
        ),
        **_declare_all("levelstep textstep", _declare_automatic(validators.parse_number, 0.0)),
        "contourmatrix": _DERIVED,
        "facecolor": _declare_color("none", "none flat"),
        "fontsize": _declare_size(8.0),
        "labelspacing": _declare_size(144.0),
        "levelcount": Property(None, 0.0),  # of levels that follow `zdata`; 0 if they are given
        "zlevel": _declare_number(0.0),
        "zlevelmode": _declare_choice("none auto manual"),
    },
    "errorbar": {
        **_CURVE,
        **_declare_data("xdata ydata ldata udata xldata xudata"),
        "format": _declare_choice("yerr xerr xyerr box boxy boxxy"),
    },
    "hggroup": _SERIES,
    "quiver": {
        **_CURVE,
        **_declare_data("xdata ydata zdata udata vdata wdata"),
        **_declare_all("autoscale showarrowhead", _ON),
        "autoscalefactor": _declare_number(0.9),
        "maxheadsize": _declare_number(0.2),
    },
    "rectangle": {
        **_FILLED,
        "curvature": Property(validators.make_vector_parser(1, 2), (0.0, 0.0)),
        "facecolor": _declare_color("none"),
        "position": Property(_RECTANGLE, (0.0, 0.0, 1.0, 1.0)),
    },
    "scatter": {
        **_SERIES,
        **_declare_data("xdata ydata zdata cdata sizedata"),
        **_declare_all("markeredgealpha markerfacealpha", _ALPHA),
        "linewidth": _declare_size(0.5),
        "marker": Property(_MARKER["marker"].parse, "o"),
        "markeredgecolor": _declare_color("flat", "none flat auto"),
        "markerfacecolor": _declare_color("none", "none flat auto"),
    },
    "stair": _CURVE | _declare_data("xdata ydata", validators.parse_row),
    "stem": _CURVE | _BASELINE | _declare_data("xdata ydata zdata"),
}

OBJECT_TYPES: dict[str, PropertyTable] = {
    **_GROUPS,
    "root": _ROOT,
    "figure": _FIGURE,
    "axes": _AXES,
    "legend": _LEGEND,
    "colorbar": _COLORBAR,
    "constantline": {
        **_SERIES,
        **_STROKE,
        **_FONT,
        "alpha": Property(validators.parse_fraction, 0.7),
        "color": _declare_color(CHARCOAL),
        "interceptaxis": _declare_choice("x y"),
        "interpreter": _INTERPRETER,
        "label": Property(validators.parse_label, ""),
        "labelhorizontalalignment": _declare_choice("right left center"),
        "labelverticalalignment": _declare_choice("top middle bottom"),
        "value": _declare_number(0.0),
    },
    "histogram": {
        **_FILLED,
        **_declare_all("binedges values", Property(None, ())),
        "displaystyle": _declare_choice("bar stairs"),
        "facealpha": Property(validators.parse_fraction, 0.6),
        "normalization": Property(None, "count"),
        "numbins": Property(None, 0.0),
        "orientation": _declare_choice("vertical horizontal"),
    },
    "image": {
        **_SERIES,
        **_declare_all("xdata ydata", Property(validators.make_vector_parser(), None)),
        "alphadata": Property(validators.parse_matrix, 1.0),
        "alphadatamapping": _declare_choice("none direct scaled"),
        "cdata": Property(validators.parse_color_data, ()),
        "cdatamapping": _declare_choice("direct scaled"),
    },
    "light": {
        **_BASE,
        "color": _declare_color(WHITE),
        "position": Property(validators.make_vector_parser(3), (1.0, 0.0, 1.0)),
        "style": _declare_choice("infinite local"),
    },
    "line": {
        **_CURVE,
        **_declare_data("xdata ydata zdata", validators.parse_row),
        "linejoin": _declare_choice("round miter chamfer"),
    },
    "patch": {
        **_LIGHTABLE,
        **_declare_all("xdata ydata zdata faces vertices", Property(validators.parse_matrix, None)),
        **_declare_all(
            "cdata facevertexcdata facevertexalphadata", Property(validators.parse_matrix, ())
        ),
    },
    "surface": {
        **_LIGHTABLE,
        **_declare_data("xdata ydata zdata"),
        "alphadata": Property(validators.parse_matrix, 1.0),
        "cdata": Property(validators.parse_color_data, None),
        "cdatasource": _TEXT,
        "facecolor": _FILLED["facecolor"]._replace(default="flat"),
        "meshstyle": _declare_choice("both row column"),
    },
    "text": {
        **_TEXT_BOX,
        "clipping": _OFF,
        "editing": _OFF,
        "extent": _DERIVED,
        "position": Property(validators.parse_point, (0.0, 0.0, 0.0)),
        "rotation": _declare_number(0.0),
        "units": _declare_choice(f"data {_UNITS}"),
    },
}

# The result of `get (h, "type")`, where it differs from `object_type`.
OCTAVE_TYPES = dict.fromkeys(_GROUPS, "hggroup") | {"legend": "axes", "colorbar": "axes"}
