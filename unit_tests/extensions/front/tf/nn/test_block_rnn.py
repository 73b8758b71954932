import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats

raw = tf.raw_ops
PEEPHOLES = {name: floats(4, seed=seed) for seed, name in enumerate(["wci", "wcf", "wco"])}
WEIGHTS = {"w": floats(7, 16) / 2, "b": floats(16), **PEEPHOLES}
VARIANTS = [{"cell_clip": -1.0}, {"cell_clip": 0.5, "use_peephole": True}]
STATES = floats(2, 4), floats(2, 4, seed=1)


class BlockCellsTest(OracleTest):
    @covers("LSTMBlockCell")
    def test_lstm_cell(self):
        def cells(x, cell, hidden):
            variants = [*VARIANTS, {"forget_bias": 0.0}]
            return [list(raw.LSTMBlockCell(x=x, cs_prev=cell, h_prev=hidden, **WEIGHTS, **v)) for v in variants]

        self.check(cells, floats(2, 3), *STATES)

    @covers("GRUBlockCell")
    def test_gru_cell(self):
        weights = {"w_ru": floats(7, 8), "w_c": floats(7, 4), "b_ru": floats(8), "b_c": floats(4)}
        self.check(lambda x, hidden: list(raw.GRUBlockCell(x=x, h_prev=hidden, **weights)), floats(2, 3), STATES[0])

    @covers("BlockLSTM", "BlockLSTMV2")
    def test_block_lstm(self):
        def layers(count, x, cell, hidden):
            results = []
            for layer in raw.BlockLSTM, raw.BlockLSTMV2:
                for variant in VARIANTS:
                    y = layer(seq_len_max=count, x=x, cs_prev=cell, h_prev=hidden, **WEIGHTS, **variant)
                    results += [y.cs, y.h, *(gate[:count] for gate in (y.i, y.f, y.o, y.ci, y.co))]
            return results

        also = [(np.int64(2), floats(2, 1, 3), floats(1, 4), floats(1, 4))]
        self.check(layers, np.int64(3), floats(5, 2, 3), *STATES, also=also)
