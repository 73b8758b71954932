"""YOLO configs. The expected ports and attributes are those that Intel's 2024.6 gave for these graphs."""

import json
import unittest

import numpy as np
import tensorflow as tf

import mo
from mo.errors import OptionError
from unit_tests.utils.checkpoints import temporary_folder
from unit_tests.utils.oracle import assert_same, floats, run_model, run_tensorflow
from unit_tests.utils.yolo import graph_of, yolo_v1, yolo_v2, yolo_v3

IMAGE = floats(1, 32, 48, 3)
V3, TINY = "detector/yolo-v3", "detector/yolo-v3-tiny"
V3_HEADS = {
    f"{V3}/Conv_14/BiasAdd": ([1, 255, 8, 12], [3, 4, 5]),
    f"{V3}/Conv_22/BiasAdd": ([1, 255, 16, 24], [0, 1, 2]),
    f"{V3}/Conv_6/BiasAdd": ([1, 255, 4, 6], [6, 7, 8]),
}
TINY_HEADS = {
    f"{TINY}/Conv_12/BiasAdd": ([1, 255, 16, 24], [0, 1, 2]),
    f"{TINY}/Conv_9/BiasAdd": ([1, 255, 8, 12], [3, 4, 5]),
}
OWN_TINY = {"coords": 4, "num": 6, "mask": [0, 1, 2], "entry_points": [f"{TINY}/Reshape", f"{TINY}/Reshape_4"]}


def converted(graph, config, **flags):
    return mo.convert_model(graph, transformations_config=f"front/tf/{config}.json", **flags)


def ports(model):
    return [(port.get_names(), list(port.shape)) for port in model.to_openvino().outputs]


def names(head):
    return {f"{head}/YoloRegion", f"{head}/YoloRegion:0"}


def regions(model):
    """The layer before each output, which is where OpenVINO's demos look."""
    return [result.input_value(0).node for result in model.to_openvino().get_results()]


def source_tensors(graph_def, tensors, image):
    with tf.Graph().as_default() as graph:
        tf.import_graph_def(graph_def, name="")
    return run_tensorflow(graph, [f"{name}:0" for name in tensors], {f"{graph_def.node[0].name}:0": image})


def activated(head, anchors, on_scores):
    """What an application computes from TensorFlow's NHWC head, as NCHW."""
    xy, size, objectness, scores = np.split(head.reshape(*head.shape[:3], anchors, -1), [2, 4, 5], -1)
    fields = np.concatenate([tf.sigmoid(xy), size, tf.sigmoid(objectness), on_scores(scores)], -1)
    return fields.reshape(head.shape).transpose(0, 3, 1, 2)


class YoloTest(unittest.TestCase):
    def config(self, entry_id="TFYOLOV3", **attributes):
        path = f"{temporary_folder(self)}/own.json"
        with open(path, "w") as file:
            json.dump([{"id": entry_id, "match_kind": "general", "custom_attributes": attributes}], file)
        return path

    def assert_v3(self, model, graph, heads, image, fed=None):
        results = run_model(model, {model.inputs[0].name: image if fed is None else fed})
        for got, head in zip(results, source_tensors(graph, heads, image), strict=True):
            assert_same(got, activated(head, 3, tf.sigmoid))

    def test_v1_keeps_its_vector(self):
        for config, length in ("yolo_v1", 1715), ("yolo_v1_tiny", 1470):
            model, image = converted(graph := yolo_v1(length), config), floats(1, 8, 8, 3)
            self.assertEqual(ports(model), [(names("output"), [1, length])])
            assert_same(run_model(model, {"input:0": image})[0], source_tensors(graph, ["output"], image)[0])

    def test_v2(self):
        model = converted(graph := yolo_v2(), "yolo_v2")
        self.assertEqual(ports(model), [(names("output"), [1, 40800])])
        (layer,) = regions(model)
        self.assertEqual((layer.get_type_name(), layer.friendly_name), ("RegionYolo", "output/YoloRegion"))
        attributes = layer.get_attributes()
        np.testing.assert_allclose(attributes.pop("anchors")[::9], [0.57273, 9.16828], 1e-6)
        self.assertEqual(
            attributes, {"axis": 1, "end_axis": 3, "coords": 4, "classes": 80, "num": 5, "do_softmax": True, "mask": []}
        )
        # In two steps, because the many tiny scores would set the scale for the convolutions' rounding too.
        (head,) = run_model(mo.convert_model(graph, output="output"), {"input:0": IMAGE})
        assert_same(head, source_tensors(graph, ["output"], IMAGE)[0])
        want = activated(head, 5, tf.nn.softmax)
        assert_same(run_model(model, {"input:0": IMAGE})[0], want.reshape(1, -1))

    def test_v2_ends_at_the_given_output(self):
        model = converted(yolo_v2(), "yolo_v2", output="1-conv/BiasAdd")
        self.assertEqual(ports(model), [(names("1-conv/BiasAdd"), [1, 40800])])

    def test_v3_in_both_layouts(self):
        for config, heads in ("yolo_v3", V3_HEADS), ("yolo_v3_tiny", TINY_HEADS):
            for layout in "NHWC", "NCHW":
                with self.subTest(config=config, layout=layout):
                    model = converted(yolo_v3(heads is TINY_HEADS, layout), config)
                    self.assertEqual(ports(model), [(names(head), shape) for head, (shape, _) in heads.items()])
                    found = [layer.get_attributes() for layer in regions(model)]
                    self.assertEqual([x["mask"] for x in found], [mask for _, mask in heads.values()])
                    self.assertEqual({(x["num"], len(x["anchors"])) for x in found}, {(3 * len(heads), 6 * len(heads))})
                    self.assert_v3(model, yolo_v3(heads is TINY_HEADS), heads, IMAGE)

    def test_a_grid_as_large_as_the_channels(self):
        config, shape = self.config(classes=1, **OWN_TINY), (1, 36, 36, 3)
        for layout in "NHWC", "NCHW":
            model = mo.convert_model(yolo_v3(True, layout, 1, shape), transformations_config=config)
            self.assertEqual(ports(model)[0][1], [1, 18, 18, 18])
            self.assert_v3(model, yolo_v3(True, "NHWC", 1, shape), TINY_HEADS, floats(*shape))
        with self.assertRaisesRegex(OptionError, "needs 18 channels"):
            config = self.config("TFYOLO", classes=1, coords=4, num=3, do_softmax=1)
            mo.convert_model(yolo_v2(shape=(1, 72, 72, 3)), transformations_config=config)

    def test_other_shapes(self):
        graph, image = yolo_v3(True, shape=(None, None, None, 3)), floats(2, 16, 24, 3)
        path = converted(graph, "yolo_v3_tiny", input_shape=[1, 32, 48, 3]).save(f"{temporary_folder(self)}/model")
        for model in (
            converted(graph, "yolo_v3_tiny"),
            converted(graph, "yolo_v3_tiny", batch=2),
            converted(graph, "yolo_v3_tiny", input_shape=image.shape),
            mo.read_model(path).reshape({"inputs": image.shape}),
        ):
            self.assert_v3(model, graph, TINY_HEADS, image)

    def test_preprocessing_and_new_names(self):
        flags = {"scale": 255, "reverse_input_channels": True, "layout": "nhwc->nchw", "output_names": "fine,coarse"}
        model = converted(graph := yolo_v3(True), "yolo_v3_tiny", output="output_boxes", **flags)
        self.assertEqual([port.name for port in model.outputs], ["fine", "coarse"])
        self.assertIn("--output has no effect", "".join(model.warnings))
        self.assert_v3(model, graph, TINY_HEADS, IMAGE, 255 * IMAGE[..., ::-1].transpose(0, 3, 1, 2))

    def test_warns_of_a_bias_that_is_left_out(self):
        config = self.config(classes=80, **OWN_TINY | {"entry_points": [f"{TINY}/Conv_9/BiasAdd"]})
        model = mo.convert_model(yolo_v3(True), transformations_config=config)
        self.assertEqual(ports(model), [(names(f"{TINY}/Conv_9/Conv2D"), [1, 255, 8, 12])])
        self.assertIn("the bias is left out", "".join(model.warnings))

    def test_refuses_a_config_that_does_not_fit(self):
        for graph, config, message in [
            (yolo_v3(), "yolo_v3_voc", r"Conv_6/BiasAdd:0' is f32\[1,4,6,255\].* 75 channels.*20 classes"),
            (yolo_v3(), "yolo_v3_tiny", f"entry point '{TINY}/Reshape' is not in the model"),
            (yolo_v3(), "yolo_v2", "'output_boxes:0'.* rank 4"),
            (yolo_v2(), "yolo_v2_voc", "125 channels"),
            (yolo_v2(), "yolo_v1", "dense layer"),
            (yolo_v1(), "yolo_v1", "35 numbers for each cell"),
            (graph_of(lambda x: tf.cast(x, tf.int32)), "yolo_v2", "floating-point"),
            (graph_of(tf.nn.relu, (1, 125, 2, 125)), "yolo_v2_voc", "NHWC from NCHW"),
        ]:
            with self.subTest(message), self.assertRaisesRegex(OptionError, message):
                converted(graph, config)
        for points, message in (["inputs"], "no inputs"), ([f"{TINY}/Shape", f"{TINY}/Shape_1"], "the same tensor"):
            config = self.config(classes=80, **OWN_TINY | {"entry_points": points})
            with self.assertRaisesRegex(OptionError, message):
                mo.convert_model(yolo_v3(True, shape=(None, 8, 8, 3)), transformations_config=config)

    def test_check_and_testcase(self):
        for graph, config in (yolo_v1(), "yolo_v1_tiny"), (yolo_v2(), "yolo_v2"), (yolo_v3(), "yolo_v3"):
            with self.subTest(config):
                flags, folder = {"transformations_config": f"{config}.json", "scale": 2}, temporary_folder(self)
                report = mo.check(graph, **flags)
                self.assertTrue(report["agrees"], report["conclusion"])
                mo.testcase(graph, folder, **flags)
                self.assertTrue(mo.check(folder)["agrees"])
