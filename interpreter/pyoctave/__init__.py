"""An Octave-compatible interpreter. `Interpreter` runs Octave code from Python."""

from pyoctave.version import __version__
lazy from pyoctave.frontends.api import Interpreter
lazy from pyoctave.values.errors import OctaveError

__all__ = ["Interpreter", "OctaveError", "__version__"]
