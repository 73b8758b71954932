import numpy as np

import mo
from mo.front.tflite.subgraphs import LiteFile
from unit_tests.utils.lite import LiteGraph, LiteTest, options, run_litert
from unit_tests.utils.oracle import DYNAMIC, STATIC, compile_model, covers, floats, ints, run_compiled

X = floats(2, 4, 6, 4)
INT8 = {"scale": 0.5, "zero_point": -7}


def i32(*numbers):
    return np.array(numbers, np.int32)


class ArrayTest(LiteTest):
    def moves(self, *cases, x=X, dtypes=(np.float32, np.int32, np.int8)):
        """A case is an op, its inputs with ... for the data, and maybe its options and its number of outputs."""

        def build(g):
            results = []
            for dtype in dtypes:
                quantization = INT8 if dtype == np.int8 else {}
                data = g.input((x * 30).astype(dtype), **quantization)
                for name, operands, given, count in ((*case, *(None, 1)[len(case) - 2 :]) for case in cases):
                    inputs = [data if y is ... else g.const(np.asarray(y, np.int32)) for y in operands]
                    results += g.op(name, inputs, given, [g.tensor(dtype, **quantization) for _ in range(count)])
            return results

        self.check(build)

    def gives(self, name, inputs, constants=(), given=None, dtypes=(np.float32,)):
        def build(g):
            operands = [*map(g.input, inputs), *map(g.const, constants)]
            return g.op(name, operands, given, [g.tensor(dtype) for dtype in dtypes])

        with self.subTest(name):
            self.check(build)


class ShapesTest(ArrayTest):
    @covers("TFL.RESHAPE", "TFL.EXPAND_DIMS", "TFL.TRANSPOSE", "TFL.SQUEEZE", "TFL.BROADCAST_TO")
    def test_views(self):
        legacy = options("ReshapeOptions", newShape=[-1, 3])
        self.moves(
            ("RESHAPE", (..., [-1, 4, 2])),
            ("RESHAPE", (...,), legacy),
            ("RESHAPE", (..., [[1, 2]]), legacy),
            ("EXPAND_DIMS", (..., -2)),
            ("EXPAND_DIMS", (..., [1])),
            ("TRANSPOSE", (..., [0, 3, 1, 2])),
            ("SQUEEZE", (...,), options("SqueezeOptions", squeezeDims=[-2])),
            x=floats(2, 3, 1, 4),
        )
        self.gives("RESHAPE", [floats(1, 1)], given=options("ReshapeOptions", newShape=[0]))
        self.check(lambda g: g.op("BROADCAST_TO", [g.input(floats(2, 1)), g.const(i32(3, 2, 4))], version=2))

    def test_reshape_of_a_squeeze_whose_rank_is_open(self):
        self.check(
            lambda g: g.op("RESHAPE", [g.op("SQUEEZE", [g.input(X)], options("SqueezeOptions")), g.const(i32(-1))])
        )

    def test_reshape_survives_another_batch(self):
        g = LiteGraph(dynamic=True)
        content = g.finish(g.op("RESHAPE", [g.input(X), g.const(i32(-1, 96))]))
        self.compare(content, [{"t0": X}, {"t0": floats(5, 4, 6, 4)}])

    @covers("TFL.SHAPE", "TFL.RANK", "TFL.BROADCAST_ARGS", "TFL.FILL", "TFL.ZEROS_LIKE", "TFL.RANGE")
    def test_shapes_and_creation(self):
        self.gives("SHAPE", [X], given=options("ShapeOptions", outType=4), dtypes=[np.int64])
        self.gives("RANK", [X], dtypes=[np.int32])
        self.gives("BROADCAST_ARGS", [i32(3, 1, 2), i32(4, 1)], dtypes=[np.int32])
        self.gives("ZEROS_LIKE", [X])
        self.gives("RANGE", [np.int32(9), np.int32(1)], [np.int32(-3)], dtypes=[np.int32])
        self.gives("RANGE", [np.float32(0.5), np.float32(2)], [np.float32(0.4)])
        self.check(lambda g: g.op("FILL", [g.input(i32(2, 3), ()), g.input(np.float32(1.5))]))

    @covers("TFL.BITCAST")
    def test_bitcast(self):
        self.gives("BITCAST", [ints(2, 3, low=-999, high=999)], dtypes=[np.uint8])

    @covers("TFL.ONE_HOT")
    def test_one_hot(self):
        for axis in -1, 0:
            constants = np.int32(4), np.float32(2), np.float32(-1)
            self.gives("ONE_HOT", [i32([0, 3], [-1, 7])], constants, options("OneHotOptions", axis=axis))


class MovementTest(ArrayTest):
    @covers("TFL.SLICE", "TFL.STRIDED_SLICE")
    def test_slices(self):
        def strided(begin, end, strides, **masks):
            return "STRIDED_SLICE", (..., begin, end, strides), options("StridedSliceOptions", **masks)

        self.moves(
            ("SLICE", (..., [0, 1, 2, 0], [-1, 2, -1, 3])),
            strided([0, -1, 1], [0, 0, 99], [1, -2, 2], beginMask=1, endMask=3),
            strided([0, 0, -2], [0, 0, -1], [1, 1, 1], ellipsisMask=1, newAxisMask=2, shrinkAxisMask=4),
            strided([1, -3, 4, 2], [1, 3, -3, 2], [1, 1, -1, 1], beginMask=8, offset=True),
        )

    @covers("TFL.CONCATENATION", "TFL.PACK", "TFL.UNPACK", "TFL.SPLIT", "TFL.SPLIT_V", "TFL.TILE")
    def test_joining_and_splitting(self):
        self.moves(
            ("CONCATENATION", (..., ...), options("ConcatenationOptions", axis=-2)),
            ("PACK", (..., ...), options("PackOptions", valuesCount=2, axis=-1)),
            ("UNPACK", (...,), options("UnpackOptions", num=4, axis=1), 4),
            ("SPLIT", (2, ...), options("SplitOptions", numSplits=3), 3),
            ("SPLIT_V", (..., [1, -1], -1), options("SplitVOptions", numSplits=2), 2),
            ("TILE", (..., [1, 2, 1, 3])),
        )

    def test_concatenation_requantises(self):
        def build(g):
            data = ints(2, 9, low=0, high=256, dtype=np.uint8)
            parts = [g.input(data, scale=scale, zero_point=zero) for scale, zero in [(0.5, 9), (0.13, 200), (0.7, 0)]]
            result = g.tensor(np.uint8, scale=0.5, zero_point=9)
            return g.op("CONCATENATION", parts, options("ConcatenationOptions", axis=1), result)

        self.check(build, steps=1)

    @covers("TFL.PAD", "TFL.PADV2", "TFL.MIRROR_PAD")
    def test_pads(self):
        paddings = [[0, 0], [1, 2], [3, 0], [0, 1]]
        mirrored = (("MIRROR_PAD", (..., paddings), options("MirrorPadOptions", mode=mode)) for mode in (0, 1))
        self.moves(("PAD", (..., paddings)), *mirrored)
        self.gives("PADV2", [X], [i32(*paddings), np.float32([2.5])])

    @covers("TFL.SPACE_TO_BATCH_ND", "TFL.BATCH_TO_SPACE_ND", "TFL.SPACE_TO_DEPTH", "TFL.DEPTH_TO_SPACE")
    def test_blocks(self):
        self.moves(
            ("SPACE_TO_BATCH_ND", (..., [3, 2], [[1, 1], [0, 2]])),
            ("BATCH_TO_SPACE_ND", (..., [2, 1], [[1, 0], [0, 2]])),
            ("SPACE_TO_DEPTH", (...,), options("SpaceToDepthOptions", blockSize=2)),
            ("DEPTH_TO_SPACE", (...,), options("DepthToSpaceOptions", blockSize=2)),
        )

    @covers("TFL.REVERSE_V2", "TFL.REVERSE_SEQUENCE", "TFL.MATRIX_DIAG", "TFL.MATRIX_SET_DIAG")
    def test_reverses_and_diagonals(self):
        self.moves(("REVERSE_V2", (..., [-2])), ("MATRIX_DIAG", (...,)))
        self.gives("REVERSE_SEQUENCE", [X, i32(3, 5)], given=options("ReverseSequenceOptions", seqDim=2))
        self.gives("MATRIX_SET_DIAG", [X, floats(2, 4, 4)])

    @covers("TFL.DYNAMIC_UPDATE_SLICE")
    def test_dynamic_update_slice_clamps_its_start(self):
        self.gives("DYNAMIC_UPDATE_SLICE", [floats(4, 5), floats(2, 3), i32(-1, 4)])


class IndexingTest(ArrayTest):
    @covers("TFL.GATHER", "TFL.GATHER_ND")
    def test_gathers(self):
        self.moves(
            ("GATHER", (..., [1, 0, 1])),
            ("GATHER", (..., [[3, 0], [1, 5]]), options("GatherOptions", axis=-2, batchDims=1)),
            ("GATHER_ND", (..., [[1, 3], [0, 2]])),
        )

    @covers("TFL.EMBEDDING_LOOKUP")
    def test_embedding_lookup(self):
        signed = ints(5, 8, low=-127, high=128, dtype=np.int8)
        tables = (floats(5, 8), None), (signed, 0.1), (signed.view(np.uint8), 0.1), (signed, floats(5, low=1, high=2))

        def build(g):
            ids = g.input(i32(4, 0, 2))
            return [g.op("EMBEDDING_LOOKUP", [ids, g.const(table, scale=scale)]) for table, scale in tables]

        self.check(build)

    @covers("TFL.SCATTER_ND", "TFL.SPARSE_TO_DENSE")
    def test_scatters(self):
        self.gives("SCATTER_ND", [i32([3], [0], [3]), floats(3, 2)], [i32(5, 2)])

        def build(g):
            operands = g.input(i32([0, 1], [2, 0])), g.const(i32(3, 2)), g.input(floats(2)), g.const(np.float32(7))
            return g.op("SPARSE_TO_DENSE", operands, options("SparseToDenseOptions"))

        self.check(build)

    @covers("TFL.SEGMENT_SUM", *(f"TFL.UNSORTED_SEGMENT_{kind}" for kind in ("SUM", "PROD", "MAX", "MIN")))
    def test_segments(self):
        self.gives("SEGMENT_SUM", [floats(4, 3), i32(0, 0, 1, 2)])
        for kind in "SUM", "PROD", "MAX", "MIN":
            self.gives(f"UNSORTED_SEGMENT_{kind}", [floats(4, 3), i32(2, 0, -1, 2)], [i32(4)])

    @covers("TFL.WHERE", "TFL.UNIQUE", "TFL.TOPK_V2", "TFL.BUCKETIZE")
    def test_searches(self):
        repeating = i32(4, 1, 4, 0, 1, 9)
        self.gives("WHERE", [X > 0], dtypes=[np.int64])
        self.gives("UNIQUE", [repeating], given=options("UniqueOptions", idxOutType=4), dtypes=[np.int32, np.int64])
        self.gives("TOPK_V2", [X], [np.int32(2)], dtypes=[np.float32, np.int32])
        self.gives("TOPK_V2", [repeating.astype(np.int8)], [np.int16(4)], dtypes=[np.int8, np.int16])
        self.gives("BUCKETIZE", [repeating], given=options("BucketizeOptions", boundaries=[1, 4.5]), dtypes=[np.int32])


class SignalTest(LiteTest):
    @covers("TFL.RFFT2D", "TFL.REAL", "TFL.IMAG", "TFL.COMPLEX_ABS")
    def test_spectrum(self):
        for lengths in (4, 8), (1, 4):

            def build(g, lengths=lengths):
                spectrum = g.op("RFFT2D", [g.input(floats(2, 3, 6)), g.const(i32(*lengths))], None, g.tensor("c8"))
                flat = g.op("RESHAPE", [spectrum, g.const(i32(2, -1))], None, g.tensor("c8"))
                return [g.op(name, [flat]) for name in ("REAL", "IMAG", "COMPLEX_ABS")]

            self.check(build)


class NmsTest(LiteTest):
    def suppress(self, boxes, scores, *thresholds):
        def build(g):
            constants = np.int32(12), *np.float32(thresholds)
            operands = g.input(boxes), g.input(scores), *map(g.const, constants)
            dtypes = [np.int32, np.float32, np.int32] if len(thresholds) == 3 else [np.int32, np.int32]
            return g.op(f"NON_MAX_SUPPRESSION_V{len(thresholds) + 2}", operands, None, list(map(g.tensor, dtypes)))

        self.check(build)

    @covers("TFL.NON_MAX_SUPPRESSION_V4", "TFL.NON_MAX_SUPPRESSION_V5")
    def test_hard_and_soft(self):
        for thresholds in (0.2, 0.4), (0, 0.1), (0.3, -np.inf, 0), (0.3, 0.2, 0.1), (0.5, 2, 0.5):
            with self.subTest(thresholds):
                self.suppress(floats(20, 4, low=0, high=1), floats(20, low=0, high=1), *thresholds)

    def test_an_overlap_that_equals_the_threshold_suppresses(self):
        self.suppress(np.float32([[0, 0, 2, 2], [0, 0, 1, 2]]), np.float32([0.9, 0.8]), 0.5, 0)


class RandomTest(LiteTest):
    @covers("TFL.RANDOM_UNIFORM", "TFL.RANDOM_STANDARD_NORMAL", "TFL.MULTINOMIAL")
    def test_distributions(self):
        """The numbers may differ, so their mean and deviation are compared."""
        seeds, count = options("RandomOptions", seed=3, seed2=4), 40_000
        for mode in DYNAMIC, STATIC:
            g = LiteGraph(dynamic=mode == DYNAMIC)
            draws = [g.op(name, [g.const(i32(count))], seeds) for name in ("RANDOM_UNIFORM", "RANDOM_STANDARD_NORMAL")]
            logits = g.input(np.float32([[0, 2, 1]]))
            draws.append(g.op("MULTINOMIAL", [logits, g.const(np.int32(count))], seeds, g.tensor(np.int64)))
            content = g.finish(draws)
            ours = run_compiled(compile_model(mo.convert_model(content)), g.feed)
            for got, want in zip(ours, run_litert(content, [g.feed])[0], strict=True):
                self.assertEqual((got.dtype, got.shape), (want.dtype, want.shape))
                np.testing.assert_allclose([got.mean(), got.std()], [want.mean(), want.std()], atol=0.02)
            self.checked_ops[mode].update(LiteFile(memoryview(content)).op_names)
