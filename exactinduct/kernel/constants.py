"""Bounds of 30 places on constants."""

from functools import lru_cache

from flint import fmpq, fmpz

from exactinduct.kernel.syntax import ROOT_PI
from exactinduct.kernel.terms import ONE, Apply, E, Term, constant_of

_SCALE = fmpz(10) ** 30
_LONGEST_ROOT, _SERIES_TERMS = 98, 40
# Each lies between these digits and the next number away from 0.
_DIGITS: dict[Term, int] = {
    ROOT_PI: 1772453850905516027298167483341,
    E: 2718281828459045235360287471352,
    Apply("digamma", ONE): -577215664901532860606512090082,
}


@lru_cache(maxsize=1000)
def enclosure(atom: Term) -> tuple[fmpq, fmpq] | None:
    """Two numbers of the atom's sign that it lies between, the nearer to 0 first."""
    if atom in _DIGITS:
        near = _DIGITS[atom]
        return fmpq(near, _SCALE), fmpq(near + (1 if near > 0 else -1), _SCALE)
    if atom.free or atom.head not in ("^", "log"):
        return None
    base, root = atom.arguments[0], constant_of(atom.arguments[-1])
    whole = constant_of(base)
    ends = (fmpq(whole), fmpq(whole)) if isinstance(whole, int) else enclosure(base)
    if ends is None or ends[0] < 1:
        return None
    if atom.head == "log" and ends[1] < _SCALE**2:
        low, high = (_log(end) * _SCALE for end in ends)
        return fmpq(low.floor(), _SCALE), fmpq(high.floor() + 2, _SCALE)
    if atom.head == "log" or not (root and root.numerator == 1 < root.denominator <= _LONGEST_ROOT):
        return None
    first, last = ((end * _SCALE**root.denominator).floor().root(root.denominator) for end in ends)
    return fmpq(first, _SCALE), fmpq(last + 1, _SCALE)


def _log(x: fmpq) -> fmpq:
    """Short of log(x), for x >= 1, by under 9**-40 for each halving (DLMF 4.6.4)."""
    if (halvings := x.floor().bit_length() - 1) and x != 2:
        return _log(fmpq(2)) * halvings + _log(x / fmpz(2) ** halvings)
    z = (x - 1) / (x + 1)
    return 2 * sum((z ** (2 * j + 1) / (2 * j + 1) for j in range(_SERIES_TERMS)), fmpq(0))
