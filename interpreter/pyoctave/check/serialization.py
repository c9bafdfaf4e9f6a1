"""Octave values as JSON data, which is all that a submission's process sends back."""

from base64 import b64decode, b64encode
from typing import Any

import numpy as np

from pyoctave.values.conversion import (
    decode_octave_string,
    get_char_rows,
    get_class_name,
    get_shape,
    to_double_array,
)
from pyoctave.values.predicates import is_array, is_char, is_struct
from pyoctave.values.types import Cell, Value

Plain = dict[str, Any]

_DEEPEST = 20


class TooLargeError(Exception):
    """A value has more elements than its budget."""


class Encoder:
    """`budget` is the number of elements that may still be encoded."""

    def __init__(self, budget: int) -> None:
        self.budget = budget

    def encode(self, value: Value, depth: int = 0) -> Plain:
        shape = get_shape(value)
        self.budget -= 10 + int(np.prod(shape, dtype=float))
        if self.budget < 0 or depth > _DEEPEST:
            raise TooLargeError
        plain: Plain = {"class": get_class_name(value), "shape": list(shape)}
        if is_char(value):
            plain["text"] = "\n".join(map(decode_octave_string, get_char_rows(value)))
        elif is_array(value):
            data = to_double_array(value)
            plain["numbers"] = b64encode(data.tobytes("F")).decode()
            plain["complex"] = data.dtype.kind == "c"
        elif isinstance(value, Cell):
            plain["items"] = [self.encode(item, depth + 1) for item in value.items()]
        elif is_struct(value):
            plain["fields"] = keys = sorted(value.keys)
            plain["items"] = [
                self.encode(s.fields[k], depth + 1) for s in value.items() for k in keys
            ]
        return plain


def numbers_of(plain: Plain) -> np.ndarray:
    data = np.frombuffer(b64decode(plain["numbers"]), complex if plain["complex"] else float)
    return data.reshape(plain["shape"], order="F")


def size_text(shape: Any) -> str:
    return "x".join(map(str, shape))


def summary(plain: Plain) -> str:
    """A value in a few characters."""
    if "text" in plain:
        return repr(plain["text"][:60])
    if "numbers" not in plain or (data := numbers_of(plain)).size > 8 or data.ndim > 2:
        return f"a {size_text(plain['shape'])} {plain['class']}"
    rows = "; ".join(" ".join(f"{x:.6g}".replace("j", "i") for x in row) for row in data.tolist())
    return rows if data.size == 1 else f"[{rows}]"
