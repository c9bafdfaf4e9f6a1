"""Each private interface of SciPy and NumPy that we use agrees with the public one."""

import ctypes
import subprocess
import sys

import numpy as np
import pytest
import scipy.linalg
import scipy.signal

from pyoctave.values import private_interfaces

MATRIX = np.array([[0.1, 2.0, 0.3], [4.0, 0.5, 6.0], [0.7, 8.0, 1.9]], order="F")
TIMEOUT_SECONDS = 120  # reached only if the process hangs


@pytest.mark.parametrize("dtype", "fdFD")
def test_lapack_wrapper_matches_scipy_linalg(dtype):
    matrix = MATRIX.astype(dtype)
    public = scipy.linalg.get_lapack_funcs("getrf", [matrix])
    actual = private_interfaces.load_lapack_wrapper(f"{public.typecode}getrf")(matrix)
    np.testing.assert_equal(actual, public(matrix))


def test_blas_wrapper_matches_scipy_linalg():
    x, y = MATRIX[:, 0], MATRIX[:, 1]
    actual = private_interfaces.load_blas_wrapper("daxpy")(x, y.copy(), a=0.3)
    np.testing.assert_equal(actual, scipy.linalg.blas.daxpy(x, y.copy(), a=0.3))


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("dtype", "fdFD")
def test_linear_filter_matches_lfilter(dtype, axis):
    b, a = np.array([0.3, 0.2], dtype), np.array([1, -0.4], dtype)
    x = MATRIX.astype(dtype)
    state = x.take([0], axis)
    actual = private_interfaces.apply_linear_filter(b, a, x, axis, state)
    np.testing.assert_equal(actual, scipy.signal.lfilter(b, a, x, axis, state))


@pytest.mark.skipif(sys.platform == "win32", reason="SciPy's __init__ must locate its DLLs")
def test_loading_extensions_does_not_import_their_packages():
    source = """
import sys
import numpy as np
from pyoctave.values import private_interfaces
private_interfaces.load_lapack_wrapper("dgetrf")
private_interfaces.load_blas_wrapper("daxpy")
private_interfaces.apply_linear_filter(np.ones(2), np.ones(2), np.ones(3), 0, np.zeros(1))
print(sorted({"scipy.linalg", "scipy.signal"} & set(sys.modules)))
"""
    output = subprocess.check_output(
        [sys.executable, "-c", source], text=True, timeout=TIMEOUT_SECONDS
    )
    assert output == "[]\n"


def test_lapack_address_is_the_fortran_routine_with_32_bit_integers():
    prototype = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 6)
    dgetrf = prototype(private_interfaces.get_lapack_address("dgetrf"))
    factors, pivots = MATRIX.copy("F"), np.zeros(3, np.int32)
    size, info = np.array([3, -1], np.int32), np.array([-1], np.int32)
    dgetrf(*(argument.ctypes.data for argument in (size, size, factors, size, pivots, info)))
    np.testing.assert_equal((factors, pivots - 1, info[0]), scipy.linalg.lapack.dgetrf(MATRIX))


def test_cblas_address_matches_numpy_dot():
    blas = np.show_config("dicts")["Build Dependencies"]["blas"]
    if blas["name"] != "scipy-openblas" or sys.platform == "win32":
        pytest.skip("this build of NumPy does not export the OpenBLAS of its wheels")
    integer, pointer = ctypes.c_int64, ctypes.c_void_p
    prototype = ctypes.CFUNCTYPE(ctypes.c_double, integer, pointer, integer, pointer, integer)
    ddot = prototype(private_interfaces.find_cblas_address("ddot"))
    x, y = np.random.default_rng(0).random((2, 1000))
    assert ddot(len(x), x.ctypes.data, 1, y.ctypes.data, 1) == np.dot(x, y)


def test_unknown_cblas_routine_has_no_address():
    assert private_interfaces.find_cblas_address("no_such_routine") is None


@pytest.mark.parametrize(
    "data", [MATRIX, MATRIX[1:, ::-1], np.empty((0, 0)), np.frombuffer(b"text", "S1")]
)
def test_data_address_matches_ctypes_attribute(data):
    assert private_interfaces.get_data_address(data) == data.ctypes.data
