"""A quotient of products over arithmetic progressions, from the exponent of each prime.

A small prime's exponent is counted as in Legendre's formula. A large prime P divides a factor
just when some s*P lies in the progression, so within a residue class its exponent is a step
function of P. Only the primes that do not cancel are ever multiplied.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, compress, pairwise
from math import gcd, isqrt, lcm, prod

from flint import fmpz

# The `length` factors p/q, p/q + 1, ..., raised to `exponent`.
Run = tuple[int, int, int, int]
_CHUNK = 24
# The sieve may be this many times as long as the runs.
_MOST_SPREAD = 64
_LONGEST_SIEVE = 1 << 28


def suits(runs: Sequence[Run]) -> bool:
    modulus = lcm(*(q for _, q, _, _ in runs))
    reach = max(p * modulus // q + modulus * length for p, q, length, _ in runs)
    room = min(_MOST_SPREAD * sum(length for _, _, length, _ in runs), _LONGEST_SIEVE)
    return reach <= room and all(p > 0 for p, _, _, _ in runs)


def sieved(runs: Sequence[Run]) -> tuple[fmpz, fmpz]:
    """The numerator and the denominator, coprime."""
    modulus = lcm(2, *(q for _, q, _, _ in runs))
    reach = max(p + q * length for p, q, length, _ in runs)
    small = max(2 * isqrt(reach), modulus) + 1
    is_prime = _odd_primes(max(reach, small))
    groups: dict[int, list[int]] = defaultdict(list)
    for prime in (2, *compress(range(3, small, 2), is_prime[3:small:2])):
        groups[sum(_exponent(prime, run) for run in runs)].append(prime)
    for stretch, exponent in _stretches(runs, modulus, small):
        groups[exponent] += compress(stretch, is_prime[stretch.start : stretch.stop : modulus])
    top, bottom = (
        _product(
            [_product(_chunks(primes)) ** abs(e) for e, primes in groups.items() if e * side > 0]
        )
        for side in (1, -1)
    )
    return top, bottom


def _exponent(prime: int, run: Run) -> int:
    p, q, length, exponent = run
    count, power = 0, prime
    while q % power == 0:
        count, power = count - length, power * prime
    while q % prime and (first := -p * pow(q, -1, power) % power) < length:
        count, power = count + len(range(first, length, power)), power * prime
    return count * exponent


def _stretches(runs: Sequence[Run], modulus: int, small: int) -> Iterator[tuple[range, int]]:
    """Ranges of numbers from `small` on, in which every prime has the same nonzero exponent."""
    changes: dict[int, Counter[int]] = defaultdict(Counter)
    for p, q, length, exponent in runs:
        last = p + q * (length - 1)
        for s in range(1, last // small + 1):
            for residue in range(p * pow(s, -1, q) % q, modulus, q) if gcd(s, q) == 1 else ():
                changes[residue][max(small, -(-p // s))] += exponent
                changes[residue][last // s + 1] -= exponent
    for residue, steps in changes.items():
        places = sorted(steps) if gcd(residue, modulus) == 1 else []
        exponents = accumulate(steps[place] for place in places)
        for (start, stop), exponent in zip(pairwise(places), exponents, strict=False):
            if exponent:
                yield range(start + (residue - start) % modulus, stop, modulus), exponent


def _odd_primes(limit: int) -> bytearray:
    """The sieve of Eratosthenes, which is right at the odd numbers from 3 on."""
    is_prime = bytearray(b"\1") * limit
    for p in range(3, isqrt(limit) + 1, 2):
        if is_prime[p]:
            is_prime[p * p :: 2 * p] = bytes(len(range(p * p, limit, 2 * p)))
    return is_prime


def _chunks(primes: list[int]) -> list[fmpz]:
    return [fmpz(prod(primes[i : i + _CHUNK])) for i in range(0, len(primes), _CHUNK)]


def _product(parts: list[fmpz]) -> fmpz:
    while len(parts) > 1:
        parts = [*map(fmpz.__mul__, parts[::2], parts[1::2]), *parts[len(parts) & ~1 :]]
    return parts[0] if parts else fmpz(1)
