import tensorflow as tf

from unit_tests.utils.oracle import DYNAMIC, STATIC, OracleTest, covers, floats, ints

raw = tf.raw_ops


class ShapesTest(OracleTest):
    @covers("Shape", "ShapeN", "Size", "Rank")
    def test_reading_shapes(self):
        def read(*tensors):
            typed = [
                op(input=x, out_type=kind)
                for op in (raw.Shape, raw.Size)
                for x in tensors
                for kind in (tf.int32, tf.int64)
            ]
            return typed, raw.ShapeN(input=tensors), [raw.Rank(input=x) for x in tensors]

        self.check(read, floats(2, 3, 4), 1.0, floats(0, 2))

    @covers("Reshape")
    def test_reshape(self):
        self.check(
            lambda x: [tf.reshape(x, shape) for shape in ([-1], [4, -1], [tf.shape(x)[1], 1, -1])], floats(2, 3, 4)
        )
        self.check(lambda x: [tf.reshape(x, shape) for shape in ([-1], [5, 0], [-1, 2])], floats(0, 4))
        self.check(lambda x: tf.reshape(x, [tf.shape(x)[0], -1]), floats(0, 2, 3), also=[[floats(2, 2, 3)]])
        self.check(lambda x: tf.reshape(x, []), floats(1, 1))
        self.check(tf.reshape, floats(2, 6), [3, -1], dynamic=[[None, None], [2]], also=[(floats(2, 2), [-1, 4])])

    @covers("ExpandDims")
    def test_expand_dims_at_any_axis(self):
        x = floats(2, 3)
        self.check(tf.expand_dims, x, -1, also=[(x, axis) for axis in range(-3, 3)])
        self.check(tf.expand_dims, 1.0, [0], dynamic=[[], [1]])

    @covers("Squeeze")
    def test_squeeze(self):
        self.check(lambda x: [tf.squeeze(x, axes) for axes in ([0], [-2], [0, 2])], floats(1, 3, 1, 2))
        self.check(tf.squeeze, floats(1, 3, 1, 2), modes=[STATIC])

    def test_squeeze_of_dynamic_dimensions_that_is_only_reshaped(self):
        self.check(
            lambda x: tf.reshape(tf.squeeze(x), [-1, 3]),
            floats(2, 1, 3),
            also=[[floats(1, 1, 3)]],
            dynamic=[[None, 1, 3]],
        )

    def test_squeeze_of_dynamic_dimensions_to_the_recorded_rank(self):
        def record_rank_2(graph_def):
            (node,) = (node for node in graph_def.node if node.op == "Squeeze")
            node.attr["_output_shapes"].list.shape.append(tf.TensorShape([None, None]).as_proto())

        self.check(tf.squeeze, floats(2, 1, 3), dynamic=[[None, 1, None]], edit=record_rank_2)
        self.check(tf.squeeze, floats(2, 1, 3), dynamic=[[2, None, 3]], edit=record_rank_2)
        self.check(tf.squeeze, floats(2, 1, 3), also=[[floats(1, 2, 3)], [floats(2, 3, 1)]], edit=record_rank_2)

    def test_squeeze_of_dynamic_dimensions_that_are_all_sliced(self):
        self.check(lambda x: tf.squeeze(x)[1:, :, :2], floats(1, 4, 2, 3), dynamic=[[1, None, None, 3]])
        self.refusal(lambda x: tf.squeeze(x)[1:, ..., :2], floats(1, 4, 2, 3), dynamic=[[1, None, None, 3]])

    def test_squeeze_to_an_open_rank_is_refused(self):
        self.assertIn("--input", self.refusal(tf.squeeze, floats(2, 1), dynamic=[[None, 1]]))

    @covers("Transpose", "InvertPermutation")
    def test_transpose(self):
        x = floats(2, 3, 4)
        self.check(lambda x: [tf.transpose(x), tf.transpose(x, [0, -1, 1]), tf.transpose(x, [0, 1, 2])], x)
        self.check(
            lambda x, p: [tf.transpose(x, p), tf.math.invert_permutation(p)], x, [1, 2, 0], also=[(x, [0, 2, 1])]
        )

    @covers("BroadcastArgs")
    def test_broadcast_args(self):
        also = [([1], [4, 0]), ([0, 1], [1, 1]), (ints(0), [2])]
        self.check(lambda x, y: raw.BroadcastArgs(s0=x, s1=y), [2, 1, 3], [5, 1], also=also)

    def test_static_dimensions_survive_shape_arithmetic(self):
        def heads(x):
            batch, length, width = tf.unstack(tf.shape(x))
            split = tf.transpose(tf.reshape(x, [batch, length, 2, width // 2]), [0, 2, 1, 3])
            return split, tf.reshape(split, tf.concat([tf.shape(x)[:-1], [-1]], 0))

        model = self.check(heads, floats(2, 3, 8), dynamic=[[None, None, 8]], modes=[DYNAMIC])
        self.assertEqual([str(y.type) for y in model._legalized.outputs], ["f32[?,2,?,4]", "f32[?,?,8]"])
