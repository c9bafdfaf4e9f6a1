"""Tests of whether means differ."""

from collections.abc import Sequence

lazy import numpy as np

from pyoctave.runtime.arguments import (
    is_given,
    parse_option_pairs,
    parse_string_arg,
    parse_string_list_arg,
)
from pyoctave.runtime.builtin import builtin
from pyoctave.runtime.interpreter import Interpreter
from pyoctave.values.conversion import from_ndarray
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_char, is_numeric, is_vector
from pyoctave.values.types import BuiltinResult, Cell, NDArray, Struct, Value, make_empty_matrix
from pyoctave_stdlib.statistics.distribution_formulas import DISTRIBUTIONS
from pyoctave_stdlib.statistics.means import compute_mean
from pyoctave_stdlib.statistics.moments import compute_variance
from pyoctave_stdlib.statistics.regression import parse_alpha_arg, parse_real_matrix_arg
from pyoctave_stdlib.statistics.samples import parse_single_axis_arg


def _parse_options(name: str, args: Sequence[Value], **extra: Value) -> dict[str, Value]:
    options: dict[str, Value] = {"alpha": 0.05, "tail": "both", **extra}
    for key, value in parse_option_pairs(args, name, "each option name"):
        word = key.lower()
        if word not in (*options, "dim"):
            raise OctaveError(f"{name}: unknown option '{word}'")
        options[word] = value
    return options


def _summarize_samples(data: NDArray, axis: int) -> tuple[NDArray, NDArray, NDArray]:
    """Return the size, mean and variance of each sample along `axis`, ignoring NaN."""
    count = (data == data).sum(axis, keepdims=True).astype(float)
    return count, compute_mean(data, axis, True), compute_variance(data, axis, 0, True)


def _run_t_test(
    name: str,
    options: dict[str, Value],
    estimate: NDArray,
    null_mean: float,
    error: NDArray,
    degrees_of_freedom: NDArray,
    deviation: NDArray,
    axis: int,
) -> tuple[NDArray, NDArray, NDArray, Struct]:
    alpha, distribution = parse_alpha_arg(options["alpha"], name), DISTRIBUTIONS["t"]
    tail = parse_string_arg(options["tail"], f"{name}: TAIL").lower()
    t = (estimate - null_mean) / error
    p_values = {
        "both": 2 * distribution.upper_tail(abs(t), degrees_of_freedom),
        "left": distribution.cdf(t, degrees_of_freedom),
    }
    p_values["right"] = distribution.upper_tail(t, degrees_of_freedom)
    if tail not in p_values:
        raise OctaveError(f'{name}: TAIL must be "both", "left" or "right"')
    margin = (
        distribution.inv(1 - (alpha / 2 if tail == "both" else alpha), degrees_of_freedom) * error
    )
    low = estimate - (np.inf if tail == "left" else margin)
    high = estimate + (np.inf if tail == "right" else margin)
    p = p_values[tail]
    stats = Struct(
        {
            "tstat": from_ndarray(t),
            "df": from_ndarray(degrees_of_freedom),
            "sd": from_ndarray(deviation),
        }
    )
    return np.where(p == p, p <= alpha, np.nan), p, np.concatenate([low, high], axis), stats


@builtin(package="statistics")
def ttest(x: Value, *args: Value) -> BuiltinResult:
    """[h, p, ci, stats] = ttest (x), ttest (x, m), ttest (x, y), ttest (..., name, value)

    Tests whether the mean of X is M, or 0, or that of its paired sample Y. H is 1 if that is
    rejected. The options are "alpha", "dim" and "tail": "both", "left" or "right".

    Example: [h, p] = ttest ([2 3 9 7], 1)
    """
    data, null_mean = parse_real_matrix_arg(x, "ttest: X"), 0.0
    if args and not is_char(args[0]):
        other, args = parse_real_matrix_arg(args[0], "ttest: Y"), args[1:]
        if other.size == 1:
            null_mean = other.item()
        elif other.shape == data.shape:
            data = data - other
        elif other.size:
            raise OctaveError("ttest: X and Y must be the same size in a paired test")
    options = _parse_options("ttest", args)
    data, axis = parse_single_axis_arg("ttest", data, options.get("dim"))
    n, mean, variance = _summarize_samples(data, axis)
    error = np.sqrt(variance / n)
    return _run_t_test("ttest", options, mean, null_mean, error, n - 1, np.sqrt(variance), axis)


@builtin(package="statistics")
def ttest2(x: Value, y: Value, *args: Value) -> BuiltinResult:
    """[h, p, ci, stats] = ttest2 (x, y), ttest2 (x, y, name, value)

    Tests whether two independent samples have the same mean. The options are those of `ttest`, and
    "vartype": "equal", or "unequal" for Welch's test.

    Example: [h, p] = ttest2 ([2 3 9 7], [11 14 12])
    """
    options = _parse_options("ttest2", args, vartype="equal")
    first, second = parse_real_matrix_arg(x, "ttest2: X"), parse_real_matrix_arg(y, "ttest2: Y")
    if is_vector(first) and is_vector(second) and options.get("dim") is None:
        second = second.reshape((1, -1) if len(first) == 1 < first.size else (-1, 1))
    first, axis = parse_single_axis_arg("ttest2", first, options.get("dim"), allow_trailing=False)
    if first.shape[1 - axis] != second.shape[1 - axis]:
        raise OctaveError("ttest2: X and Y must hold the same number of samples")
    (m, mean_x, var_x), (n, mean_y, var_y) = (
        _summarize_samples(first, axis),
        _summarize_samples(second, axis),
    )
    kind = parse_string_arg(options["vartype"], "ttest2: VARTYPE").lower()
    if kind == "equal":
        degrees_of_freedom = m + n - 2
        deviation = np.sqrt(((m - 1) * var_x + (n - 1) * var_y) / degrees_of_freedom)
        error = deviation * np.sqrt(1 / m + 1 / n)
    elif kind == "unequal":
        a, b = var_x / m, var_y / n
        degrees_of_freedom = (a + b) ** 2 / (a * a / (m - 1) + b * b / (n - 1))
        variances = np.concatenate([var_x, var_y], axis)
        deviation, error = np.sqrt(variances), np.sqrt(a + b)
    else:
        raise OctaveError('ttest2: VARTYPE must be "equal" or "unequal"')
    return _run_t_test(
        "ttest2", options, mean_x - mean_y, 0, error, degrees_of_freedom, deviation, axis
    )


def _group_observations(data: NDArray, group: Value | None) -> dict[str, list[float]]:
    """Return the observations in `data` for each label of `group`, without NaN."""
    labels: Sequence[str | float] = range(1, data.shape[1] + 1)
    if group is not None and is_given(group):
        is_numeric_group = is_numeric(group)
        labels = (
            parse_real_matrix_arg(group, "anova1: GROUP").ravel().tolist()
            if is_numeric_group
            else parse_string_list_arg(group, "anova1: GROUP")
        )
        data = data.reshape(1, -1) if is_vector(data) else data
    elif is_vector(data):
        raise OctaveError("anova1: a vector X needs a GROUP for each element")
    if len(labels) != data.shape[1]:
        raise OctaveError("anova1: GROUP must have one label for each element or column of X")
    groups: dict[str | float, list[float]] = {}
    for label, column in zip(labels, data.T):
        if label == label and label != "" and (observations := column[column == column].tolist()):
            groups.setdefault(label, []).extend(observations)
    if any(isinstance(label, str) for label in groups):
        return {str(label): values for label, values in groups.items()}
    return {f"{label:.15g}": groups[label] for label in sorted(groups)}


@builtin(package="statistics")
def anova1(
    x: Value, group: Value | None = None, show: Value = "on", *, interp: Interpreter
) -> BuiltinResult:
    """[p, table, stats] = anova1 (x), anova1 (x, group), anova1 (x, group, "off")

    One-way analysis of variance: tests whether the columns of X, or the groups that GROUP labels,
    have the same mean. The table is printed unless the last argument is "off".

    Example: p = anova1 ([2 11; 3 14; 9 12], [], "off");
    """
    display_option = parse_string_arg(show, "anova1: DISPLAYOPT").lower()
    if display_option not in ("on", "off"):
        raise OctaveError('anova1: DISPLAYOPT must be "on" or "off"')
    groups = _group_observations(parse_real_matrix_arg(x, "anova1: X"), group)
    if len(groups) < 2:
        raise OctaveError("anova1: there must be at least two groups")
    samples = [np.array(values) for values in groups.values()]
    counts = np.array([float(sample.size) for sample in samples])
    means = np.array([sample.mean() for sample in samples])
    between = counts @ (means - counts @ means / counts.sum()) ** 2
    within = np.sum([((sample - sample.mean()) ** 2).sum() for sample in samples])
    between_df, within_df = len(samples) - 1, counts.sum() - len(samples)
    f = between / between_df / (within / within_df)
    p = DISTRIBUTIONS["f"].upper_tail(f, between_df, within_df)
    rows = {
        "Groups": [between, between_df, between / between_df, f, p],
        "Error": [within, within_df, within / within_df],
        "Total": [between + within, between_df + within_df],
    }
    headings = ["SS", "df", "MS", "F", "Prob>F"]
    cells: list[Value] = ["Source", *headings]
    text = f"{'Source':8}" + "".join(f"{heading:>12}" for heading in headings) + "\n"
    for source, numbers in rows.items():
        cells += [source, *map(float, numbers), *[make_empty_matrix()] * (5 - len(numbers))]
        text += f"{source:8}" + "".join(f"{number:12.6g}" for number in numbers) + "\n"
    if display_option == "on":
        interp.stdout.write(text)
    stats = {"gnames": Cell.of(groups, (-1, 1)), "n": from_ndarray(counts), "source": "anova1"}
    stats |= {
        "means": from_ndarray(means),
        "df": float(within_df),
        "s": float(np.sqrt(within / within_df)),
    }
    return p, Cell(Cell.of(cells, (6, 4)).data.T.copy("F")), Struct(stats)
