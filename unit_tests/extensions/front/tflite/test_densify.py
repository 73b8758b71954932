import numpy as np
from ai_edge_litert import schema_py_generated as schema

import mo
from mo.errors import ConversionError
from unit_tests.utils.lite import LiteGraph, LiteTest, options
from unit_tests.utils.oracle import covers, floats


def pruned(*shape, dtype=np.float32):
    array = floats(*shape, low=-50, high=50)
    return np.where(np.abs(array) > 35, array, 0).astype(dtype)


def sparse(g, array, formats, order=None, blocks=None, kind="Int32Vector"):
    """A constant with a level for each of `formats`, d(ense) or s(parse). `blocks` maps axes to block sizes."""
    blocks = blocks or {}
    order = order or list(range(len(formats)))
    split = array.reshape(
        [n for i, size in enumerate(array.shape) for n in (size // blocks.get(i, 1), blocks.get(i, 1))]
    )
    inner = [2 * axis + 1 for axis in sorted(range(array.ndim), key=lambda axis: axis not in blocks)]
    split = split.transpose([*range(0, split.ndim, 2), *inner])
    rows = [split.reshape(split.shape[: len(formats)]).transpose(order)]
    sparsity = schema.SparsityParametersT()
    sparsity.traversalOrder, sparsity.blockMap, sparsity.dimMetadata = order, list(blocks), []
    for form in formats:
        level = schema.DimensionMetadataT()
        kept = [[i for i, part in enumerate(row) if form == "d" or part.any()] for row in rows]
        if form == "d":
            level.denseSize = len(rows[0])
        else:
            level.format, level.arraySegments, level.arrayIndices = 1, options(kind), options(kind)
            level.arraySegmentsType = level.arrayIndicesType = getattr(schema.SparseIndexVector, kind)
            level.arraySegments.values = np.cumsum([0, *map(len, kept)]).tolist()
            level.arrayIndices.values = [i for row in kept for i in row]
        rows = [row[i] for row, indices in zip(rows, kept, strict=True) for i in indices]
        sparsity.dimMetadata.append(level)
    index = g.const(np.array(rows, array.dtype))
    g.subgraph.tensors[index].shape, g.subgraph.tensors[index].sparsity = list(array.shape), sparsity
    return index


class DensifyTest(LiteTest):
    @covers("TFL.DENSIFY")
    def test_layouts(self):
        cases = [
            (pruned(4, 6), "ds", None, None, "Uint8Vector"),
            (pruned(4, 6), "ss", [1, 0], None, "Uint16Vector"),
            (pruned(4, 6, dtype=np.int8), "sd"),
            (pruned(5, 1, 2, 8, dtype=np.float16), "ddds"),
            (pruned(3, 4, 5), "dss", [2, 0, 1]),
            (pruned(4, 8), "dsd", None, {1: 4}),
            (pruned(4, 9), "dsdd", None, {0: 2, 1: 3}),
            (pruned(4, 6), "dsdd", [1, 0, 3, 2], {0: 2, 1: 2}),
        ]

        def build(g):
            outputs = [g.op("DENSIFY", [sparse(g, *x)], outputs=g.tensor(x[0].dtype, x[0].shape)) for x in cases]
            return [*outputs, g.input(floats(2))]

        self.check(build, tolerance=0)
        self.check(build, tolerance=0, answers=[[*(case[0] for case in cases), floats(2)]])

    def test_weights_that_an_op_reads_without_densify(self):
        weights = pruned(4, 1, 1, 8)
        g = LiteGraph()
        x = floats(1, 2, 2, 8)
        operands = g.input(x), sparse(g, weights, "dddsd", blocks={3: 4})
        content = g.finish(g.op("CONV_2D", operands, options("Conv2DOptions", strideW=1, strideH=1)))

        self.compare(content, [g.feed], answers=[[x @ weights[:, 0, 0].T]])

    def test_damage_is_named(self):
        edits = [
            lambda x: x.sparsity.dimMetadata[1].arrayIndices.values.__setitem__(0, 2),
            lambda x: x.sparsity.dimMetadata[1].arraySegments.values.__setitem__(1, 99),
            lambda x: x.sparsity.dimMetadata[1].arraySegments.values.pop(),
            lambda x: x.sparsity.dimMetadata.pop(),
            lambda x: setattr(x.sparsity, "traversalOrder", [0, 0, 2]),
            lambda x: setattr(x.sparsity, "blockMap", [2]),
            lambda x: setattr(x, "shape", [5, 8]),
            lambda x: setattr(x, "shape", [4, 1 << 30]),
            lambda x: setattr(x, "buffer", 0),
        ]
        for edit in edits:
            g = LiteGraph()
            index = sparse(g, pruned(4, 8), "dsd", blocks={1: 4})
            edit(g.subgraph.tensors[index])
            with self.assertRaisesRegex(ConversionError, "(?s)sparse constant.*damaged|damaged.*sparse constant"):
                mo.convert_model(g.finish(g.op("DENSIFY", [index])))
