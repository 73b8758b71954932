import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats

raw = tf.raw_ops
GATES = {"lstm": 4, "gru": 3, "rnn_relu": 1, "rnn_tanh": 1}
STEPS, FEATURES, UNITS = 4, 3, 2


def step(mode, given, recurrent, hidden, cell):
    """The equations of cuDNN's manual. TensorFlow runs these ops only on a GPU."""
    if mode == "lstm":
        admit, forget, candidate, emit = tf.split(given + recurrent, 4, 1)
        cell = tf.sigmoid(forget) * cell + tf.sigmoid(admit) * tf.tanh(candidate)
        return tf.sigmoid(emit) * tf.tanh(cell), cell
    if mode == "gru":
        reset, update, _ = tf.split(tf.sigmoid(given + recurrent), 3, 1)
        return (1 - update) * tf.tanh(given[:, -UNITS:] + reset * recurrent[:, -UNITS:]) + update * hidden, cell
    return (tf.nn.relu if mode == "rnn_relu" else tf.tanh)(given + recurrent), cell


class Network:
    def __init__(self, mode, layers, ways):
        self.mode, self.layers, self.ways = mode, layers, ways
        rows, count = GATES[mode] * UNITS, layers * ways
        widths = [FEATURES if n < ways else ways * UNITS for n in range(count)]
        self.kernels = [
            (floats(rows, w, seed=n) / 2, floats(rows, UNITS, seed=n + 9) / 2) for n, w in enumerate(widths)
        ]
        self.biases = floats(count, 2, rows)
        self.params = np.concatenate([*(w.ravel() for pair in self.kernels for w in pair), self.biases.ravel()])

    def fused(self, op, x, hidden, cell, **more):
        direction = "bidirectional" if self.ways == 2 else "unidirectional"
        outputs = op(
            input=x, input_h=hidden, input_c=cell, params=self.params, rnn_mode=self.mode, direction=direction, **more
        )
        return list(outputs[: 3 if self.mode == "lstm" else 2])

    def plain(self, x, hiddens, cells, lengths=None):
        finals = []
        for _ in range(self.layers):
            outputs = []
            for way in range(self.ways):
                n, rows = len(finals), [None] * STEPS
                hidden, cell = hiddens[n], cells[n]
                for time in range(STEPS)[:: -1 if way else 1]:
                    given = x[time] @ self.kernels[n][0].T + self.biases[n, 0]
                    fresh = step(self.mode, given, hidden @ self.kernels[n][1].T + self.biases[n, 1], hidden, cell)
                    within = True if lengths is None else time < lengths[:, None]
                    hidden, cell = tf.where(within, fresh[0], hidden), tf.where(within, fresh[1], cell)
                    rows[time] = tf.where(within, hidden, 0.0)
                outputs.append(tf.stack(rows))
                finals.append((hidden, cell))
            x = tf.concat(outputs, 2)
        return [x, *map(tf.stack, zip(*finals, strict=True))][: 3 if self.mode == "lstm" else 2]


def batch_major(tensors):
    return [tf.transpose(x, [1, 0, 2]) for x in tensors]


class CudnnTest(OracleTest):
    def check_networks(self, fused, plain, layers, ways, *lengths):
        networks = [Network(mode, layers, ways) for mode in GATES]
        state = [layers * ways, None, UNITS]
        self.check(
            lambda *inputs: [fused(network, *inputs) for network in networks],
            floats(STEPS, 3, FEATURES),
            *(floats(layers * ways, 3, UNITS, seed=seed) for seed in (1, 2)),
            *lengths,
            dynamic=[[None, None, FEATURES], state, state, *([None] for _ in lengths)],
            twin=lambda *inputs: [plain(network, *inputs) for network in networks],
        )

    @covers("CudnnRNN", "CudnnRNNV2")
    def test_whole_sequences(self):
        self.check_networks(lambda net, *xs: net.fused(raw.CudnnRNN, *xs), Network.plain, 2, 2)
        self.check_networks(lambda net, *xs: net.fused(raw.CudnnRNNV2, *xs), Network.plain, 1, 1)

    @covers("CudnnRNNV3")
    def test_lengths_with_the_batch_first(self):
        def fused(net, *xs):
            return batch_major(
                net.fused(raw.CudnnRNNV3, *batch_major(xs[:3]), sequence_lengths=xs[3], time_major=False)
            )

        self.check_networks(fused, Network.plain, 2, 2, [4, 1, 3])

    def test_refusals(self):
        net, inputs = Network("gru", 2, 1), [floats(STEPS, 1, FEATURES), floats(2, 1, UNITS), floats(2, 1, UNITS)]
        self.assertIn("dropout", self.refusal(lambda *xs: net.fused(raw.CudnnRNN, *xs, dropout=0.5), *inputs))
        net.params = net.params[1:]
        self.assertIn("parameters", self.refusal(lambda *xs: net.fused(raw.CudnnRNN, *xs), *inputs))
