"""`containers.Map`: values looked up by a string or a number."""

from collections.abc import Sequence
from math import nan
from typing import Any

lazy import numpy as np

from pyoctave.runtime.builtin import builtin
from pyoctave.runtime.classes import BuiltinObject, declare_class, method
from pyoctave.values.assignment import DELETE
from pyoctave.values.conversion import (
    DTYPES,
    cast,
    count_elements,
    from_ndarray,
    get_class_name,
    get_shape,
    to_condition,
    to_ndarray,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.indexing import apply_index_chain
from pyoctave.values.predicates import is_char, is_complex, is_numeric_or_logical, is_string
from pyoctave.values.root_class import index_object
from pyoctave.values.types import (
    Cell,
    IndexOperation,
    ObjectValue,
    Property,
    Shape,
    Value,
    make_empty_matrix,
)
from pyoctave_stdlib.containers.cells import split_elements
from pyoctave_stdlib.strings.text import make_logical_array
lazy from pyoctave.runtime.interpreter import Interpreter

_KEY_TYPES = ("char", "double", "single", "int32", "uint32", "int64", "uint64")


def _make_error(message: str, note: str = "") -> OctaveError:
    return OctaveError(f"containers.Map: {message}", note=note)


def _is_numeric_scalar(value: Value) -> bool:
    return is_numeric_or_logical(value) and count_elements(value) == 1


def _to_cell(value: Value) -> Cell:
    """Return keys or values as a cell array. `value` is a cell array, one string or an array."""
    if isinstance(value, Cell):
        return value
    if is_char(value) or isinstance(value, ObjectValue):
        return Cell.of([value])
    return Cell.of(split_elements(value), get_shape(value))


@declare_class(
    "containers.Map",
    is_handle=True,
    properties=dict.fromkeys(("KeyType", "ValueType", "Count"), Property(is_read_only=True))
    | dict.fromkeys(("map", "numeric_keys"), Property(is_public=False)),
    undefined_note="this is a method of containers.Map; "
    "for a struct, use fieldnames, isfield, struct2cell and rmfield",
)
class Map(BuiltinObject):
    """A handle object that maps keys to values.

    `entries` is keyed by Python strings or numbers, and sorted only when it is listed.
    """

    __slots__ = ("_native_key_type", "entries", "key_type", "value_type")

    def __init__(
        self, interp: Interpreter, key_type: str = "char", value_type: str = "any"
    ) -> None:
        super().__init__(interp)
        self.key_type, self.value_type = key_type, value_type
        self.fields |= {"KeyType": self.key_type, "ValueType": self.value_type}
        self.entries: dict[Any, Value] = {}
        # The Python type of the keys that need no conversion.
        self._native_key_type = {"char": str, "double": float}.get(key_type)

    def convert_key(self, value: Value) -> Any:
        """Return the key of `entries` for `value`, or None if it is of the wrong type."""
        if type(value) is self._native_key_type and value == value:
            return value
        if self.key_type == "char":
            return str(to_octave_string(value)) if is_string(value) else None
        if not _is_numeric_scalar(value) or is_complex(value):
            return None
        number = cast(to_ndarray(value), self.key_type).item()
        # A dict finds NaN only by identity.
        return number if number == number else nan

    def _parse_key(self, subscripts: Sequence[Value]) -> Any:
        """Return the key of `entries` for the first of `subscripts`, or raise an error."""
        if not subscripts:
            raise _make_error("no key specified")
        key = self.convert_key(subscripts[0])
        if key is None:
            note = f"the keys of this map are of type {self.key_type}"
            raise _make_error("specified key type does not match the type of this container", note)
        return key

    def _convert_value(self, value: Value) -> Value:
        """Return `value` converted to `value_type`, or raise an error."""
        if self.value_type == "any" or (self.value_type == "char" and is_char(value)):
            return value
        if self.value_type == "char" or not _is_numeric_scalar(value):
            note = "a map made with 'UniformValues', false holds values of any type and size"
            message = "specified value type does not match the type of this container"
            raise _make_error(message, note)
        return from_ndarray(cast(to_ndarray(value), self.value_type))

    def _sort_keys(self) -> list[Any]:
        if nan in self.entries:
            return [*sorted(self.entries.keys() - {nan}), nan]
        return sorted(self.entries)

    @method("size")
    def get_shape(self) -> Shape:
        return (len(self.entries), 1)

    @method("numel")
    def count_elements(self) -> int:
        return 1  # although its size has a row for each key

    @method("length")
    def count_entries(self) -> int:
        return len(self.entries)

    @method("get.Count")
    def get_count(self) -> Value:
        return from_ndarray(np.array(len(self.entries), "uint64"))

    @method("subsref")
    def read_entry(self, steps: Sequence[IndexOperation], nout: int) -> Any:
        symbol, subscripts = steps[0]
        if symbol == "{":
            raise _make_error("only '()' indexing is supported")
        if symbol == ".":
            octave_class = self.octave_class
            if subscripts in octave_class.public_property_names or octave_class.has_public_method(
                subscripts
            ):
                return index_object(self, steps, nout)
            raise _make_error(f"unknown property '{subscripts}'")
        key = self._parse_key(subscripts)
        try:
            value = self.entries[key]
        except KeyError:
            note = "isKey (map, key) tells whether a key is there"
            raise _make_error(f"specified key <{_format_key(key)}> does not exist", note) from None
        return (
            value if len(steps) == 1 and nout < 2 else apply_index_chain(value, steps[1:], "", nout)
        )

    @method("subsasgn")
    def write_entry(self, steps: Sequence[IndexOperation], value: Value) -> Map:
        symbol, subscripts = steps[0]
        if symbol == ".":
            raise _make_error("properties are read-only")
        if symbol == "{":
            raise _make_error("only '()' indexing is supported for assigning values")
        if len(steps) > 1:
            note = "take the value out, change it and put it back: v = m(k); v(2) = 5; m(k) = v;"
            raise _make_error("only one level of indexing is supported", note)
        key = self._parse_key(subscripts)
        if type(value) is not float or self.value_type != "double":
            value = self._convert_value(make_empty_matrix() if value is DELETE else value)
        self.entries[key] = value
        return self

    @method("keys")
    def get_keys(self) -> Cell:
        """k = keys (m)

        The keys of a map, sorted, in a row of cells.

        Example: keys (containers.Map ({'b', 'a'}, [1 2]))
        """
        keys = self._sort_keys()
        if self._native_key_type is None:
            return Cell.of(from_ndarray(np.array(key, DTYPES[self.key_type])) for key in keys)
        return Cell.of(keys)

    @method("values")
    def get_values(self, keys: Value | None = None) -> Cell:
        if keys is None:
            return Cell.of(map(self.entries.__getitem__, self._sort_keys()))
        if not isinstance(keys, Cell):
            raise _make_error("input argument 'keySet' must be a cell")
        for key in keys.items():
            if self.convert_key(key) not in self.entries:
                text = _format_key(key) if isinstance(key, str | float) else get_class_name(key)
                raise _make_error(f"key <{text}> does not exist")
        return Cell.of((self.entries[self.convert_key(key)] for key in keys.items()), keys.shape)

    @method("isKey")
    def has_key(self, key: Value) -> Value:
        """tf = isKey (m, key), isKey (m, keys)

        True if a map has a key.

        Example: isKey (containers.Map ('a', 1), {'a', 'b'})
        """
        if isinstance(key, str) or type(key) is float:
            return self.convert_key(key) in self.entries
        keys = _to_cell(key)
        return make_logical_array(
            (self.convert_key(x) in self.entries for x in keys.items()), keys.shape
        )

    @method("remove")
    def remove_keys(self, key: Value) -> Map:
        """remove (m, key), remove (m, keys)

        Take keys and their values out of a map. Every variable that holds the map sees the change.

        Example: m = containers.Map ({'a', 'b'}, [1 2]); remove (m, 'a');
        """
        for item in [key] if isinstance(key, str | float) else _to_cell(key).items():
            self.entries.pop(self.convert_key(item), None)
        return self

    @staticmethod
    @method("vertcat")
    def merge_vertically(*operands: Value) -> Map:
        return _merge_maps("vertcat", operands)

    @staticmethod
    @method("horzcat")
    def merge_horizontally(*operands: Value) -> Map:
        merged = _merge_maps("horzcat", operands)
        warn("containers.Map: horizontal concatenation is an Octave-only feature")
        return merged

    @method("disp")
    def format_summary(self) -> str:
        return (
            "  containers.Map object with properties:\n\n"
            f"    Count     : {len(self.entries)}\n"
            f"    KeyType   : {self.key_type}\n"
            f"    ValueType : {self.value_type}\n\n"
        )

    def format_nested(self) -> str:
        properties = {"KeyType": f"'{self.key_type}'", "ValueType": f"'{self.value_type}'"}
        properties |= {"Count": str(len(self.entries)), "map": "[1x1 struct]"}
        properties["numeric_keys"] = "0" if self.key_type == "char" else "1"
        lines = (f"{name:>18}: {text}\n" for name, text in properties.items())
        return f"  containers.Map object with properties:\n\n{''.join(lines)}"

    def get_state(self) -> Value:
        return Cell.of([self.get_keys(), self.get_values()])


def _merge_maps(function_name: str, operands: Sequence[Value]) -> Map:
    maps = [operand for operand in operands if isinstance(operand, Map)]
    if len(maps) < len(operands) or len({item.key_type == "char" for item in maps}) > 1:
        raise OctaveError(f"containers.Map/{function_name} method failed")
    keys = [key for item in maps for key in item.get_keys().items()]
    values = [value for item in maps for value in item.get_values().items()]
    return _make_map_from_lists(maps[0].interp, keys, values)


def _format_key(key: Any) -> str:
    return key if isinstance(key, str) else f"{key:.15g}" if key % 1 == 0 else f"{key:#.5g}"


def _infer_key_type(keys: Sequence[Value]) -> str:
    """Return the KeyType for the initial `keys`."""
    if not all(is_string(key) or (_is_numeric_scalar(key) and not is_complex(key)) for key in keys):
        raise _make_error("keys must be real scalar numeric values or char vectors")
    classes = set(map(get_class_name, keys))
    if len(classes) > 1 and "char" in classes:
        raise _make_error("when using multiple key types, all types must be numeric")
    if len(classes) > 1:
        warn("containers.Map: all keys will be converted to double")
    return classes.pop() if len(classes) == 1 and classes <= set(_KEY_TYPES) else "double"


def _infer_value_type(values: Sequence[Value]) -> str:
    """Return the ValueType for the initial `values`: their common class, or "any"."""
    classes = {
        get_class_name(value) if is_char(value) or _is_numeric_scalar(value) else "any"
        for value in values
    }
    return classes.pop() if len(classes) == 1 else "any"


def _make_map_from_lists(
    interp: Interpreter, keys: list[Value], values: list[Value], is_uniform: bool | None = None
) -> Map:
    """Return a map of `keys` to `values`. `is_uniform` is UniformValues, or None if not given."""
    if len(keys) != len(values):
        raise _make_error("the number of keys and values must match")
    value_type = "any" if is_uniform is False else _infer_value_type(values)
    if is_uniform and (
        len(set(map(get_class_name, values))) > 1
        or not all(is_char(value) or count_elements(value) == 1 for value in values)
    ):
        raise _make_error(
            "when 'UniformValues' is true, all values must be scalars of the same data type"
        )
    result = Map(interp, _infer_key_type(keys), value_type)
    result.entries.update(zip(map(result.convert_key, keys), values))
    return result


def _to_lower_case(value: Value) -> str:
    return value.lower() if isinstance(value, str) else ""


@builtin("containers.Map")
def make_map(*args: Value, interp: Interpreter) -> Map:
    """m = containers.Map (keys, values), containers.Map ("KeyType", k, "ValueType", v)

    A table that finds values by key: m(key) reads one and m(key) = x stores one. Keys are strings
    or numbers. After the values, "UniformValues", false allows values of any type and size.

    Example: m = containers.Map ({'a', 'b'}, [1 2]); m('b')
    """
    if not args:
        return Map(interp)
    if len(args) not in (2, 4):
        raise _make_error("incorrect number of inputs specified")
    is_uniform = None
    if len(args) == 4 and _to_lower_case(args[2]) == "uniformvalues":
        if not _is_numeric_scalar(args[3]):
            raise _make_error("'UniformValues' must be a logical scalar")
        is_uniform = to_condition(args[3])
    elif len(args) == 4:
        types: dict[str, Value] = {"keytype": "char", "valuetype": "any"}
        types |= zip(map(_to_lower_case, args[::2]), args[1::2])
        if len(types) > 2:
            raise _make_error("missing parameter name 'KeyType' or 'ValueType'")
        if types["keytype"] not in _KEY_TYPES:
            raise _make_error("unsupported KeyType")
        if types["valuetype"] not in (*DTYPES, "any"):
            raise _make_error("unsupported ValueType")
        return Map(interp, str(types["keytype"]), str(types["valuetype"]))
    keys, values_arg = _to_cell(args[0]).items(), args[1]
    is_single_value = len(keys) == 1 and not isinstance(values_arg, Cell)
    return _make_map_from_lists(
        interp, keys, [values_arg] if is_single_value else _to_cell(values_arg).items(), is_uniform
    )
