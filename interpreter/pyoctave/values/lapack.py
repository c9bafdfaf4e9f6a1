"""LAPACK and BLAS, called as Octave calls them, so that signs, order and digits agree.

Every matrix here is a non-empty ndarray of single or double precision, real or complex.
"""

from functools import cache
from math import frexp
from typing import Any

lazy import numpy as np

from pyoctave.values.complex_math import make_complex
from pyoctave.values.errors import OctaveError
from pyoctave.values.private_interfaces import load_blas_wrapper, load_lapack_wrapper
from pyoctave.values.types import NDArray

_PREFIXES = {"f": "s", "d": "d", "F": "c", "D": "z"}
_COMPLEX_NAMES = {"syev": "heev", "sygv": "hegv", "orgqr": "ungqr", "orghr": "unghr"}

# No blocked routine needs more workspace than this for each row or column.
WORKSPACE_BLOCK_SIZE = 64


@cache
def _find_routine(name: str, code: str) -> Any:
    if code in "FD":
        name = _COMPLEX_NAMES.get(name, name)
    return load_lapack_wrapper(_PREFIXES[code] + name)


def get_lapack_routine(name: str, matrix: NDArray) -> Any:
    """Return the LAPACK routine `name`, such as `getrf`, for the dtype of `matrix`."""
    return _find_routine(name, matrix.dtype.char)


def get_blas_routine(name: str, matrix: NDArray) -> Any:
    return load_blas_wrapper(_PREFIXES[matrix.dtype.char] + name)


def to_workspace_size(size: complex) -> int:
    """Return the result `size` of a workspace query, rounded up for single-precision error."""
    return int(size.real * (1 + 2**-22)) + 1


def check_convergence(info: int) -> None:
    if info:
        raise OctaveError("failed to converge")


def conjugate_transpose(matrix: NDArray) -> NDArray:
    return matrix.conj().T


def is_hermitian(matrix: NDArray) -> bool:
    return not np.count_nonzero(matrix != conjugate_transpose(matrix))


def multiply_matrices(x: NDArray, y: NDArray) -> NDArray:
    # Transposed, NumPy's row-major call is the column-major BLAS call that Octave makes.
    return np.asfortranarray(y).T.dot(np.asfortranarray(x).T).T


def unpack_eigenvectors(imaginary: NDArray, vectors: NDArray) -> NDArray:
    """Return `vectors` as complex. LAPACK stores a conjugate pair as its two real parts."""
    first = np.flatnonzero(imaginary > 0)
    if not first.size:
        return vectors
    result = vectors.astype(np.result_type(vectors, 1j))
    result.imag[:, first] = vectors[:, first + 1]
    result[:, first + 1] = result[:, first].conj()
    return result


def combine_eigenvalues(real: NDArray, imaginary: NDArray) -> NDArray:
    return make_complex(real, imaginary) if imaginary.any() else real


def _compute_excess_exponent(matrix: NDArray) -> int:
    """Return by how many powers of two the largest element is outside the range of `geev`."""
    limit = 38 if matrix.dtype.char in "fF" else 457
    exponent = frexp(get_lapack_routine("lange", matrix)("M", matrix))[1]
    return exponent - min(max(exponent, -limit), limit)


def compute_eigendecomposition(
    matrix: NDArray, right: bool = True, left: bool = False
) -> tuple[NDArray, ...]:
    """Return the eigenvalues and the right and left eigenvectors, each valid only if requested."""
    size = len(matrix)
    if not np.isfinite(matrix).all():
        raise OctaveError("EIG: matrix contains Inf or NaN values")
    if is_hermitian(matrix):
        values, vectors, info = get_lapack_routine("syev", matrix)(
            matrix, right, lwork=WORKSPACE_BLOCK_SIZE * size
        )
        check_convergence(info)
        return values, vectors, vectors
    if excess := _compute_excess_exponent(matrix):
        # SciPy's `geev` would scale such a matrix too, and then not scale its eigenvalues back.
        values, *eigenvectors = compute_eigendecomposition(matrix * 2.0**-excess, right, left)
        return values * 2.0**excess, *eigenvectors
    workspace_size = to_workspace_size(
        get_lapack_routine("geev_lwork", matrix)(size, left, right)[0]
    )
    *parts, left_vectors, right_vectors, info = get_lapack_routine("geev", matrix)(
        matrix, left, right, lwork=workspace_size
    )
    check_convergence(info)
    if len(parts) == 1:
        return parts[0], right_vectors, left_vectors
    right_vectors = unpack_eigenvectors(parts[1], right_vectors) if right else right_vectors
    return (
        combine_eigenvalues(*parts),
        right_vectors,
        unpack_eigenvectors(parts[1], left_vectors) if left else left_vectors,
    )


def compute_svd(
    matrix: NDArray, vectors: bool = True, full: bool = False, driver: str = "gesvd"
) -> tuple[NDArray, NDArray, NDArray]:
    """Return U, the singular values and the conjugate transpose of V."""
    workspace_size = to_workspace_size(
        get_lapack_routine(f"{driver}_lwork", matrix)(*matrix.shape, vectors, full)[0]
    )
    left, values, right, info = get_lapack_routine(driver, matrix)(
        matrix, vectors, full, lwork=workspace_size
    )
    check_convergence(info)
    return left, values, right
