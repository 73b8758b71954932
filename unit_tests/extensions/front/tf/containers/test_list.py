import numpy as np
import tensorflow as tf

from unit_tests.utils.dialects import both_dialects, frames
from unit_tests.utils.oracle import OracleTest, covers, floats

raw = tf.raw_ops


def filled(count, element, **options):
    """A TensorArray whose element i is `element(i)`, written in a loop."""
    array = tf.TensorArray(tf.float32, **options)
    return tf.while_loop(lambda i, _: i < count, lambda i, a: (i + 1, a.write(i, element(i))), [0, array])[1]


def as_version_2(graph_def):
    """The older ops have no flow output, so the first flow is a constant."""
    arrays = {f"{node.name}:1" for node in graph_def.node if node.op == "TensorArrayV3"}
    for node in graph_def.node:
        node.op = node.op.replace("V3", "V2") if node.op.startswith("TensorArray") else node.op
        node.input[:] = ["flow" if name in arrays else name for name in node.input]
    graph_def.node.add(name="flow", op="Const").attr["value"].tensor.CopyFrom(tf.make_tensor_proto(0.0))


def array_ops(*names):
    return [f"TensorArray{name}V{version}" for name in names for version in (2, 3)]


class ArrayTest(OracleTest):
    def check(self, *args, **options):
        super().check(*args, **options)
        super().check(*args, **options, edit=as_version_2)

    @covers(*array_ops("", "Scatter", "Read", "Write", "Gather"))
    @covers("TensorListFromTensor", "TensorListReserve", "TensorListGetItem", "TensorListSetItem", "TensorListStack")
    @both_dialects
    def test_scan_over_rows(self):
        function = lambda x: [tf.scan(lambda total, row: total * 0.5 + row, x), tf.map_fn(lambda row: row[::-1], x)]
        self.check(function, floats(4, 2, 3), also=[(floats(1, 5, 2),), (floats(3, 1, 1),)])

    @covers("TensorListLength", *array_ops("Size"))
    @both_dialects
    def test_a_list_that_grows_inside_a_branch(self):
        def function(x):
            def step(i, kept):
                return i + 1, tf.cond(x[i, 0] > 0, lambda: kept.write(kept.size(), x[i]), lambda: kept)

            start = tf.TensorArray(tf.float32, 0, dynamic_size=True, element_shape=[3])
            kept = tf.while_loop(lambda i, _: i < tf.shape(x)[0], step, [0, start])[1]
            return kept.stack(), kept.size()

        self.check(function, floats(6, 3), dynamic=[[None, 3]], also=[(floats(2, 3, high=-1),), (floats(9, 3),)])

    @covers(*array_ops("Concat"), "TensorListConcatV2")
    @both_dialects
    def test_elements_of_different_lengths(self):
        def function(x, n):
            array = filled(n, lambda i: x[: (i * 2) % 5], size=n, infer_shape=False, clear_after_read=False)
            return array.concat(), array.read(1), array.read(n - 1), array.gather([1])

        self.check(function, floats(5, 2), 4, also=[(floats(6, 3), 2)])

    @covers(*array_ops("Split"), "TensorListSplit")
    @both_dialects
    def test_split(self):
        def function(x, lengths):
            array = tf.TensorArray(tf.float32, 3, infer_shape=False, clear_after_read=False).split(x, lengths)
            return [array.read(i) for i in range(3)], array.concat()

        self.check(function, floats(6, 2), [2, 0, 4], also=[(floats(3, 1), [1, 1, 1])])

    @covers("TensorListScatterIntoExistingList", "TensorListGather")
    @both_dialects
    def test_scatter_leaves_zeros_between(self):
        def function(x, indices):
            array = tf.TensorArray(tf.float32, 5, element_shape=[3], clear_after_read=False)
            array = array.scatter(indices, x)
            return array.stack(), array.gather(indices[::-1])

        self.check(function, floats(2, 3), [4, 1], dynamic=[[None, 3], [None]], also=[(floats(1, 3), [0])])

    def test_reading_what_an_earlier_iteration_wrote(self):
        def function(x, n):
            array = tf.TensorArray(tf.float32, n, clear_after_read=False).write(0, x)
            step = lambda i, a: (i + 1, a.write(i, a.read(i - 1) * 2 + a.read(0)))
            return tf.while_loop(lambda i, _: i < n, step, [1, array])[1].stack()

        self.check(function, floats(2, 3), 4, also=[(floats(1, 2), 1)])
        with frames():
            self.check(function, floats(2, 3), 4, also=[(floats(1, 2), 1)])


class ListTest(OracleTest):
    @covers("EmptyTensorList", "TensorListPushBack", "TensorListPopBack", "TensorListResize", "TensorListConcat")
    def test_as_a_stack(self):
        def function(x, n):
            items = raw.EmptyTensorList(element_shape=[-1, 2], max_num_elements=-1, element_dtype=tf.float32)
            push = lambda i, items: (i + 1, raw.TensorListPushBack(input_handle=items, tensor=x[i:]))
            items = tf.while_loop(lambda i, _: i < n, push, [0, items])[1]
            items, top = raw.TensorListPopBack(input_handle=items, element_shape=-1, element_dtype=tf.float32)
            first = raw.TensorListResize(input_handle=items, size=1)
            return top, [raw.TensorListConcat(input_handle=y, element_dtype=tf.float32) for y in (items, first)]

        self.check(function, floats(4, 2), 3, dynamic=[[None, 2], []], also=[(floats(5, 2), 2)])

    @covers("TensorListScatter", "TensorListScatterV2", "TensorListElementShape", "ZerosLike")
    def test_scatter_into_a_new_list(self):
        def function(x, indices):
            plain = raw.TensorListScatter(tensor=x, indices=indices, element_shape=[3])
            longer = raw.TensorListScatterV2(tensor=x, indices=indices, element_shape=[3], num_elements=6)
            lists = plain, longer, raw.ZerosLike(x=plain)
            stacks = [raw.TensorListStack(input_handle=y, element_shape=[3], element_dtype=tf.float32) for y in lists]
            return stacks, raw.TensorListElementShape(input_handle=plain, shape_type=tf.int64)

        self.check(function, floats(2, 3), [3, 0], dynamic=[[None, 3], [None]])

    def test_a_list_that_was_never_written(self):
        function = lambda n: tf.TensorArray(tf.int32, n, element_shape=[2]).stack()
        self.check(function, 3, also=[(np.int32(0),)])


class UnevenListTest(OracleTest):
    @both_dialects
    def test_a_scatter_keeps_the_shapes_of_all_elements(self):
        def function(x, rows):
            array = tf.TensorArray(tf.float32, 4, infer_shape=False, clear_after_read=False)
            array = array.write(0, x[:1]).write(1, x).scatter([3, 2], rows)
            return [array.read(i) for i in range(4)], array.concat(), array.gather([2, 3])

        self.check(function, floats(3, 2), floats(2, 2, 2), also=[(floats(2, 3), floats(2, 5, 3))])

    def test_replaced_elements_leave_no_padding(self):
        def function(x, rows):
            items = raw.TensorListFromTensor(tensor=x, element_shape=-1)
            scattered = raw.TensorListScatterIntoExistingList(input_handle=items, tensor=rows, indices=[1, 0])
            for index in range(2):
                items = raw.TensorListSetItem(input_handle=items, index=index, item=rows[index])
            stack = lambda items: raw.TensorListStack(input_handle=items, element_shape=-1, element_dtype=tf.float32)
            return stack(scattered), stack(items)

        self.check(function, floats(2, 4, 1), floats(2, 2, 3))

    def test_concat_gives_unwritten_elements_their_leading_dims(self):
        def function(x, leading_dims):
            def put(items, index, item):
                return raw.TensorListSetItem(input_handle=items, index=index, item=item)

            def concat(items, lengths=leading_dims):
                return raw.TensorListConcatV2(
                    input_handle=items, element_shape=[-1, 2], leading_dims=lengths, element_dtype=tf.float32
                )

            blank = raw.TensorListReserve(element_shape=[-1, 2], num_elements=4, element_dtype=tf.float32)
            whole = raw.TensorListFromTensor(tensor=x[None], element_shape=[-1, 2])
            looped = tf.while_loop(lambda i, _: i < 4, lambda i, items: (i + 2, put(items, i, x)), [0, blank])[1]
            return [
                concat(blank),
                concat(put(blank, 1, x)),
                concat(put(blank, 1, x), leading_dims[:1]),
                concat(put(put(blank, 1, x), 2, x[:1])),
                concat(raw.TensorListResize(input_handle=whole, size=3)),
                concat(raw.TensorListScatterV2(tensor=x[None], indices=[2], element_shape=[-1, 2], num_elements=4)),
                concat(looped),
            ]

        self.check(function, floats(3, 2), np.int64([5, 1, 0, 2]), dynamic=[[None, 2], [None]])

    def test_concat_gives_unwritten_elements_the_length_of_the_others(self):
        def function(x, y):
            return tf.TensorArray(tf.float32, 3, infer_shape=False).write(0, x).write(2, y).concat()

        self.check(function, floats(2, 3), floats(2, 3, seed=1))

    def test_a_loop_replaces_the_largest_element_of_a_list_that_starts_empty(self):
        def function(x):
            step = lambda i, items: (i + 1, items.write(0, x[i:]))
            return tf.while_loop(lambda i, _: i < 3, step, [0, tf.TensorArray(tf.float32, 1, infer_shape=False)])[
                1
            ].stack()

        self.check(function, floats(5, 2), dynamic=[[None, 2]])
