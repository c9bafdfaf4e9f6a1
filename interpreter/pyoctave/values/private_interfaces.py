"""Every use of a private interface of SciPy or NumPy, each with its reason.

`tests/values/test_private_interfaces.py` checks each against its public equivalent, so a release
that changes one fails there. Times are CPU time with NumPy already imported. "With lazy imports"
means under `sys.set_lazy_imports`, which is process-wide and so not open to the Python API.
"""

from functools import cache
from types import ModuleType
from typing import Any
lazy import ctypes
lazy from importlib import import_module, machinery, util

lazy import numpy._core._multiarray_umath as numpy_extension

from pyoctave.values.types import NDArray


@cache
def _load_scipy_extension(package: str, name: str) -> ModuleType:
    """Return the extension module `scipy.package.name`, without importing its packages."""
    full_name = f"scipy.{package}.{name}"
    scipy: Any = util.find_spec("scipy")
    directories = [f"{root}/{package}" for root in scipy.submodule_search_locations]
    spec = machinery.PathFinder.find_spec(full_name, directories)
    if spec is None or spec.loader is None:
        return import_module(full_name)
    try:
        module = util.module_from_spec(spec)
    except ImportError:  # on Windows, SciPy's `__init__` registers its DLL directory
        return import_module(full_name)
    spec.loader.exec_module(module)
    return module


def load_lapack_wrapper(name: str) -> Any:
    """Return the function `name` of `scipy.linalg.lapack`, such as `dgetrf`."""
    # 6 ms. Importing `scipy.linalg` takes 270 ms, or 55 ms with lazy imports.
    return getattr(_load_scipy_extension("linalg", "_flapack"), name)


def load_blas_wrapper(name: str) -> Any:
    """Return the function `name` of `scipy.linalg.blas`, such as `daxpy`."""
    # As for LAPACK: the public module is inside `scipy.linalg`.
    return getattr(_load_scipy_extension("linalg", "_fblas"), name)


def apply_linear_filter(
    b: NDArray, a: NDArray, x: NDArray, axis: int, state: NDArray
) -> tuple[NDArray, NDArray]:
    """Return `scipy.signal.lfilter(b, a, x, axis, state)`, for non-empty arrays of one dtype."""
    # 1.4 ms. Importing `scipy.signal` takes 900 ms, or 360 ms with lazy imports.
    return _load_scipy_extension("signal", "_sigtools")._linear_filter(b, a, x, axis, state)


def get_lapack_address(name: str) -> int:
    """Return the address of the Fortran routine that `load_lapack_wrapper(name)` calls."""
    # `scipy.linalg.cython_lapack` has the addresses too, but it imports `scipy.linalg`.
    prototype = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    get_capsule_pointer = prototype(("PyCapsule_GetPointer", ctypes.pythonapi))
    return get_capsule_pointer(load_lapack_wrapper(name)._cpointer, None)


def find_cblas_address(name: str) -> int | None:
    """Return the address of the CBLAS routine `name`, such as `ddot`, that `np.dot` calls.

    Its integers have 64 bits. Return None unless NumPy uses the OpenBLAS of its own wheels.
    """
    # NumPy has no public route to its BLAS, and another BLAS may round differently from `np.dot`.
    function = getattr(ctypes.CDLL(numpy_extension.__file__), f"scipy_cblas_{name}64_", None)
    return None if function is None else ctypes.cast(function, ctypes.c_void_p).value


def get_data_address(data: NDArray) -> int:
    """Return `data.ctypes.data`, by reading the field that the C macro `PyArray_DATA` reads."""
    # 0.3 us against 1.2 us, for each array on each entry to a JIT kernel.
    return ctypes.c_void_p.from_address(id(data) + object.__basicsize__).value or 0
