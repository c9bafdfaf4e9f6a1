"""Builtins that query or change one setting, and the validators of their new values."""

from collections.abc import Callable
from typing import Any

from pyoctave.runtime.arguments import parse_string_arg
from pyoctave.runtime.builtin import declare
from pyoctave.values.conversion import count_elements, to_numeric_array, to_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_numeric_or_logical, is_string
from pyoctave.values.types import Value
lazy from pyoctave.runtime.interpreter import Interpreter

# Takes the new value and the setting's name, and returns the value to store.
SettingValidator = Callable[[Value, str], Any]


def declare_setting(
    name: str,
    read: Callable[[Interpreter], Any],
    write: Callable[[Interpreter, Any], None],
    validate: SettingValidator,
    description: str,
) -> None:
    """Declare the builtin `name`, which accesses its setting through `read` and `write`."""

    def access_setting(
        new: Value | None = None, scope: Value | None = None, *, interp: Interpreter, nout: int
    ) -> Value | None:
        old = read(interp)
        if new is None:
            return old
        if scope is not None:
            if not is_string(scope) or to_octave_string(scope) != "local":
                raise OctaveError('second argument must be "local"')
            interp.add_return_callback(lambda: write(interp, old))
        write(interp, validate(new, name))
        return old if nout else None

    signatures = f'value = {name} (), old = {name} (new), {name} (new, "local")'
    declare(name, access_setting, f"{signatures}\n\n{description}\n\nExample: {name} ()")


def to_optional_number(value: Value) -> float | None:
    if isinstance(value, float | bool):
        return float(value)
    is_scalar = is_numeric_or_logical(value) and count_elements(value) == 1
    return float(to_numeric_array(value).real.item()) if is_scalar else None


def make_integer_validator(minimum: int, maximum: int) -> SettingValidator:
    def validate(value: Value, name: str) -> int:
        number = to_optional_number(value)
        if number is None or not number.is_integer():
            raise OctaveError(f"{name}: argument must be an integer value")
        if number < minimum:
            raise OctaveError(f"{name}: arg must be greater than {minimum}")
        if number > maximum:
            raise OctaveError(f"{name}: arg must be less than or equal to {maximum}")
        return int(number)

    return validate


def parse_string_setting(value: Value, name: str) -> str:
    return parse_string_arg(value, f"{name}: first argument")
