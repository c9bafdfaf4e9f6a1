"""`glpk`: linear and mixed-integer programs, solved by HiGHS and reported with GLPK's codes."""

import warnings
from collections.abc import Container
from math import inf
from typing import Any, NamedTuple

lazy import numpy as np
lazy from scipy.optimize import OptimizeWarning, linprog

from pyoctave.runtime.arguments import is_given, parse_numeric_array_arg, parse_real_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.runtime.interpreter import Interpreter
from pyoctave.values.conversion import count_elements, to_octave_string
from pyoctave.values.errors import OctaveError, make_unsupported_error, warn
from pyoctave.values.predicates import is_char, is_numeric_or_logical
from pyoctave.values.types import BuiltinResult, NDArray, Struct, Value
from pyoctave_stdlib.solvers.callbacks import (
    broadcast_vector_arg,
    make_struct,
    parse_real_matrix_arg,
    to_column,
)

# ERRNUM
_INVALID_BOUNDS, _SOLVER_FAILURE, _LOWER_LIMIT, _UPPER_LIMIT = 4, 5, 6, 7
_ITERATION_LIMIT, _TIME_LIMIT, _PRIMAL_INFEASIBLE, _DUAL_INFEASIBLE = 8, 9, 10, 11
_NO_ROOT_OPTIMUM = 12
# EXTRA.status
_UNDEFINED, _INFEASIBLE, _OPTIMAL, _UNBOUNDED = -1, 4, 5, 6

_NONNEGATIVE = range(2**31)
_INTEGER_PARAMETERS: dict[str, tuple[Container[int], str]] = {
    "msglev": (range(4), "0, 1, 2 or 3"),
    "scale": (range(129), "an integer from 0 to 128"),
    "dual": ((1, 2, 3), "1, 2 or 3"),
    "price": ((17, 34), "17 or 34"),
    "rtest": ((17, 34), "17 or 34"),
    "branch": (range(1, 6), "an integer from 1 to 5"),
    "btrack": (range(1, 5), "an integer from 1 to 4"),
    "presol": ((0, 1), "0 or 1"),
    "lpsolver": ((1, 2), "1 or 2"),
    "save": (_NONNEGATIVE, "0 or 1"),
    **dict.fromkeys(("itlim", "tmlim", "outfrq", "outdly"), (_NONNEGATIVE, "an integer >= 0")),
}
_HIGHS_TOLERANCES = {
    "tolbnd": "primal_feasibility_tolerance",
    "toldj": "dual_feasibility_tolerance",
    "tolint": "mip_feasibility_tolerance",
    "tolobj": "mip_rel_gap",
}
_MIN_HIGHS_TOLERANCE = 1e-10
_DEFAULT_PARAMETERS: dict[str, float] = {
    **dict.fromkeys(("msglev", "dual", "presol", "lpsolver"), 1),
    # HiGHS would otherwise stop within 1e-4 of an integer optimum, and call that optimal.
    "tolobj": _MIN_HIGHS_TOLERANCE,
    "objll": -inf,
    "objul": inf,
}


class _Program(NamedTuple):
    cost: NDArray
    matrix: NDArray
    right_side: NDArray
    row_types: str
    bounds: NDArray
    is_integer: NDArray
    sense: int


class _Outcome(NamedTuple):
    error_number: int
    status: int = _UNDEFINED
    x: NDArray | None = None
    multipliers: NDArray | None = None


def _parse_parameters(param: Value | None) -> dict[str, float]:
    if param is not None and not isinstance(param, Struct):
        raise OctaveError("glpk: PARAM must be a structure")
    parameters = dict(_DEFAULT_PARAMETERS)
    for name, value in param.fields.items() if param else ():
        is_tolerance = name == "tolpiv" or name in _HIGHS_TOLERANCES
        if not (is_tolerance or name in _INTEGER_PARAMETERS or name in parameters):
            warn(f"glpk: ignoring unknown field PARAM.{name}")
            continue
        if not is_numeric_or_logical(value) or count_elements(value) != 1:
            raise OctaveError(f"glpk: PARAM.{name} must be a real scalar")
        number = parameters[name] = parse_real_arg(value, f"glpk: PARAM.{name}")
        if is_tolerance and not 0 < number < 1:
            raise OctaveError(f"glpk: PARAM.{name} must be between 0 and 1")
        if name in _INTEGER_PARAMETERS:
            allowed, description = _INTEGER_PARAMETERS[name]
            if not number.is_integer() or int(number) not in allowed:
                raise OctaveError(f"glpk: PARAM.{name} must be {description}")
    if parameters.get("save"):
        raise make_unsupported_error("writing the problem to a file with PARAM.save of glpk")
    return parameters


def _run_highs(program: _Program, parameters: dict[str, float]) -> _Outcome:
    """Return the outcome with the codes of GLPK's simplex method after its presolver."""
    options: dict[str, Any] = {
        option: max(parameters[name], _MIN_HIGHS_TOLERANCE)
        for name, option in _HIGHS_TOLERANCES.items()
        if name in parameters
    }
    is_mixed, has_iteration_limit = program.is_integer.any(), "itlim" in parameters
    # A problem that the presolver finishes would use no iterations, and so never reach itlim.
    options["presolve"] = bool(parameters["presol"]) and (is_mixed or not has_iteration_limit)
    options["time_limit"] = parameters.get("tmlim", inf) / 1000
    if has_iteration_limit and not is_mixed:
        options["maxiter"] = int(parameters["itlim"])
    types, matrix, right_side = np.array([*program.row_types], str), *program[1:3]
    is_equality = types == "S"
    upper, lower = (np.flatnonzero((types == letter) | (types == "D")) for letter in "UL")
    indices, signs = np.append(upper, lower), np.repeat([1, -1], [upper.size, lower.size])
    inequality_matrix = signs[:, None] * matrix[indices]
    bound_signs = np.where(types[indices] == "D", 1, signs)
    inequality_bounds = bound_signs * right_side[indices]
    # SciPy warns of each option that it passes to HiGHS without knowing it.
    with warnings.catch_warnings(action="ignore", category=OptimizeWarning):
        result = linprog(
            program.sense * program.cost,
            inequality_matrix,
            inequality_bounds,
            matrix[is_equality],
            right_side[is_equality],
            program.bounds,
            "highs-ipm" if parameters["lpsolver"] == 2 and not is_mixed else "highs",
            integrality=program.is_integer,
            options=options,
        )
    if not result.success:
        # Status 1 stands for both limits.
        is_timeout = "tmlim" in parameters and result.nit < options.get("maxiter", inf)
        limit = _TIME_LIMIT if is_timeout else _ITERATION_LIMIT
        codes = {1: limit, 2: _PRIMAL_INFEASIBLE, 3: _DUAL_INFEASIBLE}
        return _Outcome(codes.get(result.status, _SOLVER_FAILURE))
    multipliers = np.zeros(types.size)
    if not is_mixed:
        multipliers[is_equality] = result.eqlin.marginals
        np.add.at(multipliers, indices, result.ineqlin.marginals * signs)
    x = np.where(program.is_integer, result.x.round(), result.x)
    return _Outcome(0, _OPTIMAL, x + 0, program.sense * multipliers + 0)  # + 0 clears a -0


def _solve_mixed(program: _Program, parameters: dict[str, float]) -> _Outcome:
    outcome = _run_highs(program, parameters)
    if outcome.error_number in (0, _TIME_LIMIT):
        return outcome
    relaxed = program._replace(is_integer=np.zeros_like(program.is_integer))
    if error_number := _run_highs(relaxed, _DEFAULT_PARAMETERS).error_number:
        return _Outcome(error_number if parameters["presol"] else _NO_ROOT_OPTIMUM)
    if outcome.error_number == _PRIMAL_INFEASIBLE:
        return _Outcome(0, _INFEASIBLE, np.zeros(program.cost.size))
    return outcome


def _solve_continuous(program: _Program, parameters: dict[str, float]) -> _Outcome:
    outcome, is_simplex = _run_highs(program, parameters), parameters["lpsolver"] == 1
    if outcome.error_number in (_PRIMAL_INFEASIBLE, _DUAL_INFEASIBLE):
        if not is_simplex:
            return _Outcome(0, _INFEASIBLE)
        if not parameters["presol"]:
            is_unbounded = outcome.error_number == _DUAL_INFEASIBLE
            return _Outcome(0, _UNBOUNDED if is_unbounded else _INFEASIBLE)
    # The dual simplex method stops when the objective passes its limit on the way to the optimum.
    if outcome.x is not None and is_simplex and parameters["dual"] > 1:
        objective = program.cost @ outcome.x
        if program.sense > 0 and objective > parameters["objul"]:
            return _Outcome(_UPPER_LIMIT)
        if program.sense < 0 and objective < parameters["objll"]:
            return _Outcome(_LOWER_LIMIT)
    return outcome


def _solve_program(program: _Program, parameters: dict[str, float]) -> tuple[_Outcome, str]:
    """Return the outcome, and the error message that GLPK prints for it."""
    is_mixed = program.is_integer.any()
    routine = "glp_simplex" if parameters["lpsolver"] == 1 else "glp_interior"
    routine = "glp_intopt" if is_mixed else routine
    for index, (lower, upper) in enumerate(program.bounds.tolist(), 1):
        if lower > upper:
            message = f"column {index}: lb = {lower:g}, ub = {upper:g}; incorrect bounds"
            return _Outcome(_INVALID_BOUNDS), f"{routine}: {message}\n"
        for side, bound in (("lower", lower), ("upper", upper)):
            if program.is_integer[index - 1] and bound % 1 > 0:
                message = f"integer column {index} has non-integer {side} bound {bound:g}"
                return _Outcome(_INVALID_BOUNDS), f"{routine}: {message}\n"
    if parameters.get("tmlim") == 0:
        outcome = _Outcome(_TIME_LIMIT)
    else:
        outcome = (_solve_mixed if is_mixed else _solve_continuous)(program, parameters)
    if outcome.error_number and parameters["presol"] and not is_mixed:
        return outcome, f"{routine}: unable to recover undefined or non-optimal solution\n"
    if outcome.error_number == _NO_ROOT_OPTIMUM:
        return outcome, f"{routine}: optimal basis to initial LP relaxation not provided\n"
    return outcome, ""


def _parse_types(label: str, value: Value, allowed: str, count: int) -> str:
    if not is_given(value):
        return allowed[0] * count
    letters = to_octave_string(value).upper() if is_char(value) else ""
    if len(letters) != count or not set(letters) <= set(allowed):
        raise OctaveError(f"glpk: {label} must have {count} letters from {allowed}")
    return letters


@builtin
def glpk(
    c: Value,
    a: Value,
    b: Value,
    lb: Value | None = None,
    ub: Value | None = None,
    ctype: Value = "",
    vartype: Value = "",
    sense: Value = 1.0,
    param: Value | None = None,
    *,
    interp: Interpreter,
) -> BuiltinResult:
    """[x, f, errnum, extra] = glpk (c, A, b, lb, ub, ctype, vartype, sense, param)

    Solves a linear program. CTYPE has a letter for each row of A: "S" for =, "U" for <=, "L" for
    >=, "D" for between -B and B, "F" for free. VARTYPE has "C" or "I", for integer. SENSE is 1 to
    minimize, -1 to maximize. X is optimal if ERRNUM is 0 and EXTRA.status is 5.

    PARAM may set msglev, lpsolver, presol, itlim, tmlim, tolbnd, toldj, tolint, tolobj, and objll
    or objul with dual > 1. The tuning fields scale, dual, price, rtest, tolpiv, branch, btrack,
    outfrq and outdly cannot change the optimum: they are validated and have no further effect.

    Example: x = glpk ([3; 2], [1 1; 2 1], [4; 6], [0; 0], [], "UU", "CC", -1)
    """
    cost = parse_numeric_array_arg(c, "glpk").real.ravel().astype(float)
    matrix, size = parse_real_matrix_arg("glpk: A", a, cost.size), cost.size
    lower = broadcast_vector_arg("glpk: LB", lb, size, 0)
    program = _Program(
        cost,
        matrix,
        broadcast_vector_arg("glpk: B", b, len(matrix), 0),
        _parse_types("CTYPE", ctype, "SULFD", len(matrix)),
        np.column_stack([lower, broadcast_vector_arg("glpk: UB", ub, size, inf)]),
        np.array([letter == "I" for letter in _parse_types("VARTYPE", vartype, "CI", size)]),
        -1 if is_given(sense) and parse_real_arg(sense, "glpk: SENSE") < 0 else 1,
    )
    parameters = _parse_parameters(param)
    if not size or not all(np.isfinite(part).all() for part in program[:3]):
        raise OctaveError("glpk: C, A and B must be real, with finite values")
    (error_number, status, x, multipliers), message = _solve_program(program, parameters)
    x = np.full(size, interp.call("NA")) if x is None else x
    if parameters["msglev"] > 2:
        counts = f"{len(matrix)} rows, {size} columns, {np.count_nonzero(matrix)} non-zeros"
        message = f"glpk: {counts}\n{message}"
    if parameters["msglev"] > 1:
        message += f"glpk: objective = {cost @ x:.9e}, errnum = {error_number}, status = {status}\n"
    if parameters["msglev"]:
        interp.stdout.write(message)
    duals = {}
    if not program.is_integer.any():
        if multipliers is None:
            multipliers, reduced_costs = np.full(len(matrix), x[0]), x
        else:
            # A variable that is off its bounds is basic, so anything but 0 is rounding error.
            is_at_bound = (x[:, None] == program.bounds).any(1)
            reduced_costs = np.where(is_at_bound, cost - multipliers @ matrix, 0)
        duals = {"lambda": to_column(multipliers), "redcosts": to_column(reduced_costs)}
    return to_column(x), cost @ x, error_number, make_struct(**duals, time=0, status=status)
