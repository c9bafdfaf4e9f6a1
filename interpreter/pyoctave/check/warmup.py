"""Does once, in the parent, what every submission's process would otherwise do for itself."""

import gc
import os
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module

from pyoctave.check import worker
from pyoctave.check.assignment import Limits
from pyoctave.check.job import Job
from pyoctave.check.sandbox import landlock_rules
from pyoctave.check.sandboxed_interpreter import MarkingSession

_REHEARSAL = b"""
clear all; close all; clc; format short
f = fopen ("rows.txt", "w"); fprintf (f, "%5i %7.2f\\n", 1, 2.5); fclose (f);
f = fopen ("rows.txt", "r"); [a, b] = fscanf (f, "%i%f", "C");
while !feof (f), [a, b] = fscanf (f, "%i%f", "C"); end
fclose (f); x = [1, 2.5] - mean ([1; 2]) ^ 2
for k = 1:2, y(k) = sum (x .* x) / max (x); end
if (k > 1), disp (y); end
hold on; plot (x, y, "o");
"""


def warm_up() -> None:
    """Runs a script of our own, which loads the parser and the commonest builtins."""
    import_module("numpy")
    job = Job({"rehearsal.m": _REHEARSAL}, "rehearsal.m", Limits(seconds=60))
    with tempfile.TemporaryDirectory(prefix="pyoctave-") as folder:
        worker.place_files(job, folder)
        worker.observe(MarkingSession(job, os.path.realpath(folder)))
        if sys.platform == "linux":
            landlock_rules(folder)


def preload(modules: Iterable[str]) -> None:
    """Submissions are likely to need the modules that the solution did."""
    for name in modules:
        if name not in sys.modules:
            with suppress(ImportError):  # some are only made by the import of another
                import_module(name)
    # The collector would touch, and so copy, every inherited page in every child.
    gc.freeze()
