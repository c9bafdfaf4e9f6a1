"""A graphics property has an effect or is rejected, and listeners stay consistent."""

import pytest

from pyoctave.graphics import geometry
from pyoctave.graphics.figures import Figures
from pyoctave.values.errors import OctaveError


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("figure('KeyPressFcn', @disp)", "keypressfcn"),
        ("plot(1:3, 'ButtonDownFcn', 'disp(1)')", "buttondownfcn"),
        ("set(0, 'defaultfigurewindowbuttondownfcn', @disp)", "windowbuttondownfcn"),
        ("plot(1:3); set(legend('a'), 'xscale', 'log')", "xscale"),
        ("set(colorbar(), 'view', [10 10])", "view"),
        ("set(get(bar(1:3), 'children'), 'xdata', 1)", "xdata"),
    ],
)
def test_a_property_without_effect_is_rejected_by_name(octave, code, name):
    with pytest.raises(OctaveError, match=name) as raised:
        octave(code)
    assert raised.value.identifier == "pyoctave:unsupported"


def test_a_rejected_property_accepts_its_default(octave):
    code = "f = figure('keypressfcn', ''); set(f, 'resizefcn', []); disp(size(get(f, 'resizefcn')))"
    assert octave(code) == "   0   0\n"


def test_a_listener_is_not_reentered(octave):
    listener = "@(h, e) set(h, 'linewidth', get(h, 'linewidth') + 1)"
    code = f"h = line(); addlistener(h, 'linewidth', {listener}); set(h, 'linewidth', 2);"
    assert octave(f"{code} disp(get(h, 'linewidth'))") == "3\n"


def test_linked_axes_stay_linked_through_a_new_plot_and_a_deletion(octave):
    octave("for k = 1:3, a(k) = subplot(3, 1, k); end; linkaxes(a, 'x'); delete(a(3));")
    assert octave("plot(a(2), [2 7], [0 1]); disp(xlim(a(1)))") == "   2   7\n"
    octave("close")
    assert not octave.interp.get_state(Figures).listeners.active


def test_stacked_bars_follow_their_layout_and_data(octave):
    octave("h = bar([1 2; 3 4]); set(h(1), 'barlayout', 'stacked', 'ydata', [10; 20]);")
    upper = octave.interp.get_state(Figures).gca().children[1]
    assert geometry.compute_bar_corners(upper)[1][:2].tolist() == [[10, 20], [12, 24]]


def test_date_ticks_cut_off_no_data(octave):
    code = "t = datenum(2021, 3, 7) + [0 500]; plot(t, [0 1]); datetick(); disp(xlim()(2) >= t(2))"
    assert octave(code) == "1\n"
