"""Formulas for complex numbers, in terms of their real and imaginary parts."""

from __future__ import annotations

from collections.abc import Callable

from mo.front.tf.translate.complex import Complex
from mo.ir.value import Value
from mo.ops import elementwise as ew
from mo.ops import trigonometry as trig
from mo.ops.activation import Clamp
from mo.ops.builder import Builder

from ..math.unary import angle_of, has_minus_sign


def negative(b: Builder, z: Complex) -> Complex:
    return z.map(lambda part: b(ew.Negative(part)))


def conjugate(b: Builder, z: Complex) -> Complex:
    return Complex(z.real, b(ew.Negative(z.imag)))


def bilinear(b: Builder, times: Callable[[Value, Value], Value], z: Complex, w: Complex) -> Complex:
    """Extends any bilinear op on real tensors to complex ones."""
    real = b.sub(times(z.real, w.real), times(z.imag, w.imag))
    return Complex(real, b.add(times(z.real, w.imag), times(z.imag, w.real)))


def product(b: Builder, z: Complex, w: Complex) -> Complex:
    return bilinear(b, b.mul, z, w)


def square(b: Builder, z: Complex) -> Complex:
    return product(b, z, z)


def squared_magnitude(b: Builder, z: Complex) -> Value:
    return b.add(b.mul(z.real, z.real), b.mul(z.imag, z.imag))


def _scaled(b: Builder, z: Complex) -> tuple[Complex, Value]:
    """A number whose square neither overflows nor underflows, and the factor that scales it back to `z`."""
    scale = b(Clamp(b.add(b(ew.Abs(z.real)), b(ew.Abs(z.imag))), 1e-30, 1e30))
    return z.map(lambda part: b.div(part, scale)), scale


def magnitude(b: Builder, z: Complex) -> Value:
    near_one, scale = _scaled(b, z)
    return b.mul(b(ew.Sqrt(squared_magnitude(b, near_one))), scale)


def angle(b: Builder, z: Complex) -> Value:
    return angle_of(b, z.imag, z.real)


def is_zero(b: Builder, z: Complex) -> Value:
    return b.logical_and(b.equal(z.real, 0), b.equal(z.imag, 0))


def zero_where(b: Builder, condition: Value, z: Complex) -> Complex:
    return z.map(lambda part: b.select(condition, 0, part))


def reciprocal(b: Builder, z: Complex) -> Complex:
    near_one, scale = _scaled(b, z)
    divisor = b.mul(squared_magnitude(b, near_one), scale)
    return conjugate(b, near_one).map(lambda part: b.div(part, divisor))


def quotient(b: Builder, z: Complex, w: Complex) -> Complex:
    return product(b, z, reciprocal(b, w))


def sign(b: Builder, z: Complex) -> Complex:
    size = magnitude(b, z)
    return zero_where(b, is_zero(b, z), z.map(lambda part: b.div(part, size)))


def sqrt(b: Builder, z: Complex) -> Complex:
    """The root's larger part comes from a sum, in which nothing cancels, and the smaller from the larger."""
    larger = b(ew.Sqrt(b.mul(b.add(magnitude(b, z), b(ew.Abs(z.real))), 0.5)))
    smaller = b.select(b.equal(larger, 0), 0, b.div(b(ew.Abs(z.imag)), b.mul(larger, 2)))
    left = b.less(z.real, 0)
    height = b.select(left, larger, smaller)
    return Complex(b.select(left, smaller, larger), b.select(has_minus_sign(b, z.imag), b(ew.Negative(height)), height))


def exp(b: Builder, z: Complex) -> Complex:
    size = b(ew.Exp(z.real))
    return Complex(b.mul(size, b(trig.Cos(z.imag))), b.mul(size, b(trig.Sin(z.imag))))


def log(b: Builder, z: Complex) -> Complex:
    return Complex(b(ew.Log(magnitude(b, z))), angle(b, z))


def power(b: Builder, z: Complex, w: Complex) -> Complex:
    general, of_zero = exp(b, product(b, w, log(b, z))), b.cast(is_zero(b, w), w.real.dtype)
    vanishes = is_zero(b, z)
    return Complex(b.select(vanishes, of_zero, general.real), b.select(vanishes, 0, general.imag))


def sin(b: Builder, z: Complex) -> Complex:
    x, y = z.parts()
    return Complex(b.mul(b(trig.Sin(x)), b(trig.Cosh(y))), b.mul(b(trig.Cos(x)), b(trig.Sinh(y))))


def cos(b: Builder, z: Complex) -> Complex:
    x, y = z.parts()
    return conjugate(b, Complex(b.mul(b(trig.Cos(x)), b(trig.Cosh(y))), b.mul(b(trig.Sin(x)), b(trig.Sinh(y)))))
