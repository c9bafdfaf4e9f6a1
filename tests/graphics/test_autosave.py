"""Figures are saved to files or shown in windows, and are never lost."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image, ImageGrab

from pyoctave.graphics.autosave import FigureAutosaver
from pyoctave.values.errors import OctaveError
from support.processes import TIMEOUT_SECONDS, wait_until

COMMAND = [sys.executable, "-c", "from pyoctave.frontends.entry import main; main()"]


@pytest.fixture(autouse=True)
def unset_display(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)


def run_with_autosave(octave, code, destination=None):
    autosaver = FigureAutosaver(octave.interp, "lab.m", destination)
    octave(code)
    autosaver.finish(on_terminal=False)


def test_only_figures_that_would_be_lost_are_written(octave):
    saved, hidden = "plot(1:3); print own.svg;", "figure('visible', 'off'); plot(1:3);"
    run_with_autosave(octave, f"{saved} {hidden} figure; figure; plot(1:3);")
    assert sorted(os.listdir()) == ["lab-4.png", "own.svg"]
    assert octave.stderr == "figure 4 saved as lab-4.png\n"


def test_only_autosaved_images_are_overwritten(octave, tmp_path):
    (tmp_path / "lab-1.png").write_text("mine")
    run_with_autosave(octave, "plot(1:3);")
    first = (tmp_path / "lab-1-2.png").read_bytes()
    run_with_autosave(octave, "bar(1:3);")
    assert sorted(os.listdir()) == ["lab-1-2.png", "lab-1.png"]
    assert (tmp_path / "lab-1.png").read_text() == "mine"
    assert (tmp_path / "lab-1-2.png").read_bytes() != first


@pytest.mark.parametrize(("destination", "files"), [("none", []), ("a/b", ["a/b/lab-1.png"])])
def test_the_destination_can_be_chosen(octave, tmp_path, destination, files):
    run_with_autosave(octave, "plot(1:3);", destination)
    assert [path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.png")] == files


def test_a_figure_is_saved_after_an_error(tmp_path):
    (tmp_path / "lab.m").write_text("plot(1:3);\nerror('stop');")
    assert subprocess.run([*COMMAND, "lab.m"], cwd=tmp_path, capture_output=True).returncode == 1
    assert Image.open(tmp_path / "lab-1.png").format == "PNG"


def test_plotting_alone_does_not_import_matplotlib(tmp_path):
    code = "plot(1:3); legend('a'); contour(magic(4)); colormap(viridis(8)); colorbar; axis"
    command = [COMMAND[0], "-X", "importtime", *COMMAND[1:], "--figures", "none", "--eval", code]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "numpy" in result.stderr
    assert "matplotlib" not in result.stderr


@pytest.mark.parametrize(
    ("call", "name", "start"),
    [
        ("print -djpg a", "a.jpg", b"\xff\xd8"),
        ("print('-depsc', 'a')", "a.eps", b"%!PS"),
        ("saveas(gcf, 'a.pdf')", "a.pdf", b"%PDF"),
        ("saveas(gca, 'a', 'svg')", "a.svg", b"<?xml"),
    ],
)
def test_formats(octave, tmp_path, call, name, start):
    octave(f"plot(1:3); {call}")
    assert (tmp_path / name).read_bytes().startswith(start)


def test_size_and_resolution(octave):
    octave("plot(1:3); print('-S803,601', 'a.png'); print -r48 b.png")
    assert (Image.open("a.png").size, Image.open("b.png").size) == ((803, 601), (280, 210))
    with pytest.raises(OctaveError, match="100000000 pixels"):
        octave("print -r100000 c.png")


@pytest.fixture
def display(monkeypatch):
    pytest.importorskip("tkinter")
    if not shutil.which("Xvfb"):
        pytest.skip("needs Xvfb")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        monkeypatch.setenv("DISPLAY", f":{int(server.stdout.readline())}")
        yield os.environ["DISPLAY"]
        server.terminate()


def test_a_window_follows_the_script_and_stays_open_after_it(display, tmp_path):
    def is_color_visible(color):
        counts = ImageGrab.grab(xdisplay=display).getcolors(2**24)
        return any(count > 10_000 and pixel == color for count, pixel in counts)

    script = "h = fill([0 1 1], [0 0 1], 'r'); input('first\\n', 's'); set(h, 'facecolor', 'g');"
    (tmp_path / "lab.m").write_text(script.replace("'first\\n'", '"first\\n"'))
    master_fd, slave_fd = os.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), slave_fd)
    process = subprocess.Popen([*COMMAND, "lab.m"], cwd=tmp_path, **streams)
    os.close(slave_fd)
    try:
        with open(master_fd, "r+b", buffering=0) as terminal:
            assert any(b"first" in line for line in terminal)
            wait_until(lambda: is_color_visible((255, 0, 0)))
            terminal.write(b"\n")
            assert any(b"Close the figure windows" in line for line in terminal)
            wait_until(lambda: is_color_visible((0, 255, 0)))
            process.send_signal(signal.SIGINT)
            assert process.wait(TIMEOUT_SECONDS) == 0
    finally:
        process.kill()
    assert os.listdir(tmp_path) == ["lab.m"]


def test_a_progress_bar_is_neither_current_nor_saved(octave):
    run_with_autosave(octave, "h = waitbar(0, 'Working'); plot(1:3); waitbar(0.5, h);")
    assert os.listdir() == ["lab-1.png"]


@pytest.fixture
def saved_titles(octave, monkeypatch):
    """Run a script without waiting or rendering, and map each saved file to its figure's title."""

    def encode_title(figure, *args, **options):
        return figure.get_axes()[0].get_decoration_text("title").encode()

    def run_script(code, destination=None):
        run_with_autosave(
            octave, f"function draw(n), plot(1:3); title(num2str(n)); end\n{code}", destination
        )
        return {path.name: path.read_text() for path in Path().rglob("*.png")}

    monkeypatch.setattr("pyoctave.graphics.autosave.encode_image", encode_title)
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    octave.interp.read_line = lambda prompt: "1"
    return run_script


@pytest.mark.parametrize("wait", ["pause", "pause(2)", "pause(0.01)", "x = input('? ');"])
@pytest.mark.parametrize("destroy", ["clf", "cla", "close", "close all", "delete(gca)", ""])
def test_a_shown_figure_survives_its_destruction(saved_titles, wait, destroy):
    files = saved_titles(f"draw(1); {wait}\n{destroy}\ndraw(2);")
    assert files == {"lab-1-step1.png": "1", "lab-1.png": "2"}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("draw(1); clf; draw(2); drawnow; draw(3);", {"lab-1.png": "3"}),
        ("draw(1); pause; hold on; draw(2);", {"lab-1.png": "2"}),
        ("draw(1); pause; close", {"lab-1.png": "1"}),
        ("draw(1); waitfor(gcf); assert(isempty(findobj('type', 'figure')))", {"lab-1.png": "1"}),
        ("draw(1); print a.svg; pause; draw(2);", {"lab-1.png": "2"}),
        ("figure('visible', 'off'); draw(1); pause; close", {}),
        ("for k = 1:300, draw(k); pause(0.01); end", {"lab-1.png": "300"}),
        ("for k = 1:11, draw(k); pause(0.01); end", {"lab-1.png": "11"}),
        ("for k = 1:300, draw(k); pause(0.01); close; end", {"lab-1.png": "300"}),
        (
            "draw(0); pause; for k = 1:30, draw(k); pause(0.1); end; draw(99);",
            {"lab-1-step1.png": "0", "lab-1-step2.png": "30", "lab-1.png": "99"},
        ),
    ],
)
def test_only_shown_states_and_last_frames_get_files(saved_titles, code, expected):
    assert saved_titles(code) == expected


def test_snapshots_past_the_limit_are_counted_in_a_warning(saved_titles, octave):
    files = saved_titles("for k = 1:60, draw(k); pause; end")
    assert (len(files), files["lab-1-step50.png"], files["lab-1.png"]) == (51, "50", "60")
    assert "9 overwritten figures were not kept" in octave.stderr


def test_discarded_figures_get_no_snapshots(saved_titles):
    assert saved_titles("draw(1); pause; draw(2);", "none") == {}


def test_figures_closed_at_the_prompt_keep_their_files(octave):
    autosaver = FigureAutosaver(octave.interp, "")
    for command in ("", "plot(1:3);", "close", "bar(1:3); close", "stem(1:3);"):
        octave(command)
        autosaver.show()
    assert sorted(os.listdir()) == ["figure-1-2.png", "figure-1-3.png", "figure-1.png"]
