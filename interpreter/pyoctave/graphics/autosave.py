"""Automatic saving: when a run ends, each figure stays open in a window or is written to a file."""

import os
from collections import Counter
from contextlib import suppress
from itertools import count

from pyoctave.graphics.screen import Screen
from pyoctave.values.conversion import encode_octave_string
from pyoctave.values.errors import OctaveError
lazy from pyoctave.graphics.objects import GraphicsObject
lazy from pyoctave.graphics.render.export import encode_image
lazy from pyoctave.runtime.interpreter import Interpreter

DISCARD = "none"
# In the metadata of the images that a later run may replace. Those from `print` lack it.
_PNG_COMMENT = "Saved by pyoctave at the end of a run"
_HEADER_BYTES = 512
_DPI = 120


class FigureAutosaver:
    """Create one before the script runs. `figures_option` is the argument of `--figures`."""

    def __init__(self, interp: Interpreter, script: str, figures_option: str | None = None) -> None:
        self._interp, self._figures_option = interp, figures_option
        self._stem = os.path.splitext(os.path.basename(script))[0] or "figure"
        self._start_directory = interp.cwd
        self._screen = interp.get_state(Screen)
        self._file_owners: dict[str, GraphicsObject] = {}
        self._step_counts: Counter[float] = Counter()
        if figures_option != DISCARD:
            # With `--figures DIR`, a figure goes there even if the script has saved it too.
            self._history = self._screen.enable_history(tracks_reports=bool(figures_option))
            interp.sleep = self._screen.wait
        if figures_option is None:
            self._screen.enable()

    def show(self) -> None:
        """Before each prompt, update the windows or, with no screen, save the changed figures."""
        if self._figures_option == DISCARD:
            return
        self._history.is_interactive = True
        self._screen.update_windows()
        if not self._screen.has_windows:
            self._save_all()

    def finish(self, on_terminal: bool) -> None:
        """End a run, whether or not it failed. On a terminal, this waits for the windows."""
        self._screen.enabled &= on_terminal
        if self._screen.enabled:
            self._screen.update_windows()
        if self._screen.enabled and self._screen.has_windows:
            self._interp.write_error("Close the figure windows, or press Ctrl-C, to end.\n")
            with suppress(KeyboardInterrupt):
                self._screen.wait_until(lambda: False)
        elif self._figures_option != DISCARD:
            self._save_all()

    def _save_all(self) -> None:
        figures, errors = self._screen.figures, []
        if figures is None:
            return
        names = self._name_snapshots(self._history.take_snapshots(), figures.get_plotted())
        for figure in figures.take_changed() if self._figures_option else figures.get_unsaved():
            names[figure] = f"{self._stem}-{figure.handle:.0f}"
            figures.mark_saved(figure)
        for figure, name in names.items():
            try:
                self._save_figure(figure, name)
            except OctaveError as error:
                errors.append(error)
        if warning := self._history.take_warning():
            self._interp.write_error(warning)
        if errors:
            raise errors[0]

    def _name_snapshots(
        self, snapshots: list[GraphicsObject], open_figures: list[GraphicsObject]
    ) -> dict[GraphicsObject, str]:
        """Return a file stem for each snapshot. All but a figure's last state get a step suffix."""
        last_states = {figure.handle: figure for figure in (*snapshots, *open_figures)}
        names = {}
        for snapshot in snapshots:
            names[snapshot] = f"{self._stem}-{snapshot.handle:.0f}"
            if last_states[snapshot.handle] is not snapshot:
                self._step_counts[snapshot.handle] += 1
                names[snapshot] += f"-step{self._step_counts[snapshot.handle]}"
        return names

    def _save_figure(self, figure: GraphicsObject, stem: str) -> None:
        image = encode_image(figure, "png", _DPI, comment=_PNG_COMMENT)
        directory = os.path.join(self._start_directory, self._figures_option or "")
        candidates = (
            f"{stem}.png" if copy_number == 1 else f"{stem}-{copy_number}.png"
            for copy_number in count(1)
        )
        name = next(
            name
            for name in candidates
            if self._file_owners.get(name, figure) is figure
            and self._is_replaceable(os.path.join(directory, name))
        )
        self._file_owners[name] = figure
        has_moved = self._interp.cwd != self._start_directory
        shown_path = os.path.join(directory if has_moved else self._figures_option or "", name)
        label = f"figure {figure.handle:.0f}"
        try:
            os.makedirs(directory, exist_ok=True)
            with self._interp.replace_file(os.path.join(directory, name)) as file:
                file.write(image)
        except OSError as error:
            message = f"could not save {label} as {shown_path}: {error.strerror}"
            raise OctaveError(
                encode_octave_string(message), note="--figures DIR saves it elsewhere"
            ) from None
        self._interp.write_error(encode_octave_string(f"{label} saved as {shown_path}\n"))

    @staticmethod
    def _is_replaceable(path: str) -> bool:
        if not os.path.lexists(path):
            return True
        if os.path.islink(path) or not os.path.isfile(path) or not os.access(path, os.R_OK):
            return False
        with open(path, "rb") as file:
            return f"tEXtComment\0{_PNG_COMMENT}".encode() in file.read(_HEADER_BYTES)
