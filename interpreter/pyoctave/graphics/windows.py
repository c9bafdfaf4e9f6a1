"""Figures in Tk windows, with matplotlib's toolbar to zoom, pan and save."""

import tkinter

lazy from matplotlib.backends.backend_tkagg import FigureCanvasTkAgg, NavigationToolbar2Tk
lazy from matplotlib.figure import Figure

from pyoctave.graphics.objects import GraphicsObject
lazy from pyoctave.graphics.figures import Figures
lazy from pyoctave.graphics.render.export import rendering_context
lazy from pyoctave.graphics.render.figure import draw_figure, get_size_in_inches
lazy from pyoctave.graphics.render.styles import PIXELS_PER_INCH


class Window:
    def __init__(self, root: tkinter.Tk, figure: GraphicsObject) -> None:
        self.figure, self.revision = figure, -1
        self.reported_warnings: set[str] = set()
        self.frame = tkinter.Toplevel(root)
        self.canvas = FigureCanvasTkAgg(
            Figure(get_size_in_inches(figure), PIXELS_PER_INCH), self.frame
        )
        self.toolbar = NavigationToolbar2Tk(self.canvas, self.frame)
        self.canvas.get_tk_widget().pack(fill="both", expand=True)

    def redraw(self) -> None:
        figure, self.revision = self.figure, self.figure.revision
        number = f"Figure {figure.handle:g}" if figure.is_on("numbertitle") else ""
        self.frame.title(": ".join(filter(None, (number, figure["name"]))))
        with rendering_context(figure, self.reported_warnings):
            self.canvas.figure.clear()
            draw_figure(figure, self.canvas.figure)
            for ax in self.canvas.figure.axes:  # zooming in would put markers outside the frame
                for artist in (*ax.lines, *ax.collections):
                    artist.set_clip_on(True)
            self.canvas.draw()


class Windows:
    """A window for each visible figure. Closing one closes its figure, as in Octave."""

    def __init__(self, figures: Figures) -> None:
        try:
            self._root = tkinter.Tk(className="pyoctave")
        except tkinter.TclError as error:
            raise ConnectionError(str(error)) from None
        self._root.withdraw()
        self._figures = figures
        self.shown: dict[GraphicsObject, Window] = {}

    def _open(self, figure: GraphicsObject) -> Window:
        def close() -> None:
            self._figures.request_close(figure)
            if figure not in self._figures.get_open():  # a CloseRequestFcn may keep it open
                self.shown.pop(figure).frame.destroy()

        window = self.shown[figure] = Window(self._root, figure)
        window.frame.protocol("WM_DELETE_WINDOW", close)
        return window

    def refresh(self) -> None:
        visible = self._figures.get_visible()
        for figure in self.shown.keys() - visible:
            self.shown.pop(figure).frame.destroy()
        for figure in visible:
            window = self.shown.get(figure) or self._open(figure)
            if window.revision != figure.revision:
                window.redraw()
        self.handle_events()

    def handle_events(self) -> None:
        self._root.update()

    def close(self) -> None:
        self.shown.clear()
        self._root.destroy()
