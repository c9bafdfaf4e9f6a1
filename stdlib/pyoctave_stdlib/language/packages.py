"""Loading packages."""

from pyoctave.runtime.arguments import parse_string_args
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values.errors import OctaveError, make_unsupported_error
from pyoctave.values.types import BuiltinResult, Cell, Struct, Value
lazy from pyoctave.runtime.interpreter import Interpreter

_INSTALLING = ("install", "uninstall", "update", "build", "rebuild", "describe", "prefix", "test")


@builtin
def pkg(action: Value, *args: Value, interp: Interpreter, nout: int) -> BuiltinResult:
    """pkg load name ..., pkg unload name ..., pkg list

    Load a package, or list those that pyoctave has. Their functions can be called without this,
    but until then `exist` does not find them and their bare names are undefined.

    Example: pkg load statistics
    """
    action, *names = parse_string_args((action, *args), "pkg")
    names = [name for name in names if not name.startswith("-")]
    available, loaded = interp.functions.get_package_names(), interp.functions.loaded_packages
    if action == "list":
        listed = [name for name in available if name in names or not names]
        if nout:
            return Cell.of(Struct({"name": name, "loaded": name in loaded}) for name in listed)
        interp.stdout.write("".join(f"{line}\n" for line in ("Package Name", "-" * 12, *listed)))
    elif action in ("load", "unload"):
        if not names:
            raise OctaveError(f"pkg: {action} action requires at least one package name")
        if nout:
            raise make_usage_error("pkg")
        for name in names:
            if name not in available:
                raise make_unsupported_error(f"the package '{name}'")
        (loaded.update if action == "load" else loaded.difference_update)(names)
        interp.functions.invalidate_call_sites()
    elif action in _INSTALLING:
        raise make_unsupported_error(f"pkg {action}")
    else:
        raise OctaveError("pkg: invalid action.  See 'help pkg' for available actions")
    return None


@builtin("import")
def import_(*names: Value) -> None:
    """import name

    An error, as in Octave. Call a function in a package by its full name, such as `shapes.area`.

    Example: try, import shapes.area; catch err, disp (err.message), end
    """
    raise OctaveError("the import function is not yet implemented in Octave")
