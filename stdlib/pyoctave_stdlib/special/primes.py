"""Prime numbers and factorisation."""

from collections import Counter
from itertools import count
from math import gcd, inf, isqrt

lazy import numpy as np

from pyoctave.runtime.arguments import parse_numeric_array_arg, parse_real_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import cast, count_elements, get_class_name
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_array, is_complex
from pyoctave.values.types import BuiltinResult, NDArray, Value, check_element_count
from pyoctave_stdlib.special.divisors import FLINTMAX

# As witnesses, these make the Miller-Rabin test exact for every 64-bit number.
_SMALL_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
_PRIMORIAL = 7420738134810  # their product
_THREE_WITNESS_LIMIT = 25_326_001
_SIEVE_PER_TEST = 500  # how many numbers can be sieved in the time that one is tested


def _is_prime(n: int) -> bool:
    if n < 2 or gcd(n, _PRIMORIAL) > 1:
        return n in _SMALL_PRIMES
    if n < _SMALL_PRIMES[-1] ** 2:
        return True
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    for witness in _SMALL_PRIMES[:3] if n < _THREE_WITNESS_LIMIT else _SMALL_PRIMES:
        x = pow(witness, (n - 1) >> twos, n)
        if x == 1:
            continue
        for _ in range(twos):
            if x == n - 1:
                break
            x = x * x % n
        else:
            return False
    return True


def _sieve_odd_numbers(limit: int) -> NDArray:
    """Return a mask whose element k is true if 2*k + 1 is prime, up to `limit`."""
    sieve = np.ones(check_element_count(((limit + 1) // 2,)), bool)
    sieve[:1] = False
    for n in range(3, isqrt(limit) + 1, 2):
        if sieve[n // 2]:
            sieve[n * n // 2 :: n] = False
    return sieve


def _are_prime(sizes: NDArray) -> NDArray:
    largest = sizes.max(initial=0)
    if largest > min(_SIEVE_PER_TEST * sizes.size, 2**30):
        results = [n < inf and _is_prime(int(n)) for n in sizes.ravel().tolist()]
        return np.array(results, bool).reshape(sizes.shape)
    integers = sizes.astype(int)
    return np.where(
        integers & 1, _sieve_odd_numbers(int(largest) + 1)[integers >> 1], integers == 2
    )


@builtin
def isprime(x: Value) -> BuiltinResult:
    """tf = isprime (x)

    Whether each element is prime, whatever its sign. Complex elements are Gaussian integers.

    Example: isprime (1:10)
    """
    if type(x) is float and x.is_integer():
        return _is_prime(abs(int(x)))
    data = parse_numeric_array_arg(x, "isprime")
    if data.dtype.kind in "fc" and (data != data.round()).any():
        raise OctaveError("isprime: X contains non-integer entries")
    if data.dtype.kind != "c":
        return _are_prime(
            abs(data.astype("int64")).view("uint64") if data.dtype.kind == "i" else abs(data)
        )
    on_axis, size = (data.real == 0) | (data.imag == 0), abs(data.real + data.imag)
    tested = np.where(on_axis, size, data.real**2 + data.imag**2)
    return _are_prime(tested) & (~on_axis | (size % 4 == 3))


@builtin
def primes(n: Value) -> NDArray:
    """p = primes (n)

    All the primes up to n, as a row.

    Example: primes (20)
    """
    if not is_array(n) or count_elements(n) != 1 or is_complex(n):
        raise OctaveError("primes: N must be a real scalar")
    if not (limit := parse_real_arg(n, "primes: N")) < inf:
        raise OctaveError("primes: N must be finite (not +Inf or NaN)")
    prime_numbers = (
        np.empty(0)
        if limit < 2
        else np.append(2.0, 2 * np.flatnonzero(_sieve_odd_numbers(int(limit))) + 1)
    )
    return prime_numbers if get_class_name(n) == "char" else cast(prime_numbers, get_class_name(n))


@builtin
def list_primes(n: Value = 25.0) -> BuiltinResult:
    """p = list_primes (n)

    The first n primes, as a row; by default the first 25.

    Example: list_primes (5)
    """
    if not is_array(n) or count_elements(n) != 1 or is_complex(n):
        raise OctaveError("list_primes: N must be a real scalar")
    requested_count = int(max(0, min(parse_real_arg(n, "list_primes: N"), FLINTMAX["double"])))
    # The nth prime is below n (log n + log log n), and so below this.
    prime_numbers = primes(requested_count * (requested_count.bit_length() + 2.0))
    return prime_numbers[:requested_count].copy() if requested_count else np.empty((0, 0))


def _find_divisor(n: int) -> int:
    """Return a proper divisor of the composite `n`, by trial division or Pollard's rho method."""
    for prime in _SMALL_PRIMES:
        if n % prime == 0:
            return prime
    for offset in count(1):
        slow, fast, divisor = 2, 2, 1
        while divisor == 1:
            slow = (slow * slow + offset) % n
            fast = ((fast * fast + offset) ** 2 + offset) % n
            divisor = gcd(slow - fast, n)
        if divisor != n:
            break
    return divisor


def _list_prime_factors(n: int) -> list[int]:
    if n < 2 or _is_prime(n):
        return [n]
    divisor = _find_divisor(n)
    return _list_prime_factors(divisor) + _list_prime_factors(n // divisor)


@builtin
def factor(q: Value, *, nout: int) -> BuiltinResult:
    """p = factor (q), [p, n] = factor (q)

    The prime factors of q, with repeats; or each prime once, and how many times it divides q.

    Example: factor (360)
    """
    is_valid = is_array(q) and count_elements(q) == 1 and not is_complex(q)
    number = parse_numeric_array_arg(q, "factor").item() if is_valid else -1
    if not (number >= 0 and float(number).is_integer()):
        raise OctaveError("factor: Q must be a real non-negative integer")
    if number > FLINTMAX.get(get_class_name(q), inf):
        raise OctaveError("factor: Q too large to factor (> flintmax)")
    factors, dtype = (
        sorted(_list_prime_factors(int(number))),
        parse_numeric_array_arg(q, "factor").dtype,
    )
    if nout < 2:
        return np.array(factors, dtype)
    repeats = Counter(factors)
    return np.array(list(repeats), dtype), np.array(list(repeats.values()), float)
