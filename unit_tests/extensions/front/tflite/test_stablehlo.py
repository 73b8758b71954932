import numpy as np

from unit_tests.utils.lite import LiteGraph, LiteTest, options
from unit_tests.utils.oracle import DYNAMIC, STATIC, covers, floats, ints

X, Y = floats(3, 4, low=0.5, high=2), floats(3, 4, low=1, high=3, seed=1)
M, N = ints(3, 4, low=0, high=99), ints(3, 4, low=0, high=9, seed=1)
WINDOWS = np.lib.stride_tricks.sliding_window_view(np.pad(X, [(0, 0), (1, 0)]), 2, 1)
CONVOLUTION = options(
    "StablehloConvolutionOptions",
    padding=[1, 0],
    inputFeatureDimension=1,
    inputSpatialDimensions=[2],
    kernelInputFeatureDimension=1,
    kernelSpatialDimensions=[2],
    outputFeatureDimension=1,
    outputSpatialDimensions=[2],
    featureGroupCount=1,
    batchGroupCount=1,
)
DOT = options("StablehloDotGeneralOptions", lhsContractingDimensions=[1], rhsContractingDimensions=[1])
ONE, NINE = np.int32(1), np.int32(9)
# LiteRT has no kernels for most of these. Each has its inputs, its answer and maybe its options.
CASES = {
    "ABS": ([X - 1], abs(X - 1)),
    "ADD": ([X, Y], X + Y),
    "AND": ([M, N], M & N),
    "BROADCAST_IN_DIM": (
        [X],
        np.stack([X, X], 1),
        options("StablehloBroadcastInDimOptions", broadcastDimensions=[0, 2]),
    ),
    "CBRT": ([-X], np.cbrt(-X)),
    "CLAMP": ([np.float32(1), X, Y], np.clip(X, 1, Y)),
    "COMPARE": ([X, Y], X < Y, options("StablehloCompareOptions", comparisonDirection=5)),
    "CONCATENATE": ([X, Y], np.hstack([X, Y]), options("StablehloConcatenateOptions", dimension=1)),
    "CONVERT": ([Y], Y.astype(np.int32)),
    "CONVOLUTION": ([X[:, None], Y[:1, None, :2]], (WINDOWS @ Y[0, :2])[:, None], CONVOLUTION),
    "COSINE": ([X], np.cos(X)),
    "DIVIDE": ([X, Y], X / Y),
    "DOT_GENERAL": ([X, Y], X @ Y.T, DOT),
    "DYNAMIC_SLICE": ([X, ONE, NINE], X[1:2, 2:], options("StablehloDynamicSliceOptions", sliceSizes=[1, 2])),
    "DYNAMIC_UPDATE_SLICE": ([X, Y[1:], NINE, ONE], np.vstack([X[:1], Y[1:]])),
    "EXPONENTIAL": ([X], np.exp(X)),
    "FLOOR": ([X], np.floor(X)),
    "IOTA": ([], np.int32([[0, 0], [1, 1]]), options("StablehloIotaOptions", iotaDimension=0)),
    "LOG": ([X], np.log(X)),
    "LOGISTIC": ([X], 1 / (1 + np.exp(-X))),
    "MAXIMUM": ([X, Y], np.maximum(X, Y)),
    "MINIMUM": ([X, Y], np.minimum(X, Y)),
    "MULTIPLY": ([X, Y], X * Y),
    "NEGATE": ([X], -X),
    "OR": ([M > 50, N > 4], (M > 50) | (N > 4)),
    "POWER": ([X, Y], X**Y),
    "REMAINDER": ([-M, N + 1], np.fmod(-M, N + 1)),
    "RESHAPE": ([X], X.reshape(2, 6)),
    "RSQRT": ([X], X**-0.5),
    "SELECT": ([N > 4, X, Y], np.where(N > 4, X, Y)),
    "SHIFT_LEFT": ([M, N], M << N),
    "SLICE": (
        [X],
        X[1:, ::2],
        options("StablehloSliceOptions", startIndices=[1, 0], limitIndices=[3, 4], strides=[1, 2]),
    ),
    "SUBTRACT": ([X, Y], X - Y),
    "TANH": ([X], np.tanh(X)),
    "TRANSPOSE": ([X], X.T, options("StablehloTransposeOptions", permutation=[1, 0])),
}


def add_function(g, name=None, given=None, dtype=np.float32):
    """Adds a subgraph that applies an op to two scalars or, without one, gives the second. Returns its index."""
    body = LiteGraph()
    body.model = g.model
    pair = body.input(np.float32(0)), body.input(np.float32(0))
    body.subgraph.outputs = [body.op(name, pair, given, body.tensor(dtype)) if name else pair[1]]
    g.model.subgraphs.append(body.subgraph)
    return len(g.model.subgraphs) - 1


class StableHloTest(LiteTest):
    def expect(self, build, answer):
        for mode in DYNAMIC, STATIC:
            g = LiteGraph(dynamic=mode == DYNAMIC)
            self.compare(g.finish(build(g)), [g.feed], mode, answers=[answer])

    @covers(*(f"TFL.STABLEHLO_{name}" for name in CASES))
    def test_against_numpy(self):
        def build(g):
            results = []
            for name, (inputs, y, *given) in CASES.items():
                operands = [*map(g.input, inputs[:1]), *map(g.const if name == "CONVOLUTION" else g.input, inputs[1:])]
                results.append(g.op(f"STABLEHLO_{name}", operands, *given or [None], g.tensor(y.dtype, y.shape)))
            return results

        self.expect(build, [case[1] for case in CASES.values()])

    @covers("TFL.STABLEHLO_PAD", "TFL.STABLEHLO_GATHER", "TFL.DILATE")
    def test_movement(self):
        pad = options("StablehloPadOptions", edgePaddingLow=[1, -1], edgePaddingHigh=[0, 2], interiorPadding=[0, 2])
        axes = {"offsetDims": [1], "collapsedSliceDims": [0], "startIndexMap": [0, 1], "indexVectorDim": 1}
        gather = options("StablehloGatherOptions", sliceSizes=[1, 2], **axes)

        def build(g):
            x, fill = g.input(X), g.const(np.float32(7))
            return [
                g.op("STABLEHLO_PAD", [x, fill], pad),
                g.op("STABLEHLO_GATHER", [x, g.input(np.int32([[2, 1], [0, 9]]))], gather, g.tensor(shape=[2, 2])),
                g.op("DILATE", [x, g.const(np.int32([2, 3])), fill]),
            ]

        self.check(build)

    @covers("TFL.REDUCE_WINDOW", "TFL.STABLEHLO_REDUCE_WINDOW")
    def test_windows(self):
        geometry = {"windowDimensions": [2, 2], "windowStrides": [1, 2], "baseDilations": [2, 1]}
        geometry |= {"windowDilations": [1, 2], "padding": [1, 0, 1, 1]}

        def build(g):
            x, results = g.input(X), []
            for function, (name, initial) in enumerate(
                [("ADD", 0), ("MULTIPLY", 1), ("MINIMUM", 1), ("MAXIMUM", 1)], 1
            ):
                operands = [x, g.const(np.float32(initial))]
                body = add_function(g, f"STABLEHLO_{name}")
                given = options("StablehloReduceWindowOptions", bodySubgraphIndex=body, **geometry)
                results.append(g.op("STABLEHLO_REDUCE_WINDOW", operands, given))
                operands += map(g.const, np.int64([[2, 2], [1, 1], [1, 2]]))
                results.append(g.op("REDUCE_WINDOW", operands, options("ReduceWindowOptions", reduceFunction=function)))
            return results

        self.check(build)

    @covers("TFL.STABLEHLO_SCATTER")
    def test_scatter(self):
        axes = {
            "updateWindowDims": [1],
            "insertedWindowDims": [0],
            "scatterDimsToOperandDims": [0],
            "indexVectorDim": 1,
        }

        def build(g):
            operands = g.input(X), g.input(np.int32([[2], [7], [0]])), g.input(Y)
            bodies = [add_function(g, name) for name in (None, "STABLEHLO_ADD", "STABLEHLO_MAXIMUM")]
            given = [options("StablehloScatterOptions", updateComputationSubgraphIndex=i, **axes) for i in bodies]
            return [g.op("STABLEHLO_SCATTER", operands, each) for each in given]

        self.check(build)

    @covers("TFL.STABLEHLO_REDUCE", "TFL.STABLEHLO_SORT")
    def test_reduce_and_sort(self):
        def build(g):
            x, add = g.input(X), add_function(g, "STABLEHLO_ADD")
            less = add_function(g, "STABLEHLO_COMPARE", CASES["COMPARE"][2], bool)
            summing = options("StablehloReduceOptions", dimensions=[1], bodySubgraphIndex=add)
            sorting = options("StablehloSortOptions", dimension=1, comparatorSubgraphIndex=less)
            return [
                g.op("STABLEHLO_REDUCE", [x, g.const(np.float32(0))], summing),
                g.op("STABLEHLO_SORT", [x], sorting),
            ]

        self.expect(build, [X.sum(1), np.sort(X)])
