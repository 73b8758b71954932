import functools

import numpy as np
import tensorflow as tf

from mo.ops.const import Const
from mo.ops.matmul import MatMul
from mo.ops.parameter import Parameter, Result
from unit_tests.utils.oracle import OracleTest, covers, floats

SIZES = {"a": 2, "b": 3, "c": 4, "d": 5, "e": 6, "f": 7}


def einsum(equation, *operands):
    return tf.raw_ops.Einsum(inputs=operands, equation=equation)


class EinsumTest(OracleTest):
    def check_equations(self, *equations, weights=False):
        terms = [equation.split("->")[0].split(",") for equation in equations]
        arrays = {term: floats(*map(SIZES.get, term)) for group in terms for term in group}

        def function(*inputs):
            fed = dict(zip(arrays, inputs, strict=True))
            return [
                einsum(equation, fed[first], *((arrays if weights else fed)[term] for term in rest))
                for equation, (first, *rest) in zip(equations, terms, strict=True)
            ]

        self.check(function, *arrays.values())

    @covers("Einsum")
    def test_two_operands(self):
        for weights in False, True:
            self.check_equations(
                "abc,cde->abde", "abcd,cde->abe", "aecd,abcd->acbe", "acbe,aecd->abcd", "ab,b->a", "b,b->", "a,b->ba",
                "ab,ab->a", "ab,ab->", "abcd,aefd->feabc", "abc,bd->d", "aab,bc->ca", ",ab->ba", "b,bcd->dc",
                weights=weights,
            )  # fmt: skip

    def test_one_operand(self):
        self.check_equations("abc->cab", "abc->b", "aa->", "aba->ba", "aaa->a", "a->aa", "ab->abab", "->")

    def test_ellipses_broadcast(self):
        def function(x, y):
            return [einsum(e, x, y) for e in ("...ab,...bc->...ac", "...ab,...bc->a...bc")]

        self.check(function, floats(5, 1, 2, 3), floats(6, 3, 4))
        self.check(lambda x, y: einsum("a...b,bc->c...a", x, y), floats(5, 1, 2, 3), floats(3, 4))

    def test_dense_layers_become_one_matmul_with_a_matrix_of_weights(self):
        weights = floats(4, 5, 6)
        for equation, x in ("abc,cde->abde", floats(2, 3, 4)), ("abcd,cde->abe", floats(2, 3, 4, 5)):
            model = self.check(functools.partial(lambda e, x: einsum(e, x, weights), equation), x)
            ops = [op for op in model._legalized if not isinstance(op, Const | Parameter | Result)]
            self.assertEqual(sorted(op.type_name for op in ops), ["MatMul", "Reshape"])
            self.assertEqual([op.b.rank for op in ops if isinstance(op, MatMul)], [2])

    def test_empty_batch(self):
        self.check(lambda x: einsum("abcd,cde->abe", x, floats(2, 3, 4)), np.zeros((0, 5, 2, 3), np.float32))
