import numpy as np

from unit_tests.utils.lite import options
from unit_tests.utils.lite_state import StatefulTest, variable
from unit_tests.utils.oracle import covers, floats, ints


def small(*shape):
    return floats(*shape, low=-1, high=1)


def int8(*shape):
    return ints(*shape, low=-127, high=128, dtype=np.int8)


def cell(g, hybrid=False):
    kernels = [g.const(int8(4, n), scale=1 / 127) if hybrid else g.const(small(4, n)) for n in (3, 4)]
    return [*kernels, g.const(small(4)), variable(g, 2, 4)]


class RNNTest(StatefulTest):
    @covers("TFL.RNN")
    def test_cell(self):
        given = options("RNNOptions", fusedActivationFunction=4)
        self.check_runs(lambda g: g.op("RNN", [g.input(small(2, 3)), *cell(g)], given))
        self.check_runs(lambda g: g.op("RNN", [g.input(small(2, 3)), *cell(g, hybrid=True)], given), steps=0.02)

    @covers("TFL.UNIDIRECTIONAL_SEQUENCE_RNN")
    def test_sequence(self):
        for shape, activation in ((5, 2, 3), 1), ((2, 5, 3), 4):

            def build(g, shape=shape, activation=activation):
                given = options("SequenceRNNOptions", timeMajor=shape[0] == 5, fusedActivationFunction=activation)
                return g.op("UNIDIRECTIONAL_SEQUENCE_RNN", [g.input(small(*shape)), *cell(g)], given)

            self.check_runs(build)

    @covers("TFL.BIDIRECTIONAL_SEQUENCE_RNN")
    def test_bidirectional(self):
        for major, merge, aux in (True, False, None), (False, True, "weighted"), (False, False, "backward"):

            def build(g, major=major, merge=merge, aux=aux):
                shape = (5, 2, 3) if major else (2, 5, 3)
                operands = [g.input(small(*shape)), *cell(g), *cell(g), aux and g.input(small(*shape))]
                operands += [g.const(small(4, 3)) if aux == "weighted" else None for _ in range(2)]
                fields = {"timeMajor": major, "mergeOutputs": merge, "fusedActivationFunction": 4}
                given = options("BidirectionalSequenceRNNOptions", **fields)
                return g.op("BIDIRECTIONAL_SEQUENCE_RNN", operands, given, [g.tensor() for _ in range(2 - merge)])

            with self.subTest(aux):
                self.check_runs(build)

    @covers("TFL.SVDF")
    def test_svdf(self):
        for rank, memory in (1, 1), (2, 4):

            def build(g, rank=rank, memory=memory):
                operands = [g.input(small(2, 3)), g.const(small(6, 3)), g.const(small(6, memory))]
                operands += [g.const(small(3)) if rank == 2 else None, variable(g, 2, 6 * memory)]
                return g.op("SVDF", operands, options("SVDFOptions", rank=rank, fusedActivationFunction=rank - 1))

            self.check_runs(build, runs=6)

    def test_int8_svdf(self):
        def build(g):
            operands = [g.input(int8(2, 3), scale=0.01, zero_point=4), g.const(int8(6, 3), scale=0.01)]
            operands += [g.const(int8(6, 4).astype(np.int16), scale=0.01), g.const(ints(3) * 999, scale=1e-5)]
            operands += [variable(g, 2, 24, dtype=np.int16, scale=0.001)]
            given = options("SVDFOptions", rank=2, fusedActivationFunction=1)
            return g.op("SVDF", operands, given, g.tensor(np.int8, scale=0.05, zero_point=-9))

        self.check_runs(build, steps=1, runs=6)
