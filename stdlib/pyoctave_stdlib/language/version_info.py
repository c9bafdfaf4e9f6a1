"""What a script can ask about the program and the machine that run it."""

import operator
import os
import re
import sys
lazy import errno
lazy import platform

from pyoctave.runtime import stack
from pyoctave.runtime.arguments import parse_string_arg, parse_string_args
from pyoctave.runtime.builtin import builtin, declare, make_usage_error
from pyoctave.values.conversion import encode_octave_string
from pyoctave.values.errors import OctaveError, make_unsupported_error
from pyoctave.values.parallel import count_cores
from pyoctave.values.types import (
    BuiltinResult,
    Cell,
    Struct,
    StructArray,
    Value,
    make_empty_matrix,
    make_object_array,
)
lazy from pyoctave.runtime.interpreter import Interpreter
lazy from pyoctave.version import __version__

_VERSION, _DATE = "10.3.0", "2025-09-23"
_COMPARISONS = {"==": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt}
_COMPARISONS |= {">=": operator.ge, "!=": operator.ne, "~=": operator.ne}


def _declare_constant(name: str, value: Value, meaning: str) -> None:
    declare(name, lambda: value, f"{name} ()\n\n{meaning}\n\nExample: {name} ()")


_declare_constant("OCTAVE_VERSION", _VERSION, "The version of Octave that pyoctave follows.")
_declare_constant(
    "P_tmpdir", "/tmp", "The system's default directory for temporary files. See `tempdir`."
)
_declare_constant("ispc", os.name == "nt", "Whether the system is Windows.")
_declare_constant(
    "isunix", os.name == "posix", "Whether the system is Linux, macOS or another Unix."
)
_declare_constant("ismac", sys.platform == "darwin", "Whether the system is macOS.")
_declare_constant("isdeployed", False, "Whether the code was packed into a program: never.")
_declare_constant("isstudent", False, "Whether this is MATLAB's student edition: never.")
_declare_constant("isieee", True, "Whether arithmetic follows IEEE 754: always.")
_declare_constant("isdebugmode", False, "Whether Octave's debugger is waiting: never.")
_declare_constant("have_window_system", False, "Whether Octave's dialogs can be shown: never.")
_declare_constant(
    "native_float_format", f"ieee-{sys.byteorder[0]}e", "This machine's byte order, as in `fopen`."
)
_declare_constant("isguirunning", False, "Whether Octave's desktop is running: never.")


@builtin
def version(feature: Value | None = None) -> tuple[str, ...]:
    """[number, date] = version (), version ("-date")

    The version of Octave that pyoctave follows, and its date.

    Example: version ()
    """
    if feature is None:
        return _VERSION, _DATE
    feature = parse_string_arg(feature, "version: FEATURE")
    if feature in ("-blas", "-lapack", "-fftw", "-java", "-hgid"):
        raise make_unsupported_error(f"version {feature}")
    if feature not in ("-date", "-description", "-release"):
        raise OctaveError("version: invalid FEATURE")
    return (_DATE if feature == "-date" else "",)


@builtin
def ver(product: Value = "Octave", *, interp: Interpreter, nout: int) -> BuiltinResult:
    """ver, facts = ver (), ver (product)

    The name, version and date of Octave as pyoctave follows it.

    Example: ver ().Version
    """
    fields: dict[str, Value] = {
        "Name": "Octave",
        "Version": _VERSION,
        "Release": make_empty_matrix(),
        "Date": _DATE,
    }
    if not nout:
        interp.stdout.write(f"pyoctave {__version__}, following GNU Octave {_VERSION}\n")
        return None
    is_known = parse_string_arg(product, "ver: PACKAGE").lower() == "octave"
    return Struct(fields) if is_known else StructArray(make_object_array((), (0, 0)), fields)


@builtin
def compare_versions(first: Value, second: Value, comparison: Value) -> bool:
    """tf = compare_versions (a, b, op)

    Compare version strings part by part, with an operator such as ">=".

    Example: compare_versions ("1.10", "1.9", ">")
    """
    *versions, symbol = parse_string_args((first, second, comparison), "compare_versions")
    if symbol not in _COMPARISONS:
        raise OctaveError(f"compare_versions: OPERATOR cannot be '{symbol}'")
    keys = []
    for text in versions:
        digits = re.findall(r"^[\d.]*", text)[0]
        parts = [int(part or 0) for part in digits.split(".")]
        while parts and not parts[-1]:
            parts.pop()
        keys.append((parts, text[len(digits) :]))
    return _COMPARISONS[symbol](*keys)


@builtin("verLessThan")
def ver_less_than(product: Value, other: Value) -> bool:
    """tf = verLessThan ("Octave", version)

    Whether the Octave that pyoctave follows is older than a version.

    Example: verLessThan ("Octave", "6.1")
    """
    product = parse_string_arg(product, "verLessThan: PACKAGE")
    if product != "Octave":
        raise OctaveError(f'verLessThan: package "{product}" is not installed')
    return compare_versions(_VERSION, other, "<")


@builtin
def computer(option: Value | None = None, *, interp: Interpreter, nout: int) -> BuiltinResult:
    """[name, largest, endian] = computer (), computer ("arch")

    The kind of machine, the most elements that an array could have, and the byte order.

    Example: name = computer ();
    """
    machine, system = platform.machine(), platform.system().lower()
    if option is not None:
        if parse_string_arg(option, "computer: argument") != "arch":
            raise OctaveError('computer: "arch" is only valid argument')
        return f"gnu-linux-{machine}" if system == "linux" else f"{system}-{machine}"
    name = f"{machine}-pc-{'linux-gnu' if system == 'linux' else system}"
    if nout:
        return name, float(sys.maxsize), sys.byteorder[0].upper()
    interp.stdout.write(name + "\n")
    return None


@builtin
def nproc(query: Value = "overridable") -> int:
    """n = nproc (), nproc ("all")

    How many processors this process may use, or how many the machine has.

    Example: n = nproc ();
    """
    query = parse_string_arg(query, "nproc: QUERY").lower()
    if query not in ("all", "current", "overridable"):
        raise OctaveError("nproc: invalid value for QUERY")
    return (os.cpu_count() or 1) if query == "all" else count_cores()


@builtin
def license_(*args: Value) -> BuiltinResult:
    """text = license (), tf = license ("test", feature), license ("inuse")

    Octave's licence, or whether a feature such as "octave" or "statistics" is there to use.

    Example: license ("test", "octave")
    """
    match parse_string_args(args, "license"):
        case []:
            return "GNU General Public License"
        case ["test" | "checkout", feature]:
            return feature.lower() in ("octave", "statistics", "io")
        case ["inuse"]:
            return Struct(
                {"feature": "octave", "user": encode_octave_string(os.environ.get("USER", ""))}
            )
    raise make_usage_error("license")


@builtin
def errno_list() -> Struct:
    """codes = errno_list ()

    The system's error numbers, in a struct with a field for each name.

    Example: errno_list ().ENOENT
    """
    return Struct(
        {name: float(code) for name, code in sorted(vars(errno).items()) if name[0] == "E"}
    )


@builtin
def usejava(feature: Value) -> bool:
    """tf = usejava (feature)

    Whether "jvm", "awt", "swing" or "desktop" can be used: never, since pyoctave has no Java.

    Example: usejava ("desktop")
    """
    if (feature := parse_string_arg(feature, "usejava: FEATURE")) not in (
        "awt",
        "desktop",
        "jvm",
        "swing",
    ):
        raise OctaveError(f"usejava: unrecognized FEATURE '{feature}'")
    return False


@builtin
def isjava(x: Value) -> bool:
    """tf = isjava (x)

    Whether `x` is a Java object: never, since pyoctave has no Java.

    Example: isjava (1)
    """
    return False


@builtin
def argv(*, interp: Interpreter) -> Cell:
    """args = argv ()

    The words that followed the script's name on the command line.

    Example: numel (argv ())
    """
    return Cell.column(list(map(encode_octave_string, interp.argv)))


@builtin
def program_invocation_name(*, interp: Interpreter) -> str:
    """name = program_invocation_name ()

    The script that the command was started with, as it was typed.

    Example: name = program_invocation_name ();
    """
    return encode_octave_string(interp.script_path) or program_name(interp=interp)


@builtin
def program_name(*, interp: Interpreter) -> str:
    """name = program_name ()

    The name of the script that the command was started with.

    Example: name = program_name ();
    """
    files = [frame.unit.source.file for frame in stack.iterate_frames(interp)]
    return encode_octave_string(os.path.basename(files[-1] if files else "")) or "pyoctave"
