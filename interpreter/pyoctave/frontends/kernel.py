"""The Jupyter kernel. Jupyter starts it as `python -m pyoctave.frontends.kernel`."""

import base64
import signal
import sys
from typing import Any

from ipykernel.kernelapp import IPKernelApp
from ipykernel.kernelbase import Kernel, StdinNotImplementedError

from pyoctave.frontends.api import TextOutput
from pyoctave.frontends.completion import find_completions, find_name_at_cursor
from pyoctave.frontends.entry import prepare_process
from pyoctave.frontends.signal_handlers import handle_stop_signal
from pyoctave.graphics.screen import Screen
from pyoctave.runtime.diagnostics import format_error_report
from pyoctave.runtime.interpreter import Exit, Interpreter
from pyoctave.syntax.parser import count_open_levels
from pyoctave.values.conversion import (
    decode_octave_string,
    encode_octave_string,
    get_class_name,
    get_shape,
)
from pyoctave.values.errors import OctaveError, format_dimensions
from pyoctave.version import __version__
lazy from pyoctave.graphics.render.export import encode_image

Reply = dict[str, Any]

_DPI = 100


class OctaveKernel(Kernel):
    implementation = "pyoctave"
    implementation_version = __version__
    banner = f"pyoctave {__version__}"
    language_info = {
        "name": "octave",
        "version": "10.3.0",
        "mimetype": "text/x-octave",
        "file_extension": ".m",
    }

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        # ipykernel has replaced the standard streams with ones that reach the notebook.
        streams = TextOutput(None, lambda: sys.stdout), TextOutput(None, lambda: sys.stderr)
        self._interp = Interpreter(*streams, self._read_line)
        self._screen = self._interp.get_state(Screen)
        self._history = self._screen.enable_history(tracks_reports=True)
        self._history.is_interactive = True
        self._interp.sleep = self._screen.wait

    def pre_handler_hook(self) -> None:
        super().pre_handler_hook()
        signal.signal(signal.SIGINT, handle_stop_signal)

    def _read_line(self, prompt: str) -> str | None:
        self._send_figures()  # the user may need them to answer
        try:
            return encode_octave_string(self.raw_input(decode_octave_string(prompt)))
        except StdinNotImplementedError, EOFError:
            return None

    async def do_execute(  # type: ignore[override]
        self, code: str, silent: bool, *_: Any, allow_stdin: bool = False, **__: Any
    ) -> Reply:
        self._allow_stdin = allow_stdin
        for stream in (sys.stdout, sys.stderr):
            stream.set_parent(self.get_parent())  # type: ignore[union-attr]
        self._interp.history.append(code)
        self._interp.functions.refresh(rescan=True)
        failure = self._run_catching_errors(self._interp.execute, code)
        self._interp.stdout.flush()
        failure = (None if silent else self._run_catching_errors(self._send_figures)) or failure
        reply = {"execution_count": self.execution_count}
        if failure:
            self.send_response(self.iopub_socket, "error", failure)
            return reply | failure | {"status": "error"}
        return reply | {"status": "ok", "payload": [], "user_expressions": {}}

    def _run_catching_errors(self, action: Any, *args: Any) -> Reply | None:
        try:
            with self._interp.execution_context():
                action(*args)
        except OctaveError as error:
            name, lines = error.identifier or "error", format_error_report(error).splitlines()
            return {
                "ename": name,
                "evalue": decode_octave_string(error.message),
                "traceback": lines,
            }
        except KeyboardInterrupt:
            return {"ename": "interrupted", "evalue": "", "traceback": ["interrupted"]}
        except Exit:
            return None  # it ends the cell; the notebook decides when the kernel ends
        return None

    def _send_figures(self) -> None:
        figures = self._screen.figures
        if warning := self._history.take_warning():
            self._interp.write_error(warning)
        for figure in (
            *self._history.take_snapshots(),
            *(figures.take_changed() if figures else ()),
        ):
            data = {"image/png": base64.b64encode(encode_image(figure, "png", _DPI)).decode()}
            data["text/plain"] = f"<figure {figure.handle:g}>"
            self.send_response(self.iopub_socket, "display_data", {"data": data, "metadata": {}})

    async def do_complete(self, code: str, cursor_pos: int) -> Reply:
        prefix, matches = find_completions(self._interp, code[:cursor_pos])
        span = {"cursor_start": cursor_pos - len(prefix), "cursor_end": cursor_pos}
        return span | {"status": "ok", "matches": matches, "metadata": {}}

    async def do_inspect(self, code: str, cursor_pos: int, *_: Any, **__: Any) -> Reply:
        data: dict[str, str] = {}

        def describe_name(name: str) -> None:
            if (value := self._interp.base.get(name)) is not None:
                data["text/plain"] = (
                    f"{name}: {format_dimensions(get_shape(value))} {get_class_name(value)}"
                )
            else:
                data["text/plain"] = decode_octave_string(self._interp.call("help", name))

        if name := find_name_at_cursor(code, cursor_pos):
            self._run_catching_errors(describe_name, encode_octave_string(name))
        return {"status": "ok", "found": bool(data), "data": data, "metadata": {}}

    async def do_is_complete(self, code: str) -> Reply:
        if levels := count_open_levels(code):
            return {"status": "incomplete", "indent": "  " * levels}
        return {"status": "complete"}

    async def do_shutdown(self, restart: bool) -> Reply:
        self._run_catching_errors(self._interp.close)
        return {"status": "ok", "restart": restart}


if __name__ == "__main__":
    prepare_process()
    IPKernelApp.launch_instance(kernel_class=OctaveKernel)
