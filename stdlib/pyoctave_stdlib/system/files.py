"""Making, moving and removing files and directories."""

import os
from collections.abc import Callable
lazy import shutil
lazy from pathlib import Path
lazy from shutil import move

from pyoctave.runtime.arguments import parse_string_arg, parse_string_list_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import to_condition
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.types import BuiltinResult, Value
from pyoctave_stdlib.system.directories import expand_wildcards
from pyoctave_stdlib.system.file_names import SEPARATORS
from pyoctave_stdlib.system.os_paths import describe_os_error, resolve_path
lazy from pyoctave.runtime.interpreter import Interpreter


def _try_file_operation(interp: Interpreter, action: Callable[..., object], *names: str) -> str:
    """Call `action` on the paths of `names`. Return the error message, or "" on success."""
    paths = [resolve_path(interp, name) for name in names]
    try:
        action(*paths)
    except OSError as error:
        return describe_os_error(error)
    interp.functions.refresh()
    return ""


def _make_status_outputs(
    name: str, failure: str, nout: int, prefix: str = "operation failed: "
) -> BuiltinResult:
    """Return `[ok, message, id]`. If `nout` is 0, raise `failure` instead."""
    if nout:
        return not failure, failure, name if failure else ""
    if failure:
        raise OctaveError(f"{name}: {prefix}{failure}")
    return None


def _make_system_call_outputs(name: str, failure: str, nout: int) -> BuiltinResult:
    """Return `[status, message]`. If `nout` is 0, raise `failure` instead."""
    return (-1 if failure else 0, failure) if nout else _make_status_outputs(name, failure, nout)


@builtin
def mkdir(
    first: Value, second: Value | None = None, *, interp: Interpreter, nout: int
) -> BuiltinResult:
    """mkdir (directory), mkdir (parent, directory), [ok, message, id] = mkdir (...)

    Make a directory, along with any missing directories above it.

    Example: directory = tempname; mkdir (directory); rmdir (directory);
    """
    name = parse_string_arg(first, "mkdir: DIR")
    if second is not None:
        name = os.path.join(name, parse_string_arg(second, "mkdir: DIR").lstrip(SEPARATORS))
    if not name or not os.path.isdir(interp.resolve_path(name)):
        return _make_status_outputs("mkdir", _try_file_operation(interp, os.makedirs, name), nout)
    if nout:
        return True, "directory exists", "mkdir"
    warn("mkdir: directory exists")
    return None


class RmdirConfirmation:
    """Whether `rmdir` prompts at a terminal before a recursive removal."""

    def __init__(self, interp: Interpreter) -> None:
        self.is_enabled = True


@builtin
def confirm_recursive_rmdir(
    should_confirm: Value | None = None,
    scope: Value | None = None,
    *,
    interp: Interpreter,
    nout: int,
) -> BuiltinResult:
    """old = confirm_recursive_rmdir (new), confirm_recursive_rmdir (new, "local")

    Whether rmdir (directory, "s") asks first, when a person is at the terminal.

    Example: confirm_recursive_rmdir (false)
    """
    confirmation = interp.get_state(RmdirConfirmation)
    old = confirmation.is_enabled
    if scope is not None:
        if scope != "local":
            raise OctaveError('second argument must be "local"')
        interp.add_return_callback(lambda: setattr(confirmation, "asks", old))
    if should_confirm is not None:
        confirmation.is_enabled = to_condition(should_confirm)
    return old if nout or should_confirm is None else None


@builtin
def rmdir(
    directory: Value, contents: Value | None = None, *, interp: Interpreter, nout: int
) -> BuiltinResult:
    """rmdir (directory), rmdir (directory, "s"), [ok, message, id] = rmdir (...)

    Remove an empty directory or, with "s", a directory and everything in it.

    Example: directory = tempname; mkdir (directory); rmdir (directory);
    """
    name = parse_string_arg(directory, "rmdir: DIR")
    if contents is None:
        return _make_status_outputs("rmdir", _try_file_operation(interp, os.rmdir, name), nout)
    if contents != "s":
        raise OctaveError('rmdir: second argument must be "s" for recursive removal')
    should_confirm = interp.get_state(RmdirConfirmation).is_enabled and os.isatty(0)
    if should_confirm and not interp.call("yes_or_no", f"remove entire contents of {name}? "):
        return _make_status_outputs("rmdir", "not confirmed", nout)
    return _make_status_outputs("rmdir", _try_file_operation(interp, shutil.rmtree, name), nout)


@builtin
def unlink(file: Value, *, interp: Interpreter, nout: int) -> BuiltinResult:
    """unlink (file), [status, message] = unlink (file)

    Remove one file.

    Example: status = unlink (tempname);
    """
    return _make_system_call_outputs(
        "unlink",
        _try_file_operation(interp, os.unlink, parse_string_arg(file, "unlink: FILE")),
        nout,
    )


@builtin
def rename(old: Value, new: Value, *, interp: Interpreter, nout: int) -> BuiltinResult:
    """rename (old, new), [status, message] = rename (old, new)

    Give a file or a directory another name.

    Example: status = rename (tempname, tempname);
    """
    names = parse_string_arg(old, "rename: FROM"), parse_string_arg(new, "rename: TO")
    return _make_system_call_outputs(
        "rename", _try_file_operation(interp, os.replace, *names), nout
    )


def delete_files(interp: Interpreter, *names: str) -> None:
    """Delete the files that match the patterns `names`, with a warning for each failure."""
    for pattern in names:
        found = expand_wildcards(interp, pattern)
        if not found:
            warn(f"delete: no such file: {pattern}")
        for name in found:
            if failure := _try_file_operation(interp, os.unlink, name):
                warn(f"delete: {name}: {failure}")


def _copy_path(source: str, target: str) -> None:
    if not os.path.isdir(source):
        shutil.copy(source, target)
    elif any(
        path.exists() and path.samefile(source) for path in (Path(target), *Path(target).parents)
    ):
        raise OSError("cannot copy a directory into itself")
    else:
        shutil.copytree(source, target, symlinks=True, dirs_exist_ok=True)


def _transfer_files(
    name: str, action: Callable[[str, str], object], sources: Value, to: Value, interp: Interpreter
) -> str:
    patterns, target = (
        parse_string_list_arg(sources, f"{name}: F1"),
        parse_string_arg(to, f"{name}: F2"),
    )
    files = [file for pattern in patterns for file in expand_wildcards(interp, pattern)]
    is_target_directory = os.path.isdir(interp.resolve_path(target))
    if not files:
        return "no files to move"
    if len(files) > 1 and not is_target_directory:
        return "when there are several files, F2 must be a directory"
    for file in files:
        base = os.path.basename(os.path.normpath(file))
        if failure := _try_file_operation(
            interp, action, file, os.path.join(target, base) if is_target_directory else target
        ):
            return failure
    return ""


@builtin
def copyfile(
    sources: Value, target: Value, force: Value = "f", *, interp: Interpreter, nout: int
) -> BuiltinResult:
    """copyfile (source, target), [ok, message, id] = copyfile (...)

    Copy files or directories. The source may hold wildcards if the target is a directory.

    Example: ok = copyfile (tempname, tempname);
    """
    return _make_status_outputs(
        "copyfile", _transfer_files("copyfile", _copy_path, sources, target, interp), nout, ""
    )


@builtin
def movefile(
    sources: Value, target: Value = ".", force: Value = "f", *, interp: Interpreter, nout: int
) -> BuiltinResult:
    """movefile (source, target), [ok, message, id] = movefile (...)

    Move files or directories. The source may hold wildcards if the target is a directory.

    Example: ok = movefile (tempname, tempname);
    """
    return _make_status_outputs(
        "movefile", _transfer_files("movefile", move, sources, target, interp), nout, ""
    )
