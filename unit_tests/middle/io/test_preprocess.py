import logging
import unittest

import numpy as np
import tensorflow as tf

import mo
from mo.convert import convert
from mo.errors import OptionError
from mo.ir.verify import verify
from mo.options.parse import parse_options
from unit_tests.utils.oracle import assert_same, build_graph, floats, ints, run_model, run_tensorflow

IMAGE, OTHER = floats(2, 4, 5, 3), floats(2, 4, 5, 3, seed=1)
BYTES = ints(2, 4, 5, 3, low=0, high=256, dtype=np.uint8)
MEAN, SCALE = np.float32([9, 2, -3]), np.float32([2, 5, 7])


def cubes(*inputs):
    return [x * x * x for x in inputs]


def cast_cubes(x):
    return cubes(tf.cast(x, tf.float32))


def nchw(array):
    return array.transpose(0, 3, 1, 2)


def source(function, arrays, shapes=None):
    return build_graph(function, arrays, shapes or [array.shape for array in arrays])


class PreprocessTest(unittest.TestCase):
    def setUp(self):
        logging.disable(logging.WARNING)
        self.addCleanup(logging.disable, logging.NOTSET)

    def check(self, fed, seen, function=cubes, like=None, shapes=None, finish=np.asarray, **flags):
        """Fed `fed`, the IR gives the cubes of `seen`. So does TensorFlow, through the model's record of its steps."""
        graph, outputs = source(function, like or seen, shapes)
        model = mo.convert_model(graph.as_graph_def(), output=outputs, **flags)
        verify(model._legalized)
        arrays = {f"x{i}:0": array for i, array in enumerate(fed)}
        results = run_model(model, arrays)
        record, feed = model._preprocessing, {}
        for port, steps in zip(model.inputs, record.inputs, strict=True):
            feed[steps.tensors[0]] = steps.to_source(next(arrays[name] for name in port.names if name in arrays))
        answers = run_tensorflow(graph, outputs, feed)
        for got, want, answer, steps in zip(results, cubes(*seen), answers, record.outputs, strict=True):
            assert_same(got, finish(want))
            assert_same(got, steps.from_source(answer))
        return model

    def refused(self, message, *arrays, function=cubes, **flags):
        graph, _ = source(function, arrays or [IMAGE])
        with self.subTest(flags), self.assertRaisesRegex(OptionError, message):
            mo.convert_model(graph.as_graph_def(), **flags)

    def test_means_and_scales_in_every_form(self):
        for mean, scale in [
            ("[9,2,-3]", "(2,5,7)"),
            ("x0[9,2,-3]", "x0:0[2,5,7]"),
            ([9, 2, -3], SCALE),
            ({"x0:0": MEAN}, {"x0": [2, 5, 7]}),
        ]:
            self.check([IMAGE], [(IMAGE - MEAN) / SCALE], mean_values=mean, scale_values=scale)

    def test_one_number_is_for_every_channel(self):
        self.check([IMAGE], [(IMAGE - 4) / 3], shapes=[[None] * 4], mean_values="[4]", scale_values=[3])
        scalar = np.array(5, np.float32)
        self.check([scalar], [scalar - 4], mean_values=4)

    def test_unnamed_lists_keep_their_order(self):
        for means in "[9,9,9],[1,1,1]", [[9, 9, 9], [1, 1, 1]]:
            self.check([IMAGE, OTHER], [IMAGE - 9, OTHER - 1], mean_values=means)
            self.check([IMAGE, OTHER], [IMAGE - 1, OTHER - 9], input="x1,x0", mean_values=means)

    def test_a_name_picks_one_input(self):
        self.check([IMAGE, OTHER], [IMAGE, OTHER - MEAN], mean_values="x1[9,2,-3]")

    def test_scale_divides_every_float_input(self):
        counts = ints(4)
        for scale in "4", 4:
            model = self.check([IMAGE, OTHER, counts], [IMAGE / 4, OTHER / 4, counts], scale=scale)
            self.assertRegex(model.warnings[0], "--scale leaves 'x2")

    def test_the_channel_axis_is_guessed_but_not_written(self):
        for shape, axis in ((2, 3, 4, 5), 1), ((3, 4, 5), 0), ((3, 4, 5, 3), 3), ((1, 3, 2, 4, 5), 1), ((2, 3), 1):
            x = floats(*shape)
            model = self.check([x], [np.moveaxis(np.moveaxis(x, axis, -1) - MEAN, -1, axis)], mean_values=MEAN)
            self.assertTrue(model.to_openvino().get_parameters()[0].get_layout().empty)

    def test_a_layout_names_the_channel_axis(self):
        x = floats(1, 2, 2, 2)
        self.check([x], [x - np.float32([[[1]], [[5]]])], mean_values="[1,5]", layout="?c??")

    def test_reversal(self):
        for flag in True, "true":
            self.check([IMAGE], [IMAGE[..., ::-1]], reverse_input_channels=flag)
        whole, points = ints(3, 4, 5), floats(2, 3)
        model = self.check([whole, points], [whole[::-1], points], reverse_input_channels=True)
        self.assertRegex(model.warnings[0], "--reverse_input_channels leaves 'x1")

    def test_all_steps_in_their_order(self):
        flags = {"mean_values": MEAN, "scale_values": SCALE, "reverse_input_channels": True, "layout": "nhwc->nchw"}
        for shapes in None, [[None] * 4]:
            self.check([nchw(IMAGE)], [(IMAGE[..., ::-1] - MEAN) / SCALE], shapes=shapes, **flags)

    def test_input_layouts_in_every_form(self):
        for flags in [
            {"layout": "nhwc->nchw"},
            {"layout": "x0([n,h,w,c]->[n,c,h,w])"},
            {"layout": mo.LayoutMap("nhwc", "nchw")},
            {"layout": {"x0:0": mo.LayoutMap("n...c", "nchw")}},
            {"source_layout": "nhwc", "target_layout": "nchw"},
            {"source_layout": {"x0": "nhwc"}, "target_layout": {"x0:0": "nchw"}},
        ]:
            model = self.check([nchw(IMAGE)], [IMAGE], shapes=[[None] * 4], input_shape=[2, 4, 5, 3], **flags)
            self.assertEqual(model.inputs[0].shape, (2, 3, 4, 5))
            self.assertEqual(str(model.to_openvino().get_parameters()[0].get_layout()), "[N,C,H,W]")

    def test_unnamed_layouts_go_by_position(self):
        self.check([IMAGE, nchw(OTHER)], [IMAGE, OTHER], layout="nhwc,nhwc->nchw")

    def test_output_layouts(self):
        for flags in {"layout": "y0(nhwc->nchw)"}, {"source_layout": {"y0": "nhwc"}, "target_layout": "y0:0(nchw)"}:
            model = self.check([IMAGE], [IMAGE], finish=nchw, **flags)
            self.assertEqual(str(model.to_openvino().get_results()[0].get_layout()), "[N,C,H,W]")

    def test_one_layout_only_labels(self):
        for flag in "layout", "source_layout", "target_layout":
            model = self.check([IMAGE], [IMAGE], **{flag: "x0(nhwc),y0(n...c)"})
            loaded = model.to_openvino()
            self.assertEqual(str(loaded.get_parameters()[0].get_layout()), "[N,H,W,C]")
            self.assertEqual(str(loaded.get_results()[0].get_layout()), "[N,...,C]")
            self.assertEqual(bool(model.warnings), flag == "target_layout")

    def test_a_mean_follows_the_models_own_cast(self):
        flags = {"mean_values": MEAN, "scale": 4, "reverse_input_channels": True, "layout": "nhwc->nchw"}
        self.check([nchw(BYTES)], [(BYTES[..., ::-1] - MEAN) / 4], cast_cubes, like=[BYTES], **flags)

    def test_a_mean_follows_the_conversion_of_a_retyped_input(self):
        for given, array in ("x0{u8}", BYTES), (mo.InputCutInfo("x0", type=np.float16), IMAGE.astype(np.float16)):
            model = self.check([array], [(array - MEAN) / SCALE], input=given, mean_values=MEAN, scale_values=SCALE)
            self.assertEqual(model.inputs[0].dtype, array.dtype)

    def test_source_names_follow_the_preprocessing_without_optimising(self):
        graph, _ = source(cubes, [IMAGE])
        flags = {"input_model": graph.as_graph_def(), "mean_values": MEAN, "layout": "x0(nhwc->nchw),y0(nhwc->nchw)"}
        model = convert(parse_options(flags)._replace(optimize=False))
        holders = {name: op.type_name for op in model._legalized for value in op.outputs for name in value.names}
        self.assertEqual((holders["x0:0"], holders["y0:0"]), ("Subtract", "Multiply"))
        assert_same(run_model(model, {"x0:0": nchw(IMAGE)})[0], nchw(cubes(IMAGE - MEAN)[0]))

    def test_an_output_that_only_repeats_the_input(self):
        graph, _ = source(lambda x: x, [IMAGE])
        model = mo.convert_model(graph.as_graph_def(), mean_values=MEAN)
        assert_same(run_model(model, {"x0:0": IMAGE})[0], IMAGE - MEAN)
        self.refused("both an input and an output", output="x0:0", mean_values=MEAN)

    def test_refuses_entries_that_fit_no_port(self):
        self.refused("'x00', which is not an input of the IR.\nDid you mean 'x0'", mean_values="x00[1]")
        self.refused("'y0', which is not an input", scale_values="y0[2]")
        self.refused("not an input or output of the IR.\nChoose from", layout="image(nhwc)")
        self.refused("one entry for each", IMAGE, OTHER, mean_values="[1,2,3]")
        self.refused("one entry for each", layout="nhwc,nc")

    def test_refuses_numbers_that_fit_no_axis(self):
        self.refused("not clear which axis", floats(1, 3, 3, 3), mean_values=MEAN)
        self.refused("not clear which axis", mean_values="[1,2,3,4]")
        self.refused("not clear which axis", mean_values=MEAN, layout="n???")
        self.refused("with 4 channels", scale_values=SCALE, layout="nchw")
        self.refused("one axis of 3 channels", floats(1, 4, 4, 1), reverse_input_channels=True)
        self.refused("one axis of 3 channels", reverse_input_channels=True, layout="nchw")

    def test_refuses_numbers_that_do_not_fit_the_type(self):
        self.refused("needs floating-point", ints(4), mean_values=[1])
        self.refused("needs floating-point", BYTES, function=lambda x: [*cast_cubes(x), x + x], mean_values=[1])
        self.refused("needs an input with floating-point", ints(4), scale=2)
        self.refused("out of range", IMAGE.astype(np.float16), mean_values=[1e6])
        self.refused("out of range", scale=1e-60)

    def test_refuses_layouts_that_do_not_fit(self):
        self.refused("'x0.*does not fit a tensor of rank 4", layout="nc")
        self.refused("'y0.*does not fit a tensor of rank 4", layout="y0(nhwc->chw)")
        self.refused("name different axes", layout="nhwc->ndhw")
