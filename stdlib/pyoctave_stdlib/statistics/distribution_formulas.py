"""The formulas of the named probability distributions, on double arrays."""

from collections.abc import Callable
from math import inf, pi, sqrt
from typing import NamedTuple

lazy import numpy as np
lazy from scipy import special

from pyoctave.values.types import NDArray

Formula = Callable[..., NDArray]


class Distribution(NamedTuple):
    """Each formula takes the points, then the parameters. `is_valid` takes only the parameters."""

    title: str
    parameters: tuple[str, ...]
    defaults: tuple[float, ...]
    example: str
    is_valid: Formula
    pdf: Formula
    cdf: Formula
    upper_tail: Formula
    inv: Formula


def _standardize_points(x: NDArray, mu: NDArray, sigma: NDArray) -> NDArray:
    """Return the z-scores of `x`. If `sigma` is 0, all the probability is at `mu`."""
    return np.where((sigma == 0) & (x == mu), inf, (x - mu) / sigma)


def _compute_normal_pdf(x: NDArray, mu: NDArray | float, sigma: NDArray | float) -> NDArray:
    return np.exp(-(((x - mu) / sigma) ** 2) / 2) / (sqrt(2 * pi) * sigma)


def _compute_t_pdf(x: NDArray, df: NDArray) -> NDArray:
    logarithm = -(df + 1) / 2 * np.log1p(x * x / df) - special.betaln(df / 2, 0.5)
    return np.where(df == inf, _compute_normal_pdf(x, 0, 1), np.exp(logarithm) / np.sqrt(df))


def _compute_t_inv(p: NDArray, df: NDArray) -> NDArray:
    return np.select([p == 0, p == 1, p == 0.5], [-inf, inf, 0], special.stdtrit(df, p))


def _exponentiate_log_density(x: NDArray, log_density: NDArray) -> NDArray:
    """Return `exp(log_density)`, or 0 where `x` is negative or infinite."""
    return np.where((x < 0) | (x == inf), 0, np.exp(log_density))


def _compute_f_pdf(x: NDArray, m: NDArray, n: NDArray) -> NDArray:
    log_numerator = m / 2 * np.log(m / n) + special.xlogy(m / 2 - 1, x)
    log_denominator = (m + n) / 2 * np.log1p(m * x / n) + special.betaln(m / 2, n / 2)
    return _exponentiate_log_density(x, log_numerator - log_denominator)


def _compute_chi2_pdf(x: NDArray, df: NDArray) -> NDArray:
    log_numerator = special.xlogy(df / 2 - 1, x) - x / 2
    return _exponentiate_log_density(
        x, log_numerator - df / 2 * np.log(2) - special.gammaln(df / 2)
    )


def _compute_binomial_pdf(x: NDArray, n: NDArray, p: NDArray) -> NDArray:
    log_coefficient = -np.log1p(n) - special.betaln(n - x + 1, x + 1)
    logarithm = log_coefficient + special.xlogy(x, p) + special.xlog1py(n - x, -p)
    return np.where((x > n) | (x % 1 > 0), 0, _exponentiate_log_density(x, logarithm))


def _compute_binomial_upper(x: NDArray, n: NDArray, p: NDArray) -> NDArray:
    k = np.floor(x)
    return np.select([k < 0, k >= n], [1, 0], special.betainc(k + 1, n - k, p))


def _compute_binomial_cdf(x: NDArray, n: NDArray, p: NDArray) -> NDArray:
    k = np.floor(x)
    return np.select([k < 0, k >= n], [0, 1], special.betainc(n - k, k + 1, 1 - p))


def _compute_poisson_pdf(x: NDArray, rate: NDArray) -> NDArray:
    logarithm = special.xlogy(x, rate) - rate - special.gammaln(x + 1)
    return np.where(x % 1 > 0, 0, _exponentiate_log_density(x, logarithm))


def _compute_poisson_cdf(x: NDArray, rate: NDArray) -> NDArray:
    return np.where(x < 0, 0, special.gammaincc(np.floor(x) + 1, rate))


def _invert_discrete_cdf(
    p: NDArray, cdf: Formula, mean: NDArray, max_count: NDArray | float
) -> NDArray:
    """Return the smallest integer up to `max_count` whose `cdf` reaches `p`, by bisection."""
    search_radius = 40 * np.sqrt(mean) + 40
    low = np.maximum(np.floor(mean - search_radius), 0) - 1
    high = np.minimum(np.ceil(mean + search_radius), max_count)
    max_width = np.max(np.nan_to_num(high - low, posinf=1), initial=1)
    for _ in range(int(max_width).bit_length()):
        middle = np.ceil((low + high) / 2)
        is_reached = cdf(middle) >= p * (1 - 1e-14)  # so that the inverse undoes a rounded cdf
        low, high = np.where(is_reached, low, middle), np.where(is_reached, middle, high)
    return np.select([p == 0, p == 1], [0, max_count], high + 0)


def _clamp_to_nonnegative(x: NDArray) -> NDArray:
    return np.maximum(x, 0)


DISTRIBUTIONS = {
    "norm": Distribution(
        "normal",
        ("mu", "sigma"),
        (0, 1),
        "0, 1",
        lambda mu, sigma: sigma >= 0,
        _compute_normal_pdf,
        lambda x, mu, sigma: special.ndtr(_standardize_points(x, mu, sigma)),
        lambda x, mu, sigma: special.ndtr(-_standardize_points(x, mu, sigma)),
        lambda p, mu, sigma: mu + sigma * special.ndtri(p),
    ),
    "t": Distribution(
        "Student's t",
        ("df",),
        (),
        "13",
        lambda df: df > 0,
        _compute_t_pdf,
        lambda x, df: special.stdtr(df, x),
        lambda x, df: special.stdtr(df, -x),
        _compute_t_inv,
    ),
    "f": Distribution(
        "F",
        ("df1", "df2"),
        (),
        "1, 13",
        lambda m, n: (m > 0) & (n > 0),
        _compute_f_pdf,
        lambda x, m, n: special.fdtr(m, n, _clamp_to_nonnegative(x)),
        lambda x, m, n: special.fdtrc(m, n, _clamp_to_nonnegative(x)),
        lambda p, m, n: special.fdtri(m, n, p),
    ),
    "chi2": Distribution(
        "chi-square",
        ("df",),
        (),
        "3",
        lambda df: df > 0,
        _compute_chi2_pdf,
        lambda x, df: special.chdtr(df, _clamp_to_nonnegative(x)),
        lambda x, df: special.chdtrc(df, _clamp_to_nonnegative(x)),
        lambda p, df: 2 * special.gammaincinv(df / 2, p),
    ),
    "unif": Distribution(
        "uniform",
        ("a", "b"),
        (0, 1),
        "0, 4",
        lambda a, b: a < b,
        lambda x, a, b: ((x >= a) & (x <= b)) / (b - a),
        lambda x, a, b: np.clip((x - a) / (b - a), 0, 1),
        lambda x, a, b: np.clip((b - x) / (b - a), 0, 1),
        lambda p, a, b: a + (b - a) * p,
    ),
    "exp": Distribution(
        "exponential",
        ("mu",),
        (1,),
        "2",
        lambda mu: mu > 0,
        lambda x, mu: _exponentiate_log_density(x, -x / mu) / mu,
        lambda x, mu: -np.expm1(-_clamp_to_nonnegative(x) / mu),
        lambda x, mu: np.exp(-_clamp_to_nonnegative(x) / mu),
        lambda p, mu: -mu * np.log1p(-p),
    ),
    "bino": Distribution(
        "binomial",
        ("n", "p"),
        (),
        "10, 0.5",
        lambda n, p: (n >= 0) & (n % 1 == 0) & (p >= 0) & (p <= 1),
        _compute_binomial_pdf,
        _compute_binomial_cdf,
        _compute_binomial_upper,
        lambda q, n, p: _invert_discrete_cdf(q, lambda k: _compute_binomial_cdf(k, n, p), n * p, n),
    ),
    "poiss": Distribution(
        "Poisson",
        ("lambda",),
        (),
        "4",
        lambda rate: rate >= 0,
        _compute_poisson_pdf,
        _compute_poisson_cdf,
        lambda x, rate: np.where(x < 0, 1, special.gammainc(np.floor(x) + 1, rate)),
        lambda p, rate: _invert_discrete_cdf(p, lambda k: _compute_poisson_cdf(k, rate), rate, inf),
    ),
}
