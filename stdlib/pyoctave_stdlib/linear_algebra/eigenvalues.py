"""Eigenvalues and eigenvectors."""

lazy import numpy as np

from pyoctave.runtime.arguments import (
    is_given,
    parse_counts_arg,
    parse_integer_arg,
    parse_keyword_arg,
)
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values import lapack
from pyoctave.values.conversion import (
    count_elements,
    from_ndarray,
    get_shape,
    make_type_error,
    to_condition,
    to_numeric_array,
    to_octave_string,
)
from pyoctave.values.dispatch import is_callable
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_numeric, is_string
from pyoctave.values.solve import invert_with_rcond
from pyoctave.values.types import (
    BuiltinResult,
    FunctionHandle,
    NDArray,
    Struct,
    Value,
    check_element_count,
    make_empty_matrix,
)
from pyoctave_stdlib.linear_algebra.operands import (
    is_float,
    make_diagonal_matrix,
    parse_square_matrix_arg,
    promote_to_common_class,
    to_column,
)
from pyoctave_stdlib.linear_algebra.schur import compute_schur_form
lazy from pyoctave.runtime.interpreter import Interpreter

_PROBLEM_OF_OPTION = {"balance": "algebraic", "nobalance": "algebraic"}
_PROBLEM_OF_OPTION |= {"chol": "generalized", "qz": "generalized"}


def solve_generalized_eigenproblem(
    a: NDArray, b: NDArray, cholesky: bool = True
) -> tuple[NDArray, ...]:
    """Return the eigenvalues and the right and left eigenvectors for `a*v = lambda*b*v`."""
    a, b = promote_to_common_class(a, b)
    if not (np.isfinite(a).all() and np.isfinite(b).all()):
        raise OctaveError("EIG: matrix contains Inf or NaN values")
    workspace_size = lapack.WORKSPACE_BLOCK_SIZE * len(a)
    if cholesky and lapack.is_hermitian(a) and lapack.is_hermitian(b):
        values, vectors, info = lapack.get_lapack_routine("sygv", a)(
            a, b, uplo="U", lwork=workspace_size
        )
        if not info:
            return values, vectors, vectors
    *parts, scales, left_vectors, right_vectors, _, info = lapack.get_lapack_routine("ggev", a)(
        a, b, lwork=workspace_size
    )
    lapack.check_convergence(info)
    if len(parts) == 1:
        return parts[0] / scales, right_vectors, left_vectors
    real, imaginary = parts
    values = lapack.combine_eigenvalues(real / scales, np.where(imaginary, imaginary / scales, 0))
    return values, *(
        lapack.unpack_eigenvectors(imaginary, side) for side in (right_vectors, left_vectors)
    )


def _solve_unbalanced_eigenproblem(matrix: NDArray) -> tuple[NDArray, ...]:
    """Return the eigendecomposition via the Schur form, which leaves `geev` nothing to scale."""
    basis, triangle = compute_schur_form(matrix)
    values, right_vectors, left_vectors = lapack.compute_eigendecomposition(triangle, left=True)
    return values, basis @ right_vectors, basis @ left_vectors


def _parse_eig_options(options: tuple[Value, ...], problem_type: str) -> list[str]:
    for option in options:
        if not is_string(option):
            raise make_type_error("eig", option)
        word = to_octave_string(option)
        if word not in ("vector", "matrix", *_PROBLEM_OF_OPTION):
            raise OctaveError(f'eig: invalid option "{word}"')
        if _PROBLEM_OF_OPTION.get(word, problem_type) != problem_type:
            raise OctaveError(f'eig: invalid "{word}" option for {problem_type} eigenvalue problem')
    words = list(map(to_octave_string, options))
    for one, other in (("vector", "matrix"), ("qz", "chol"), ("balance", "nobalance")):
        if one in words and other in words:
            raise OctaveError(f'eig: "{one}" and "{other}" options are mutually exclusive')
    return words


@builtin
def eig(a: Value, *options: Value, nout: int) -> BuiltinResult:
    """lambda = eig (A), [V, D, W] = eig (A), eig (A, B), eig (..., option)

    The eigenvalues of A, or a diagonal D of them with right and left eigenvectors, so that
    A*V = V*D. With B, A*V = B*V*D. "vector" or "matrix" sets the form of the eigenvalues,
    "nobalance" skips scaling A, and "qz" does not use the symmetry of A and B.

    Example: [V, D] = eig ([2 1; 1 2])
    """
    if len(options) > 3:
        raise make_usage_error("eig")
    operands = [a, options[0]] if options and not is_string(options[0]) else [a]
    for operand in operands:
        if not count_elements(operand):
            return (make_empty_matrix(),) * 3
        if not is_float(operand):
            raise make_type_error("eig", operand)
    generalized = len(operands) == 2
    words = _parse_eig_options(options[generalized:], "generalized" if generalized else "algebraic")
    matrix = parse_square_matrix_arg(a, "eig")
    if generalized:
        other = parse_square_matrix_arg(options[0], "eig", "B")
        if other.shape != matrix.shape:
            raise OctaveError("EIG requires same size matrices")
        values, right_vectors, left_vectors = solve_generalized_eigenproblem(
            matrix, other, "qz" not in words
        )
    elif "nobalance" in words and np.isfinite(matrix).all() and not lapack.is_hermitian(matrix):
        values, right_vectors, left_vectors = _solve_unbalanced_eigenproblem(matrix)
    else:
        values, right_vectors, left_vectors = lapack.compute_eigendecomposition(
            matrix, nout > 1, nout > 2
        )
    as_matrix = "matrix" in words or (nout > 1 and "vector" not in words)
    eigenvalues = make_diagonal_matrix(values) if as_matrix else to_column(values)
    return (right_vectors, eigenvalues, left_vectors)[:nout] if nout > 1 else eigenvalues


@builtin
def condeig(a: Value, *, nout: int) -> BuiltinResult:
    """c = condeig (A), [V, D, c] = condeig (A)

    The condition number of each eigenvalue: how far it can move for a small change in A.

    Example: condeig ([1 2; 3 4])
    """
    shape = get_shape(a)
    if not is_numeric(a) or shape != (shape[0], shape[0]):
        raise OctaveError("condeig: A must be a square numeric matrix")
    if not count_elements(a):
        return (make_empty_matrix(),) * 3
    values, vectors, _ = lapack.compute_eigendecomposition(parse_square_matrix_arg(a, "condeig"))
    # The rows of the inverse are left eigenvectors whose products with the right ones are 1.
    conditions = to_column(np.linalg.norm(invert_with_rcond(vectors)[0], axis=1))
    return (vectors, make_diagonal_matrix(values), conditions) if nout > 1 else conditions


def _select_indices(values: NDArray, count: int, sigma: Value) -> NDArray:
    """Return the indices of the `count` eigenvalues that `sigma` selects, in output order."""
    word = parse_keyword_arg(sigma)
    if not word and (not is_numeric(sigma) or count_elements(sigma) != 1):
        raise OctaveError("eigs: SIGMA must be a scalar or a string")
    if word == "be":
        ascending = values.real.argsort()
        return np.delete(ascending, slice(count // 2, len(values) - (count + 1) // 2))
    if word in ("", "sm"):
        nearest = abs(values - (0 if word else to_numeric_array(sigma).item())).argsort()[:count]
        magnitudes = abs(values[nearest])
        order = (-magnitudes).argsort(kind="stable")
        return nearest[order]
    keys = {"lm": -abs(values), "li": -abs(values.imag), "si": abs(values.imag)}
    keys |= {"la": -values.real, "lr": -values.real, "sa": values.real, "sr": values.real}
    if word not in keys:
        raise OctaveError("eigs: unrecognized sigma value")
    return keys[word].argsort(kind="stable")[:count]


def _build_operator_matrix(function: FunctionHandle, order: Value) -> NDArray:
    """Return the matrix of the linear `function`, from its result for each unit vector."""
    size = parse_integer_arg(order, "eigs: N", 1)
    check_element_count((size, size))
    results = [
        to_numeric_array(function.call(1, from_ndarray(np.eye(size, 1, -index))))
        for index in range(size)
    ]
    if any(result.size != size for result in results):
        raise OctaveError(f"eigs: the function must return a vector of N = {size} elements")
    return np.hstack(list(map(to_column, results)))


def _get_b_matrix(b: Value, options: dict[str, Value]) -> NDArray:
    """Return B. With the option cholB, `b` is the Cholesky factor of B(permB, permB)."""
    matrix = parse_square_matrix_arg(b, "eigs", "B")
    if not to_condition(options.get("cholB", False)):
        return matrix
    matrix = lapack.conjugate_transpose(matrix) @ matrix
    if not is_given(options.get("permB")):
        return matrix
    permutation = parse_counts_arg(options["permB"])
    if sorted(permutation) != list(range(1, len(matrix) + 1)):
        raise OctaveError("eigs: permB vector invalid")
    inverse = np.argsort(permutation)
    return matrix[np.ix_(inverse, inverse)]


def _undo_shift_invert(matrix: NDArray, b_matrix: NDArray | None, sigma: Value) -> NDArray:
    """Return A, from the `matrix` of a function that solves (A - sigma*B) * y = x."""
    shift = 0 if is_string(sigma) else to_numeric_array(sigma).item()
    scaled = shift * (np.eye(len(matrix)) if b_matrix is None else b_matrix)
    return invert_with_rcond(matrix)[0] + scaled


@builtin
def eigs(a: Value, *args: Value, nout: int, interp: Interpreter) -> BuiltinResult:
    """d = eigs (A, k, sigma), [V, D, flag] = eigs (A, B, k, sigma, opts), eigs (f, n, ...)

    A few eigenvalues of a full matrix: by default the 6 of largest magnitude. Sigma picks those
    nearest to a number, or the largest or smallest by magnitude ("lm", "sm"), by real part ("lr",
    "sr", "la", "sa") or by imaginary part ("li", "si"), or both ends ("be"). A function `f`
    of order `n` returns A*x, or (A - sigma*B) \\ x for "sm" or a numeric sigma.

    Example: eigs ([2 1; 1 2], 1)
    """
    if is_function := is_callable(a) or is_string(a):
        if not args:
            raise OctaveError("eigs: incorrect number of arguments")
        matrix, args = _build_operator_matrix(interp.resolve_function(a), args[0]), args[1:]
    elif get_shape(a)[0] != get_shape(a)[1]:
        raise OctaveError("eigs: A must be square")
    else:
        matrix = parse_square_matrix_arg(a, "eigs")
    # Every eigenvalue is computed directly, so the options that tune an iteration have no effect.
    options = next((arg.fields for arg in args if isinstance(arg, Struct)), {})
    rest = [arg for arg in args if not isinstance(arg, Struct)]
    other = rest.pop(0) if rest and count_elements(rest[0]) != 1 else make_empty_matrix()
    count = parse_integer_arg(rest[0], "eigs: K", 0) if rest else min(6, len(matrix))
    if count > len(matrix):
        raise OctaveError(
            f"eigs: requested number of eigenvalues K ({count})"
            f" exceeds available eigenvalues ({len(matrix)})"
        )
    if not count:
        return (make_empty_matrix(),) * 3
    if count_elements(other) and get_shape(other) != matrix.shape:
        raise OctaveError("eigs: B must be square and the same size as A")
    b_matrix = _get_b_matrix(other, options) if count_elements(other) else None
    sigma = rest[1] if len(rest) > 1 else "lm"
    if is_function:
        if parse_keyword_arg(sigma) == "sm" or (is_numeric(sigma) and count_elements(sigma) == 1):
            matrix = _undo_shift_invert(matrix, b_matrix, sigma)
        if to_condition(options.get("issym", False)):
            matrix = (matrix + matrix.T) / 2
    values, vectors, _ = (
        lapack.compute_eigendecomposition(matrix)
        if b_matrix is None
        else solve_generalized_eigenproblem(matrix, b_matrix)
    )
    indices = _select_indices(values, count, sigma)
    if nout < 2:
        return to_column(values[indices])
    return vectors[:, indices], make_diagonal_matrix(values[indices]), 0.0
