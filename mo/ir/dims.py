"""Dimensions: numbers, or expressions over dimensions that are known only at inference time.

`==` on dimensions means "provably equal". `!=` proves nothing: use `provably_different`.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Hashable, Iterable
from typing import TypeAlias

_serials = itertools.count()
_MOST_FACTORS = 8


class _Symbol:
    __slots__ = ("derived", "high", "low", "meaning", "serial")

    def __init__(self, low: float, high: float) -> None:
        self.serial = next(_serials)
        self.low, self.high = low, high
        self.meaning: Sym | None = None
        # Expressions are interned on their newest symbol, so the table dies with the graph.
        self.derived: dict[Hashable, Sym] = {}


class Sym:
    """`coefficient * product(symbols) + offset`. Any other expression is interned as a symbol of its own."""

    __slots__ = ("coefficient", "offset", "symbols")

    def __init__(self, coefficient: int, symbols: tuple[_Symbol, ...], offset: int = 0) -> None:
        self.coefficient, self.symbols, self.offset = coefficient, symbols, offset

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Sym)
            and self.symbols == other.symbols
            and self.coefficient == other.coefficient
            and self.offset == other.offset
        )

    def __hash__(self) -> int:
        return hash((self.coefficient, self.symbols, self.offset))

    def __repr__(self) -> str:
        least, most = bounds(self)
        if least <= 0 and most == math.inf:
            return "?"
        return f"{max(least, 0)}..{'' if most == math.inf else most}"

    def __add__(self, other: Dim) -> Dim:
        if not isinstance(other, Sym):
            return Sym(self.coefficient, self.symbols, self.offset + other)
        offset = self.offset + other.offset
        if self.symbols == other.symbols:
            return _make(self.coefficient + other.coefficient, self.symbols, offset)
        terms = Sym(self.coefficient, self.symbols), Sym(other.coefficient, other.symbols)
        (a, b), (c, d) = map(bounds, terms)
        return derived(("+", frozenset(terms)), terms, a + c, b + d) + offset

    def __mul__(self, other: Dim) -> Dim:
        if not isinstance(other, Sym):
            return _make(self.coefficient * other, self.symbols, self.offset * other)
        left, right = _monomial(self), _monomial(other)
        symbols = tuple(sorted(left.symbols + right.symbols, key=lambda symbol: symbol.serial))
        if len(symbols) > _MOST_FACTORS:
            return unknown(0 if low(self) >= 0 and low(other) >= 0 else -math.inf)
        return Sym(left.coefficient * right.coefficient, symbols)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Dim:
        return self * -1

    def __sub__(self, other: Dim) -> Dim:
        return self + -other

    def __rsub__(self, other: int) -> Dim:
        return -self + other

    def __floordiv__(self, other: Dim) -> Dim:
        if isinstance(other, Sym):
            return _quotient(self, other)
        if other <= 0:
            return unknown(-math.inf)
        if self.coefficient % other == 0:
            return Sym(self.coefficient // other, self.symbols, self.offset // other)
        whole, rest = divmod(self.offset, other)
        reduced = Sym(self.coefficient, self.symbols, rest)
        least, most = (bound if math.isinf(bound) else bound // other for bound in bounds(reduced))
        return derived(("//", reduced, other), [reduced], least, most) + whole

    def __rfloordiv__(self, other: int) -> Dim:
        return derived(("//", other, self), [self], 0 if other >= 0 and low(self) >= 0 else -math.inf)

    def __mod__(self, other: Dim) -> Dim:
        if isinstance(other, Sym) or other <= 0:
            return unknown(0 if low(other) >= 0 else -math.inf)
        if self.coefficient % other == 0:
            return self.offset % other
        return derived(("%", self, other), [self], 0, other - 1)

    def __rmod__(self, other: int) -> Dim:
        return unknown(0 if low(self) >= 0 else -math.inf)


Dim: TypeAlias = int | Sym


def unknown(least: float = 0, most: float = math.inf) -> Sym:
    """A new dynamic dimension, equal to no other. An integer that may be negative has `least=-math.inf`."""
    return Sym(1, (_Symbol(least, most),))


def derived(key: Hashable, operands: Iterable[Dim], least: float = 0, most: float = math.inf) -> Sym:
    """The one symbol for the expression `key` over `operands`, at least one of which is symbolic."""
    newest = max((dim.symbols[-1] for dim in operands if isinstance(dim, Sym)), key=lambda symbol: symbol.serial)
    if key not in newest.derived:
        newest.derived[key] = unknown(least, most)
    return newest.derived[key]


def _make(coefficient: int, symbols: tuple[_Symbol, ...], offset: int = 0) -> Dim:
    if not coefficient or not symbols:
        return coefficient + offset
    if len(symbols) == 1 and symbols[0].meaning is not None:
        return symbols[0].meaning * coefficient + offset
    return Sym(coefficient, symbols, offset)


def _monomial(dim: Sym) -> Sym:
    """`dim` without an offset, so that it can be a factor."""
    if not dim.offset:
        return dim
    common = math.gcd(dim.coefficient, dim.offset)
    core = Sym(dim.coefficient // common, dim.symbols, dim.offset // common)
    (symbol,) = derived(("=", core), [core], *bounds(core)).symbols
    symbol.meaning = core
    return Sym(common, (symbol,))


def _quotient(dividend: Sym, divisor: Sym) -> Dim:
    top, bottom = _monomial(dividend), _monomial(divisor)
    rest = list(top.symbols)
    for symbol in bottom.symbols:
        if symbol not in rest:
            least = 0 if low(top) >= 0 and low(bottom) >= 0 else -math.inf
            return derived(("//", top, bottom), [top, bottom], least)
        rest.remove(symbol)
    return _make(top.coefficient, tuple(rest)) // bottom.coefficient


def bounds(dim: Dim) -> tuple[float, float]:
    """The least and the most that `dim` can be."""
    if not isinstance(dim, Sym):
        return dim, dim
    least: float = dim.coefficient
    most: float = dim.coefficient
    for symbol in dim.symbols:
        corners = [a * b if a and b else 0 for a in (least, most) for b in (symbol.low, symbol.high)]
        least, most = min(corners), max(corners)
    return least + dim.offset, most + dim.offset


def low(dim: Dim) -> float:
    return bounds(dim)[0]


def high(dim: Dim) -> float:
    return bounds(dim)[1]


def provably_equal(a: Dim, b: Dim) -> bool:
    return a == b


def provably_different(a: Dim, b: Dim) -> bool:
    if isinstance(a, Sym) and isinstance(b, Sym) and (a.coefficient, a.symbols) == (b.coefficient, b.symbols):
        return a.offset != b.offset
    return high(a) < low(b) or high(b) < low(a)


def maximum(a: Dim, b: Dim) -> Dim:
    if a == b or low(a) >= high(b):
        return a
    if low(b) >= high(a):
        return b
    return derived(("max", frozenset((a, b))), (a, b), max(low(a), low(b)), max(high(a), high(b)))


def minimum(a: Dim, b: Dim) -> Dim:
    if a == b or high(a) <= low(b):
        return a
    if high(b) <= low(a):
        return b
    return derived(("min", frozenset((a, b))), (a, b), min(low(a), low(b)), min(high(a), high(b)))


def ceil_div(a: Dim, b: int) -> Dim:
    return (a + (b - 1)) // b


def product(dims: Iterable[Dim]) -> Dim:
    total: Dim = 1
    for dim in dims:
        total = total * dim
    return total
