import numpy as np

import mo
from mo.errors import ConversionError
from unit_tests.utils.lite import LiteGraph, options
from unit_tests.utils.lite_state import StatefulTest, variable
from unit_tests.utils.oracle import STATIC, covers, floats

BATCH, STEPS, FEATURES, UNITS = 2, 5, 3, 4
RELU, TANH = 1, 4


def small(*shape):
    return floats(*shape, low=-1, high=1)


def weights(g, kind="float", cifg=False, peepholes=False, width=None, norm=False, diagonal=False, bias=0):
    """The 17 weights of one direction, and the 4 of layer normalisation."""

    def const(*shape, dtype=np.int8, scale=1 / 127, offset=0):
        values = small(*shape) + offset
        if kind == "float" or (kind != "int8" and dtype != np.int8):
            return g.const(values.astype(np.float32))
        integers = np.round(values / scale).astype(dtype)
        return g.const(integers.view(np.uint8) if kind == "uint8" else integers, scale=scale)

    def each(*shape, count=4, **keywords):
        return [None if cifg and not n else const(*shape, **keywords) for n in range(count)]

    wide = {"dtype": np.int16, "scale": 2**-14}
    return [
        *each(UNITS, FEATURES),
        *(each(UNITS) if diagonal else each(UNITS, width or UNITS)),
        *(each(UNITS, count=3, **wide if kind == "int8" else {}) if peepholes else [None] * 3),
        *each(UNITS, dtype=np.int32, scale=2**-24 if norm else 0.02 / 127, offset=bias),
        *([const(width, UNITS), const(width, dtype=np.int32, scale=1 / 127**2)] if width else [None] * 2),
    ], (each(UNITS, **wide) if norm else [None] * 4)


def layer(op="UNIDIRECTIONAL_SEQUENCE_LSTM", fields=(), steps=STEPS, prepare=None, **form):
    def build(g):
        kind = "LSTMOptions" if op == "LSTM" else "UnidirectionalSequenceLSTMOptions"
        given = options(kind, **{"fusedActivationFunction": TANH, **dict(fields)})
        major = getattr(given, "timeMajor", False)
        shape = (BATCH,) if op == "LSTM" else (steps, BATCH) if major else (BATCH, steps)
        x, (first, norms), width = small(*shape, FEATURES) * 2, weights(g, **form), form.get("width") or UNITS
        if form.get("kind") != "int8":
            states = variable(g, BATCH, width), variable(g, BATCH, UNITS)
            for state in states if prepare else ():
                prepare(g, state)
            return g.op(op, [g.input(x, dynamic_axes=(0, 1)[: len(shape)]), *first, *states, *norms], given)
        hidden = {"scale": 1 / 64 if form.get("width") else 1 / 127, "zero_point": 0 if form.get("width") else -4}
        x = g.input((x / 0.02).astype(np.int8), scale=0.02, zero_point=3)
        states = variable(g, BATCH, width, dtype=np.int8, **hidden), variable(g, BATCH, UNITS, dtype="i2", scale=2**-11)
        y = g.op(op, [x, *first, *states, *norms], given, g.tensor(np.int8, **hidden))
        sums = [g.tensor(np.int16, [0], scale=2**-12) for _ in range(4)]
        g.subgraph.operators[-1].intermediates = [*sums, g.tensor(np.int8, [0], scale=1 / 127, zero_point=-4)]
        return y

    return build


def op_types(model):
    return [type(op).__name__ for graph in model._legalized.nested() for op in graph]


class LSTMTest(StatefulTest):
    @covers("TFL.UNIDIRECTIONAL_SEQUENCE_LSTM")
    def test_plain_layers_become_one_op(self):
        for form in {}, {"cifg": True, "fields": {"timeMajor": True}}:
            types = op_types(self.check_runs(layer(**form)))
            self.assertEqual((types.count("LSTMSequence"), types.count("Loop")), (1, 0))

    def test_a_wide_clip_binds_as_the_state_grows(self):
        def build(g):
            y = layer(fields={"cellClip": 10.0}, bias=8)(g)
            return [y, g.op("ABS", [g.subgraph.operators[0].inputs[19]])]

        self.check_runs(build, runs=4)

    def test_a_single_step_needs_no_loop(self):
        model = self.check_runs(layer(fields={"cellClip": 10.0}, steps=1, bias=8), runs=13)
        self.assertEqual([name for name in op_types(model) if name in ("Loop", "LSTMSequence")], ["LSTMSequence"])
        with self.assertRaises(ConversionError):
            model.reshape([BATCH, 2, FEATURES])

    def test_other_ops_write_the_state(self):
        def once(g, state):
            g.op("DEQUANTIZE", [g.const(small(BATCH, UNITS).astype(np.float16))], outputs=state, version=3)

        def always(g, state):
            g.op("NEG", [g.input(small(BATCH, UNITS))], outputs=state)

        for prepare in once, always:
            with self.subTest(prepare.__name__):
                self.check_runs(layer(prepare=prepare))

    def test_variants(self):
        for form in [
            {"peepholes": True, "fields": {"cellClip": 0.3}},
            {"peepholes": True, "cifg": True, "norm": True, "fields": {"timeMajor": True}},
            {"width": 3, "fields": {"projClip": 0.4}},
            {"fields": {"fusedActivationFunction": RELU}},
            {"fields": {"cellClip": 0.5}},
            {"diagonal": True, "fields": {"diagonalRecurrentTensors": True}},
        ]:
            with self.subTest(form):
                self.check_runs(layer(**form), modes=[STATIC])

    def test_hybrid(self):
        for form in {"kind": "hybrid"}, {"kind": "uint8", "peepholes": True, "width": 3}:
            with self.subTest(form):
                self.check_runs(layer(**form), steps=0.02, modes=[STATIC])

    def test_int8(self):
        for form in {}, {"cifg": True, "fields": {"cellClip": 0.5}}, {"peepholes": True, "width": 3}, {"norm": True}:
            with self.subTest(form):
                self.check_runs(layer(kind="int8", **form), steps=2, modes=[STATIC])

    def test_another_batch_size_is_refused(self):
        g = LiteGraph()
        with self.assertRaisesRegex(ConversionError, "state is for a batch of 2, but its input has a batch of 3"):
            mo.convert_model(g.finish(layer()(g)), input_shape=[3, STEPS, FEATURES])

    @covers("TFL.LSTM")
    def test_cell(self):
        self.assertIn("LSTMSequence", op_types(self.check_runs(layer("LSTM", {"cellClip": 10.0}))))
        self.check_runs(layer("LSTM", peepholes=True, width=3, norm=True), modes=[STATIC])
        self.check_runs(layer("LSTM", kind="int8"), steps=2, modes=[STATIC])

    def test_basic_kernel(self):
        def build(g):
            x, kernel = g.input(small(BATCH, FEATURES)), g.const(small(4 * UNITS, FEATURES + UNITS))
            operands = x, variable(g, BATCH, UNITS), kernel, g.const(small(4 * UNITS)), variable(g, BATCH, UNITS)
            given = options("LSTMOptions", kernelType=1, fusedActivationFunction=TANH)
            return g.op("LSTM", operands, given, [g.tensor() for _ in range(4)])[:2]

        self.check_runs(build)

    @covers("TFL.BIDIRECTIONAL_SEQUENCE_LSTM")
    def test_bidirectional(self):
        for major, merge, aux, form in [
            (True, True, None, {}),
            (False, False, "weighted", {"peepholes": True}),
            (True, False, "backward", {"cifg": True}),
        ]:

            def build(g, major=major, merge=merge, aux=aux, form=form):
                shape = (STEPS, BATCH, FEATURES) if major else (BATCH, STEPS, FEATURES)
                operands = [g.input(small(*shape)), *weights(g, **form)[0], *weights(g, **form)[0]]
                operands += [*(variable(g, BATCH, UNITS) for _ in range(4)), aux and g.input(small(*shape))]
                operands += [g.const(small(UNITS, FEATURES)) if aux == "weighted" else None for _ in range(8)]
                fields = {"timeMajor": major, "mergeOutputs": merge, "fusedActivationFunction": TANH}
                given = options("BidirectionalSequenceLSTMOptions", **fields)
                return g.op("BIDIRECTIONAL_SEQUENCE_LSTM", operands, given, [g.tensor() for _ in range(2 - merge)])

            with self.subTest(aux):
                self.check_runs(build)
