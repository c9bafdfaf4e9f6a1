"""The dtype metadata that marks a double-quoted char array survives the operations we rely on.

NumPy documents that it does not guarantee to propagate metadata.
"""

import copy
import pickle

import numpy as np
import pytest

from pyoctave.values.conversion import from_ndarray, to_ndarray
from pyoctave.values.predicates import is_double_quoted
from pyoctave.values.quote_kind import set_quote_kind
from pyoctave.values.types import CHAR, Array, DoubleQuoted, get_double_quoted_dtype

OPERATIONS = {
    "slice": lambda data: data[:, 1:],
    "list index": lambda data: data[[1, 0]],
    "outer index": lambda data: data[np.ix_([1, 0], [2, 0])],
    "mask": lambda data: data[data != b"a"],
    "take": lambda data: data.ravel("F").take([3, 1]),
    "transpose": lambda data: data.T,
    "reshape": lambda data: data.reshape((3, 2), order="F"),
    "copy": lambda data: data.copy("F"),
    "array": lambda data: np.array(data, order="F"),
    "delete column": lambda data: np.delete(data, slice(0, 1), 1),
    "delete columns": lambda data: np.delete(data, [0, 2], 1),
    "flip": np.flip,
    "tile": lambda data: np.tile(data, (2, 2)),
    "zeros": lambda data: np.zeros((2, 2), data.dtype),
    "empty": lambda data: np.empty((0, 3), data.dtype),
    "frombuffer": lambda data: np.frombuffer(data.tobytes(), data.dtype),
    "deepcopy": copy.deepcopy,
    "pickle": lambda data: pickle.loads(pickle.dumps(data)),
}


def make_matrix(double_quoted):
    return set_quote_kind(Array(np.frombuffer(b"abcdef", CHAR).reshape(2, 3)), double_quoted)


@pytest.mark.parametrize("double_quoted", [False, True])
@pytest.mark.parametrize("name", OPERATIONS)
def test_numpy_operation_preserves_quote_kind(name, double_quoted):
    result = OPERATIONS[name](to_ndarray(make_matrix(double_quoted)))
    assert is_double_quoted(from_ndarray(result)) is double_quoted


@pytest.mark.parametrize("double_quoted", [False, True])
def test_store_preserves_quote_kind_of_target(double_quoted):
    target = to_ndarray(make_matrix(double_quoted)).copy()
    target[0] = to_ndarray(make_matrix(not double_quoted))[1]
    assert is_double_quoted(from_ndarray(target)) is double_quoted


def test_double_quoted_dtype_equals_char():
    assert get_double_quoted_dtype() == np.dtype(CHAR)


def test_view_as_char_removes_the_mark():
    assert not is_double_quoted(set_quote_kind(make_matrix(True), False))


@pytest.mark.parametrize("string", ["", "text", DoubleQuoted(""), DoubleQuoted("text")])
def test_string_keeps_its_type_through_an_ndarray(string):
    assert type(from_ndarray(to_ndarray(string))) is type(string)
