"""Issuing warnings, and turning them on and off."""

from collections.abc import Sequence

from pyoctave.runtime.builtin import builtin
from pyoctave.runtime.diagnostics import Warnings
from pyoctave.values.conversion import to_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_string, is_struct
from pyoctave.values.types import (
    BuiltinResult,
    Struct,
    StructArray,
    Value,
    make_object_array,
    make_struct_value,
)
from pyoctave_stdlib.language.errors import parse_message_and_id, parse_message_args
lazy from pyoctave.runtime.interpreter import Interpreter

_STATES = ("on", "off", "error")
_KEYS = ("identifier", "state")
_DEFAULTS = {"on": "enabled", "off": "disabled", "error": "treated as errors"}


def _get_state_struct(warnings: Warnings, identifier: str) -> Struct | StructArray:
    states = (
        warnings.states if identifier == "all" else {identifier: warnings.get_state(identifier)}
    )
    entries = (Struct(dict(zip(_KEYS, pair))) for pair in states.items())
    return make_struct_value(make_object_array(entries), _KEYS)


def _format_states(warnings: Warnings) -> str:
    text = f"By default, warnings are {_DEFAULTS[warnings.states['all']]}.\n"
    rows = [f"{state:>7}  {name}\n" for name, state in warnings.states.items() if name != "all"]
    if rows:
        text += f"Non-default warning states are:\n\n  State  Warning ID\n{''.join(rows)}\n"
    return text


def _restore_states(warnings: Warnings, saved: Struct | StructArray) -> Value:
    """Set the states in the struct array `saved`, and return the previous ones."""
    if not {*_KEYS} <= {*saved.keys}:
        raise OctaveError("warning: STATE structure must have fields 'identifier' and 'state'")
    pairs = [
        parse_message_and_id("warning", *map(item.fields.__getitem__, _KEYS))
        for item in saved.items()
    ]
    before = [Struct(dict(zip(_KEYS, (name, warnings.get_state(name))))) for name, _ in pairs]
    for identifier, state in sorted(pairs, key=lambda pair: pair[0] != "all"):
        warnings.set_state(identifier, state)
    return make_struct_value(make_object_array(before, saved.shape), _KEYS)


def _set_state(interp: Interpreter, state: str, identifier: str, is_local: bool) -> None:
    warnings = interp.warnings
    if is_local:
        if identifier == "all":
            saved = dict(warnings.states)
            interp.add_return_callback(lambda: setattr(warnings, "states", saved))
        else:
            before = _get_state_struct(warnings, identifier)
            interp.add_return_callback(lambda: _restore_states(warnings, before))
    warnings.set_state(identifier, state)


def _run_state_command(
    interp: Interpreter, nout: int, action: str, words: Sequence[Value]
) -> Value | None:
    if not all(map(is_string, words)):
        raise OctaveError("warning: ID must be a string")
    names = list(map(to_octave_string, words))
    is_local = names[-1:] == ["local"]
    identifier = names[0] if len(names) > is_local else "all"
    if identifier == "last":
        identifier = interp.warnings.last_warning[1]
    before = _get_state_struct(interp.warnings, identifier)
    if action != "query":
        _set_state(interp, action, identifier, is_local)
    elif not nout and identifier == "all":
        interp.stdout.write(_format_states(interp.warnings))
    elif not nout:
        interp.stdout.write(
            f'"{identifier}" warning state is "{before.items()[0].fields["state"]}"\n'
        )
    return before if nout else None


@builtin
def warning(*args: Value, interp: Interpreter, nout: int) -> BuiltinResult:
    """warning (template, ...), warning (id, template, ...), old = warning (state, id)

    Print a warning and carry on. `state` is "on", "off", "error" or "query", for one identifier or
    for "all". A last argument "local" undoes the change when the running function returns, and
    `warning (old)` undoes it at once.

    Example: warning ("off", "Octave:singular-matrix")
    """
    first = args[0] if args else "query"
    if is_string(first) and to_octave_string(first).lower() in (*_STATES, "query"):
        return _run_state_command(interp, nout, to_octave_string(first).lower(), args[1:])
    if is_struct(first):
        before = _restore_states(interp.warnings, first)
        return before if nout else None
    previous = interp.warnings.last_warning[0]
    message, identifier = parse_message_args("warning", args)
    if message:
        message = message.removesuffix("\n")
        interp.warn(message, identifier)
        interp.warnings.last_warning = message, identifier  # even if it is switched off
    return previous if nout else None


@builtin
def lastwarn(
    message: Value | None = None, identifier: Value = "", *, interp: Interpreter, nout: int
) -> tuple[str, str] | None:
    """[message, id] = lastwarn (), lastwarn (message), lastwarn (message, id)

    The message and identifier of the last warning. With arguments, replace them.

    Example: lastwarn (""); isempty (lastwarn ())
    """
    last = interp.warnings.last_warning
    if message is not None:
        interp.warnings.last_warning = parse_message_and_id("lastwarn", message, identifier)
    return last if nout or message is None else None
