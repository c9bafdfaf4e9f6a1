"""The cached data bounds of an axes."""

import pytest

from pyoctave.graphics import geometry


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("plot([0 20])", "0 20"),
        ("set(h, 'ydata', [1 3])", "1 3"),
        ("set(h, 'visible', 'off')", "1 2"),
        ("set(h, 'visible', 'off'); ylim(); set(h, 'visible', 'on')", "1 9"),
        ("delete(h)", "1 2"),
        ("delete(h); plot([1 4])", "1 4"),
        ("set(h, 'parent', axes())", "1 2"),
        ("g = hggroup(); set(h, 'parent', g); ylim(); set(h, 'ydata', [1 5])", "1 5"),
        ("e = errorbar([1 2], [0 1]); ylim(); set(e, 'udata', [0 10])", "1 12"),
        ("plot([-5 0.5]); ylim(); set(a, 'yscale', 'log')", "0.5 9"),
        ("cla(); plot([3 4])", "3 4"),
    ],
)
@pytest.mark.parametrize("line_count", [1, 3, 10])
def test_limits_follow_changes_after_being_read(octave, line_count, change, expected):
    octave(f"h = plot([1 9]); hold on; plot([1; 2] * ones(1, {line_count}));")
    octave("a = gca(); set(a, 'ylimitmethod', 'tight');")
    assert octave(f"ylim(); {change}; printf('%g %g', ylim(a));") == expected


@pytest.mark.parametrize("command", ["plot", "semilogy", "scatter", "stem"])
def test_held_plots_on_linked_axes_are_measured_once(octave, monkeypatch, command):
    measured, get_data_extent = [], geometry.get_data_extent

    def record_extent(obj):
        measured.append(obj)
        return get_data_extent(obj)

    monkeypatch.setattr(geometry, "get_data_extent", record_extent)
    octave("a = subplot(2, 1, 1); b = subplot(2, 1, 2); linkaxes([b a]); hold on;")
    octave(f"for k = 1:50, {command}([k k + 1], [1 k]); end")
    assert len(measured) == 50
    assert octave("printf('%g ', xlim(a));") == "0 60 "
