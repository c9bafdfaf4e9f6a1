"""The in-process interpreter behind the `octave` fixture."""

import io

from pyoctave.runtime.interpreter import Interpreter


class Session:
    """An interpreter with captured streams. Calling it runs code and returns the code's stdout.

    `lines` is the queue of lines on its standard input.
    """

    def __init__(self):
        self.lines = []
        self.interp = Interpreter(io.StringIO(), io.StringIO(), self._read_line)

    def _read_line(self, prompt):
        self.interp.stdout.write(prompt)
        return self.lines.pop(0) if self.lines else None

    def _capture_stdout(self, function, argument):
        self.interp.stdout = io.StringIO()
        with self.interp.execution_context():
            function(argument)
        return self.interp.stdout.getvalue()

    def __call__(self, code):
        return self._capture_stdout(self.interp.execute, code)

    def run_file(self, path):
        return self._capture_stdout(self.interp.run_file, str(path))

    def __getitem__(self, name):
        return self.interp.base.get(name)

    @property
    def stderr(self):
        return self.interp.stderr.getvalue()
