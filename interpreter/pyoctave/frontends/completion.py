"""Completion for the REPL and the notebook kernel."""

import os
import re

from pyoctave.runtime.interpreter import Interpreter
from pyoctave.runtime.workspace import Workspace
from pyoctave.syntax.tokens import KEYWORDS
from pyoctave.values.predicates import is_struct
from pyoctave.values.types import Cell, StructArray, Value

_OPEN_STRING = re.compile(
    r"""(?:[^'"]|(?<=[\w)\]}.'])'|'[^']*'|"[^"]*")*+['"](?P<path>[^'"]*)$""",
)
_FILE_COMMAND = re.compile(
    r"\s*(?:cd|ls|dir|load|save|run|source|type|addpath|diary|delete|mkdir|rmdir)\s+"
    r"(?:[^\s=(]+\s+)*(?P<path>[^\s=(]*)$"
)
_SUBSCRIPT = r"\([^()]*\)|\{[^{}]*\}"
_DOTTED_NAME = re.compile(rf"(?:(?P<base>[A-Za-z_](?:[\w.]|{_SUBSCRIPT})*)\.)?(?P<name>\w*)$")
_MAX_LOOKBEHIND_LENGTH = 500


def find_completions(interp: Interpreter, text_before_cursor: str) -> tuple[str, list[str]]:
    """Return the incomplete word at the end of `text_before_cursor`, and its completions."""
    line = text_before_cursor.rpartition("\n")[2][-_MAX_LOOKBEHIND_LENGTH:]
    if match := _OPEN_STRING.match(line) or _FILE_COMMAND.match(line):
        return match["path"], _complete_path(interp, match["path"])
    match = _DOTTED_NAME.search(line)
    assert match is not None
    with interp.open_workspace() as workspace:  # under `keyboard`, that of the stopped function
        if match["base"]:
            names = _list_field_names(workspace, match["base"])
        else:
            names = [*workspace.get_names(), *_list_function_names(interp)] if match["name"] else []
    return match["name"], list(dict.fromkeys(n for n in names if n.startswith(match["name"])))


def find_name_at_cursor(code: str, cursor: int) -> str:
    """Return the name at `cursor`, or else the name of the call that encloses it."""
    text_before_cursor = code[:cursor][-_MAX_LOOKBEHIND_LENGTH:]
    word = re.findall(r"\w*$", text_before_cursor)[0] + re.findall(r"^\w*", code[cursor:])[0]
    if word.isidentifier():
        return word
    calls = re.findall(r"(\w+)\s*\((?:[^()]|\([^()]*\))*$", text_before_cursor)
    return calls[0] if calls else ""


def _list_function_names(interp: Interpreter) -> list[str]:
    functions = interp.functions
    functions.refresh(rescan=True)
    public = (name for name in functions.builtin_names if not name.startswith("__"))
    return sorted({*functions.get_user_function_names(), *public, *KEYWORDS})


def _get_first_item(value: Value | None) -> Value | None:
    """Return the first element of a container. Evaluating its subscripts could run code."""
    if isinstance(value, Cell | StructArray) and value.data.size:
        return value.data.flat[0]
    return value


def _list_field_names(workspace: Workspace, path: str) -> list[str]:
    root, *keys = re.sub(_SUBSCRIPT, "", path).split(".")
    value = _get_first_item(workspace.get(root))
    for key in keys:
        value = _get_first_item(getattr(value, "fields", {}).get(key))
    return list(value.keys) if is_struct(value) else []


def _complete_path(interp: Interpreter, prefix: str) -> list[str]:
    directory, start = os.path.split(prefix)
    try:
        entries = list(os.scandir(os.path.join(interp.cwd, os.path.expanduser(directory))))
    except OSError, ValueError:
        return []
    return sorted(
        os.path.join(directory, entry.name) + "/" * os.path.isdir(entry)
        for entry in entries
        if entry.name.startswith(start) and (start or not entry.name.startswith("."))
    )
