"""The rank of an input that was saved without a shape, from its consumers."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from mo.front.tf.graph.declared import declared_shape
from mo.front.tf.graph.graph import SourceGraph
from mo.front.tf.graph.node import SourceNode, TensorRef
from mo.front.tf.graph.traversal import Consumers, constant, origin

# For each rank, the input ports that demand it: `Op` is port 0, and `Op:12` ports 1 and 2.
_DEMANDED = {
    0: """Range:012 LinSpace:012 Mfcc:1 Switch:1 RefSwitch:1 LoopCond Case StatelessCase Fill:1 OneHot:123 TopKV2:1
        Split SplitV:2 GatherV2:2 ArgMax:1 ArgMin:1 Cumsum:1 Cumprod:1 ExpandDims:1 PadV2:2 Multinomial:1 Concat
        NonMaxSuppressionV2:23 NonMaxSuppressionV3:234 NonMaxSuppressionV4:234 NonMaxSuppressionV5:2345
        CombinedNonMaxSuppression:2345 TensorArrayV3 TensorArrayReadV3:1 TensorListReserve:1 TensorListGetItem:1
        FakeQuantWithMinMaxVars:12 UnsortedSegmentSum:2 MatrixBandPart:12 DecodeJpeg DecodePng DecodeWav""",
    1: """Reshape:1 Tile:1 BiasAdd:1 ReverseSequence:1 ResizeBilinear:1 ResizeNearestNeighbor:1 ResizeBicubic:1
        ResizeArea:1 Fill BroadcastTo:1 Transpose:1 Slice:12 StridedSlice:123 RandomUniform RandomStandardNormal
        Conv2DBackpropInput CropAndResize:23 NonMaxSuppressionV2:1 NonMaxSuppressionV3:1 NonMaxSuppressionV4:1
        NonMaxSuppressionV5:1 CTCGreedyDecoder:1 CTCBeamSearchDecoder:1 Unique SegmentSum:1 InvertPermutation""",
    2: """MatMul:01 _FusedMatMul:01 AudioSpectrogram Pad:1 PadV2:1 MirrorPad:1 CropAndResize:1 NonMaxSuppressionV2
        NonMaxSuppressionV3 NonMaxSuppressionV4 NonMaxSuppressionV5 Multinomial LSTMBlockCell:012 GRUBlockCell:01
        BlockLSTM:23 BlockLSTMV2:23 SoftmaxCrossEntropyWithLogits:01 SparseSoftmaxCrossEntropyWithLogits""",
    3: "Mfcc CTCGreedyDecoder CTCBeamSearchDecoder BlockLSTM:1 BlockLSTMV2:1 CombinedNonMaxSuppression:1",
    4: """Conv2D:01 DepthwiseConv2dNative:01 MaxPool MaxPoolV2 AvgPool MaxPoolWithArgmax LRN Dilation2D CropAndResize
        ResizeBilinear ResizeNearestNeighbor ResizeBicubic ResizeArea ScaleAndTranslate DepthToSpace SpaceToDepth
        ExtractImagePatches FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3 BatchNormWithGlobalNormalization
        SpaceToBatch BatchToSpace _FusedConv2D _FusedDepthwiseConv2dNative QuantizedConv2D Conv2DBackpropInput:2
        FusedResizeAndPadConv2D FusedPadConv2D CombinedNonMaxSuppression""",
    5: "Conv3D:01 MaxPool3D AvgPool3D Conv3DBackpropInputV2:2 ExtractVolumePatches",
}

_KEEPS_RANK = """Identity StopGradient Snapshot CheckNumerics EnsureShape PlaceholderWithDefault Cast Neg Abs Relu Relu6
    LeakyRelu Elu Selu Softplus Softsign Sigmoid Tanh Erf Sin Cos Sign Sqrt Rsqrt Square Reciprocal Exp Log Log1p Floor
    Ceil Round LogicalNot Softmax LogSoftmax BiasAdd Pad PadV2 MirrorPad ReverseV2 ReverseSequence Slice SplitV Tile
    Cumsum ClipByValue Transpose FakeQuantWithMinMaxArgs FakeQuantWithMinMaxVars QuantizeV2 Dequantize SpaceToBatchND
    BatchToSpaceND Switch Enter Exit RGBToHSV HSVToRGB AdjustContrastv2"""
_BROADCASTS = "Add AddV2 Sub Mul Div RealDiv FloorDiv Maximum Minimum Pow SquaredDifference"
_REDUCTIONS = ("Mean", "Sum", "Max", "Min", "Prod")
_RANDOM = ("RandomUniform", "RandomStandardNormal")


def _demands() -> dict[tuple[str, int], int]:
    entries = ((entry.partition(":"), rank) for rank, text in _DEMANDED.items() for entry in text.split())
    return {(op, int(port)): rank for (op, _, ports), rank in entries for port in ports or "0"}


class Ranks:
    def __init__(self, graph: SourceGraph, consumers: Consumers) -> None:
        self.graph, self.consumers = graph, consumers
        self.demands, self.keeps, self.broadcasts = _demands(), set(_KEEPS_RANK.split()), set(_BROADCASTS.split())

    def demanded(self, ref: TensorRef) -> int | None:
        """The rank that the graph needs `ref` to have, if it says."""
        reached = self._reached(ref)
        for tensor, added in reached.items():
            for node, port in self.consumers.get(tensor, ()):
                if (rank := self._demand(node, port)) is not None and rank >= added:
                    return rank - added
        # What gives the noise its shape is not a rate, but probabilities to sample from.
        uses = [use for tensor in reached for use in self.consumers.get(tensor, ())]
        is_rate = any(self.is_dropout_rate(*use) for use in uses) and all(node.op != "Shape" for node, _ in uses)
        return 0 if is_rate else None

    def _reached(self, ref: TensorRef) -> dict[TensorRef, int]:
        """The tensors whose rank follows from that of `ref`, nearest first, with the axes that each has gained."""
        reached, pending = {ref: 0}, [ref]
        for tensor in pending:
            for node, port in self.consumers.get(tensor, ()):
                for output, added in self._followers(node, port, reached):
                    if output not in reached:
                        reached[output] = reached[tensor] + added
                        pending.append(output)
        return reached

    def _followers(self, node: SourceNode, port: int, reached: dict[TensorRef, int]) -> Iterator[tuple[TensorRef, int]]:
        if node.op == "IdentityN":
            yield TensorRef(node.name, port), 0
        elif (added := self._added_axes(node, port, reached)) is not None:
            count = 1 if node.op in ("Merge", "QuantizeV2") else min(node.output_count() or 1, len(self.consumers))
            yield from ((TensorRef(node.name, index), added) for index in range(count))

    def _added_axes(self, node: SourceNode, port: int, reached: dict[TensorRef, int]) -> int | None:
        op = node.op
        if op in self.broadcasts and len(node.inputs) == 2:
            # Beside a constant or itself, the input is the data. Beside other data, it might be a scalar factor.
            other = node.inputs[1 - port]
            return 0 if other in reached or self._is_small_constant(other) else None
        if (op == "ConcatV2" and port < len(node.inputs) - 1) or (op in ("Concat", "Split") and port):
            return 0
        if op in ("AddN", "Merge", "Pack"):
            return int(op == "Pack")
        if port:
            return None
        if op in self.keeps:
            return 0
        if op == "Squeeze":
            return -len(node.ints("squeeze_dims")) or None
        if op in _REDUCTIONS and (axes := self._constant_input(node, 1)) is not None:
            return 0 if node.flag("keep_dims") else -axes.size
        return {"ExpandDims": 1, "Unpack": -1, "OneHot": 1}.get(op)

    def _is_small_constant(self, ref: TensorRef) -> bool:
        """A constant of higher rank may be the data itself, which the input scales."""
        node = constant(self.graph, ref)
        sizes = [dim.size for dim in node.tensor("value").tensor_shape.dim] if node else []
        return node is not None and sum(size != 1 for size in sizes) <= 1

    def _constant_input(self, node: SourceNode, port: int) -> np.ndarray | None:
        found = constant(self.graph, node.inputs[port]) if port < len(node.inputs) else None
        return None if found is None else np.atleast_1d(found.array("value"))

    def is_dropout_rate(self, node: SourceNode, port: int) -> bool:
        """tf.nn.dropout compares noise with a scalar, or adds the two and rounds down."""
        if len(node.inputs) != 2 or node.op not in ("Add", "AddV2", "GreaterEqual", "Less"):
            return False
        if "Add" in node.op and not any(x.op == "Floor" for x, _ in self.consumers.get(TensorRef(node.name), ())):
            return False
        noise = self.graph.nodes.get(node.inputs[1 - port].node)
        for scaling in ("Add", "AddV2"), ("Mul",):
            if noise and noise.op in scaling and noise.inputs:
                noise = self.graph.nodes.get(noise.inputs[0].node)
        return noise is not None and noise.op in _RANDOM

    def _demand(self, node: SourceNode, port: int) -> int | None:
        op = node.op
        has_entry_per_axis = op in ("Transpose", "Pad", "PadV2", "MirrorPad", "Tile", "Slice")
        if port == 0 and has_entry_per_axis and (entries := self._constant_input(node, 1)) is not None:
            return len(entries)
        if op == "ConcatV2":
            if port == len(node.inputs) - 1:
                return 0
            shapes = (declared_shape(self.graph, origin(self.graph, part)) for part in node.inputs[:-1])
            return next((len(shape) for shape in shapes if shape), None)
        if op in ("If", "StatelessIf") and port == 0:
            return 0
        if op == "Shape" or op == "ShapeN":
            unpacks = (x for x, _ in self.consumers.get(TensorRef(node.name, port), ()) if x.op == "Unpack")
            return next((unpack.integer("num") for unpack in unpacks), None)
        if op == "EnsureShape" and (shape := node.shape("shape")) is not None:
            return len(shape)
        if op.startswith("FusedBatchNorm") and port == 0:
            return len(node.text("data_format", "NHWC"))
        return self.demands.get((op, port))
