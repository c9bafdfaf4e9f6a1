"""Distributions and hypothesis tests that core Octave lacks, compared with SciPy."""

import numpy as np
import pytest
from scipy import stats

DISTRIBUTIONS = {
    "norm": ("1, 2", stats.norm(1, 2)),
    "normal_": ("1, 4", stats.norm(1, 2)),
    "t": ("5", stats.t(5)),
    "f": ("3, 13", stats.f(3, 13)),
    "chi2": ("3", stats.chi2(3)),
    "unif": ("1, 4", stats.uniform(1, 3)),
    "exp": ("2", stats.expon(0, 2)),
    "exponential_": ("0.5", stats.expon(0, 2)),
    "bino": ("10, 0.3", stats.binom(10, 0.3)),
    "poiss": ("4", stats.poisson(4)),
}
X, Y = [2, 3, 9, 7, 4], [11, 14, 12, 6, 9]


@pytest.fixture
def evaluate_numbers(octave):
    def evaluate(expression, setup=""):
        printed = octave(f'x = {X}; y = {Y}; {setup}; printf("%.17g ", {expression})')
        return pytest.approx([float(word) for word in printed.split()], nan_ok=True)

    return evaluate


@pytest.mark.parametrize("name", DISTRIBUTIONS)
def test_distributions(evaluate_numbers, name):
    parameters, distribution = DISTRIBUTIONS[name]
    points, probabilities = [-1, 0, 0.5, 2, 3, 12], [-1, 0.01, 0.5, 0.975, 1, 2]
    density = distribution.pmf if hasattr(distribution, "pmf") else distribution.pdf
    assert list(density(points)) == evaluate_numbers(f"{name}pdf({points}, {parameters})")
    assert list(distribution.cdf(points)) == evaluate_numbers(f"{name}cdf({points}, {parameters})")
    assert list(distribution.sf(points)) == evaluate_numbers(
        f'{name}cdf({points}, {parameters}, "upper")'
    )
    assert list(distribution.ppf(probabilities)) == evaluate_numbers(
        f"{name}inv({probabilities}, {parameters})"
    )


@pytest.mark.parametrize("name", DISTRIBUTIONS)
def test_random_samples_have_the_expected_mean(octave, name):
    parameters, distribution = DISTRIBUTIONS[name]
    octave(f'rand("state", 1); randn("state", 1); m = mean({name}rnd({parameters}, 1, 2000));')
    assert abs(octave["m"] - distribution.mean()) < 5 * distribution.std() / 2000**0.5


@pytest.mark.parametrize(
    ("call", "result"),
    [
        ("ttest(x, 1)", stats.ttest_1samp(X, 1)),
        ('ttest(x, y, "tail", "left")', stats.ttest_rel(X, Y, alternative="less")),
        ("ttest2(x, y)", stats.ttest_ind(X, Y)),
        ('ttest2(x, y(1:3), "vartype", "unequal")', stats.ttest_ind(X, Y[:3], equal_var=False)),
    ],
)
def test_t_tests(evaluate_numbers, call, result):
    expected = [result.pvalue, *result.confidence_interval(), result.statistic, result.df]
    assert expected == evaluate_numbers("p, ci, s.tstat, s.df", f"[h, p, ci, s] = {call}")


@pytest.mark.parametrize("groups", ["[x; y]', []", "[x, y], [1 1 1 1 1 2 2 2 2 2]"])
def test_analysis_of_variance(evaluate_numbers, groups):
    expected = list(stats.f_oneway(X, Y))
    assert expected == evaluate_numbers("table{2, 5}, p", f'[p, table] = anova1({groups}, "off")')


def test_regress_leaves_out_rows_with_nan(evaluate_numbers):
    fit = stats.linregress(X, Y)
    upper = fit.slope + stats.t.ppf(0.975, 3) * fit.stderr
    expected = [fit.intercept, fit.slope, upper, fit.rvalue**2, fit.pvalue, np.nan]
    call = "[b, bint, r, rint, s] = regress([y, NaN]', [ones(6, 1), [x, 1]'])"
    assert expected == evaluate_numbers("b, bint(2, 2), s([1 3]), r(6)", call)


def test_partial_correlation_controls_for_the_other_columns(evaluate_numbers):
    precision = np.linalg.inv(np.cov([X, Y, range(5)]))
    expected = -precision[0, 1] / np.sqrt(precision[0, 0] * precision[1, 1])
    assert [expected] == evaluate_numbers("partialcorr([x; y; 0:4]')(1, 2)")


def test_quantile_plot_coordinates(evaluate_numbers):
    expected = [*stats.norm.ppf([0.1, 0.3, 0.5, 0.7, 0.9]), *sorted(X)]
    assert expected == evaluate_numbers("q, s", "[q, s] = qqplot(x)")
