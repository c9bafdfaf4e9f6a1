"""Every supported property changes the image, unless it is listed here as not drawn."""

from contextlib import suppress
from functools import cache

import numpy as np
import pytest

from pyoctave.graphics.properties import OBJECT_TYPES
from pyoctave.values.errors import OctaveError
from support.pixels import render_pixels

LIT = "set(h, 'marker', 'o', 'markersize', 3); camlight; zlim([-.7 .7])"
# For each kind, code that creates an object `h` on which most of its properties are visible.
OBJECTS = {
    "annotation": "h = annotation('textbox', [.2 .3 .5 .4], 'string', 'x_1', 'fitboxtotext', 0)",
    "area": "h = area([1 3 2]); ylim([-2 2.5])",
    "axes": "plot(1:3); title('t'); xlabel('x'); grid on; xticklabels({'a_1'}); h = gca",
    "bar": "h = bar([1 3 2]); ylim([-2 2.5])",
    "colorbar": "imagesc(1:3); h = colorbar; set(h, 'ticklabels', {'a_1', 'b'})",
    "constantline": "h = xline(.7, 'k', 'x_1')",
    "contour": "[~, h] = contour(peaks(9), 'showtext', 'on'); xlim([1 6])",
    "errorbar": "h = errorbar([1 3 2], [1 1 1]); set(h, 'marker', 'o'); ylim([0 2.5])",
    "histogram": "h = histogram([1 2 2 3]); ylim([0 1.5])",
    "image": "h = image([1 90; 200 9]); set(h, 'alphadata', [.2 .4; .6 .8]); xlim([1 2])",
    "legend": "plot(magic(2)); h = legend('x_1', 'b')",
    "light": "sphere(6); h = light",
    "line": "h = plot([1 3 1 2], '-o'); ylim([0 2.5])",
    "patch": f"h = trisurf([1 2 3; 1 3 4; 2 4 3], [0 1 1 0], [0 0 1 2], [0 1 -1 1]); {LIT}",
    "quiver": "h = quiver([0 1], [0 1], [1 1], [0 1], 'marker', 'o'); ylim([-1 1.2])",
    "rectangle": "h = rectangle('facecolor', 'y'); axis([-1 2 -1 .5])",
    "scatter": "h = scatter(1:3, 1:3, 200, 'filled', 'markeredgecolor', 'k'); ylim([0 2.5])",
    "stair": "h = stairs([1 3 2], '-o'); ylim([0 2.5])",
    "stem": "h = stem([1 3 2]); ylim([-2 2.5])",
    "surface": f"h = surf(peaks(5) / 4); {LIT}",
    "text": "h = text(.97, .5, 'x_1 text', 'edgecolor', 'k')",
}
NOT_DRAWN = set(
    # Stored data, interaction and hints to the renderer.
    "parent children createfcn deletefcn userdata hittest interruptible selectionhighlight "
    "selected busyaction handlevisibility pickableparts tag editing fontsmoothing sortmethod "
    "looseinset tightinset activepositionproperty positionconstraint "
    # They affect later commands, or how other properties are read.
    "units fontunits nextplot autoupdate colororder colororderindex linestyleorder "
    "linestyleorderindex displayname "
    # They apply to several series together, or to other objects.
    "barlayout basedata annotation.clipping legend.clipping colorbar.clipping light.clipping "
    "constantline.clipping".split()
)
# The value to set, by `kind.name`, by name, or by the name without its axis letter.
VALUES = {
    **dict.fromkeys(("fontsize", "markersize", "margin", "headlength", "headwidth"), "25"),
    **dict.fromkeys(("string", "title", "label"), "'other'"),
    **dict.fromkeys(("position", "innerposition", "outerposition"), "[.3 .3 .4 .4]"),
    **dict.fromkeys(("lim", "clim", "alim", "limits"), "[1.2 2.2]"),
    **dict.fromkeys(("tick", "ticks", "rtick", "thetatick", "levellist"), "[.5 1.2]"),
    **dict.fromkeys(("ticklabel", "ticklabels"), "{'p', 'q'}"),
    **dict.fromkeys(("interpreter", "ticklabelinterpreter"), "'none'"),
    **dict.fromkeys(("linestyle", "gridlinestyle", "minorgridlinestyle"), "'--'"),
    **dict.fromkeys(("dataaspectratio", "plotboxaspectratio"), "[1 2 3]"),
    **dict.fromkeys(("cameraposition", "cameratarget", "cameraupvector"), "[3 1 1]"),
    **dict.fromkeys(("text.position", "light.position"), "[.2 -.2 .1]"),
    **dict.fromkeys(("xldata", "xudata"), "[.2 .2 .2]"),
    **dict.fromkeys(("facenormals", "vertexnormals"), "n"),
    **dict.fromkeys(("alphadata", "facevertexalphadata"), "flipud(a)"),
    **dict.fromkeys(("rotation", "ticklabelrotation", "cameraviewangle"), "40"),
    **dict.fromkeys(("levelstep", "textstep", "numcolumns", "linewidth", "zlevel"), "3"),
    "alphadatamapping": "'direct'",
    "annotation.verticalalignment": "'bottom'",
    "specularexponent": "0.2",
    "annotation.shape": "'ellipse'",
    "bar.cdata": "[1 0 0]",
    "barslot": "[1 2]",
    "cdata": "1 - get(h, 'cdata') / 2",
    "colormap": "hot(8)",
    "curvature": "[1 1]",
    "faces": "[1 2 4]",
    "facelighting": "'none'",
    "facevertexcdata": "[4; 1; 2; 3]",
    "fontangle": "'italic'",
    "fontname": "'Courier'",
    "fontweight": "'bold'",
    "format": "'box'",
    "headstyle": "'diamond'",
    "image.alphadata": "[1 0; 0 1]",
    "labelspacing": "30",
    "limitmethod": "'padded'",
    "location": "'westoutside'",
    "marker": "'^'",
    "scale": "'log'",
    "scatter.cdata": "[1 0 0]",
    "surface.cdata": "magic(5)",
    "textlist": "0",
    "ticklength": "[.1 .1]",
    "titlefontweight": "'normal'",
    "view": "[20 20]",
    "zdata": "get(h, 'ydata') / 3",
    "contour.zdata": "-peaks(9)",
    "surface.zdata": "-peaks(5) / 4",
    "wdata": "[1 1]",
}
ARROW = "set(h, 'shape', 'textarrow')"
SURFACE = "surf(peaks(5)); h = gca"

ALPHA = (
    "a = (1:4)'; if strcmp(get(h, 'type'), 'surface'), a = magic(5); set(h, 'alphadata', a);"
    "else, set(h, 'facevertexalphadata', a); end; set(h, 'facealpha', 'interp')"
)
# Code that has to run first for a property to have an effect.
PRECONDITIONS = {
    **dict.fromkeys(("headlength", "headwidth", "headstyle", "annotation.textcolor"), ARROW),
    **dict.fromkeys(("minorgridalpha", "minorgridcolor", "minorgridlinestyle"), "grid minor"),
    **dict.fromkeys(("clim", "colormap", "projection", "cameratarget", "cameraviewangle"), SURFACE),
    "cameraupvector": SURFACE,
    **dict.fromkeys(("rtick", "thetatick"), "polar(1:3, 1:3); h = gca"),
    **dict.fromkeys(("zdata", "wdata", "zlevel", "zlevelmode"), "view(3); zlim([-1 4])"),
    **{f"{kind}.alphadatamapping": ALPHA for kind in ("surface", "patch")},
    **dict.fromkeys(("surface.alphadata", "facevertexalphadata"), ALPHA),
    **dict.fromkeys(("colorbar.xcolor", "colorbar.xdir"), "set(h, 'location', 'southoutside')"),
    "colorbar.xaxislocation": "set(h, 'location', 'southoutside')",
    "colorbar.yaxislocation": "set(h, 'location', 'westoutside')",
    "alim": f"h = surf(magic(5)); {ALPHA}; h = gca",
    "ambientlightcolor": f"{SURFACE}; light",
    "annotation.facealpha": "set(h, 'backgroundcolor', 'r')",
    "annotation.facecolor": "set(h, 'shape', 'ellipse')",
    "axes.clipping": "xlim([1.5 2.5])",
    "backfacelighting": "view(-30, -30); camlight",
    "bar.cdata": "set(h, 'facecolor', 'flat')",
    "boxstyle": f"{SURFACE}; box on",
    "colorscale": "imagesc(magic(3)); h = gca",
    "edgelighting": "set(h, 'edgecolor', 'r')",
    "layer": "area([3 3 3]); grid on; h = gca",
    "linejoin": "set(h, 'linewidth', 20, 'marker', 'none')",
    "patch.facenormals": "n = ones(3)",
    "patch.vertexnormals": "lighting gouraud; n = ones(4, 3)",
    "surface.facenormals": "n = ones(4, 4, 3)",
    "surface.vertexnormals": "lighting gouraud; n = ones(5, 5, 3)",
    "specularcolorreflectance": "set(h, 'specularexponent', .2)",
    "specularstrength": "set(h, 'specularexponent', .2)",
    "xldata": "set(h, 'xldata', [.1 .1 .1], 'xudata', [.1 .1 .1])",
    "xudata": "set(h, 'xldata', [.1 .1 .1], 'xudata', [.1 .1 .1])",
}
# For a property that is one of some words, the first of these that is accepted and is not current.
KEYWORDS = (
    "on off reverse right top out full perspective log horizontal stairs y left bottom local miter "
    "unlit flat row direct scaled auto"
).split()


def get_setting(table, kind, name):
    return (
        table.get(f"{kind}.{name}") or table.get(name) or (name[0] in "xyz" and table.get(name[1:]))
    )


def get_changed_value(kind, name):
    if value := get_setting(VALUES, kind, name):
        return value
    if name.endswith("color"):
        return "[1 0 1]"
    entry = OBJECT_TYPES[kind][name]
    if not isinstance(entry.default, str):
        return f"0.5 * get(h, '{name}') + 0.25"
    accepted = []
    for keyword in KEYWORDS:
        with suppress(OctaveError):
            accepted.append(entry.parse(keyword, name))
    words = ", ".join(f"'{word}'" for word in accepted if word in KEYWORDS)
    return f"setdiff({{{words}}}, get(h, '{name}'), 'stable'){{1}}"


@pytest.mark.parametrize("kind", sorted(OBJECT_TYPES.keys() - {"root", "figure", "hggroup"}))
def test_each_property_changes_the_image(octave, kind):
    @cache
    def render_after(code):
        # Omitting the frame halves the time.
        frame = "" if kind == "axes" else "axis manual off"
        return render_pixels(octave, f"{OBJECTS[kind]}; {frame}; {code}", 48)

    ineffective = []
    for name, entry in OBJECT_TYPES[kind].items():
        is_drawn = NOT_DRAWN.isdisjoint((name, f"{kind}.{name}")) and not name.endswith("source")
        if entry.parse and entry.is_supported and is_drawn:
            setup = get_setting(PRECONDITIONS, kind, name) or ""
            if kind == "axes" and name.startswith("z"):
                setup = "surf(magic(3)); h = gca"
            change = f"{setup}; set(h, '{name}', {get_changed_value(kind, name)})"
            if np.array_equal(render_after(setup), render_after(change)):
                ineffective.append(name)
    assert ineffective == []
