"""Intel's command lines for detectors: its ports, with TensorFlow's detections in them."""

import json
import tempfile
import unittest
from pathlib import Path

import numpy as np
import tensorflow as tf

import mo
from mo.errors import OptionError
from unit_tests.utils import detectors
from unit_tests.utils.oracle import assert_same, floats, ints, run_model, run_tensorflow

v1 = tf.compat.v1
NAMES = ["detection_boxes", "detection_scores", "detection_classes", "num_detections"]
PIPELINE = "tensorflow_object_detection_api_pipeline_config"
FIXED = "image_resizer { fixed_shape_resizer { height: 16 width: 20 } }"
KEEPING = "image_resizer { keep_aspect_ratio_resizer { min_dimension: 16 max_dimension: 24 %s } }"
SSD = "front/tf/ssd_v2_support.json"
RETINANET = [f"filtered_detections/map/TensorArrayStack{n}/TensorArrayGatherV3" for n in ("", "_1", "_2")]


def graph_of(function, names, image="image_tensor", dtype=tf.uint8):
    with tf.Graph().as_default() as graph:
        for name, y in zip(names, function(v1.placeholder(dtype, [None, None, None, 3], image)), strict=True):
            tf.identity(y, name)
    return graph


def two_stage(images):
    boxes, scores, labels, counts, _ = detectors.two_stage(images)
    return boxes, scores, labels + 1, tf.cast(counts, tf.float32)


def with_masks(images):
    boxes, *rest = two_stage(images)
    return boxes, *rest, tf.sigmoid(tf.reshape(tf.tensordot(boxes, floats(4, 6), 1), [-1, 8, 2, 3]))


def in_pixels(images):
    """Boxes as (ymin, xmin, ymax, xmax), scores, labels from 1, and which rows hold a detection."""
    boxes, scores, labels, counts = detectors.single_shot(images)
    size = tf.cast(tf.tile(tf.shape(images)[1:3], [2]), tf.float32)
    return boxes * size, scores, labels, tf.sequence_mask(counts, 8)


def retinanet(images):
    boxes, scores, labels, found = in_pixels(images)
    boxes, labels = tf.gather(boxes, [1, 0, 3, 2], axis=2), tf.cast(labels, tf.int32) - 1
    return tf.where(found[..., None], boxes, -1.0), tf.where(found, scores, -1.0), tf.where(found, labels, -1)


def automl(images):
    boxes, scores, labels, _ = in_pixels(images)
    return [tf.concat([tf.zeros_like(scores)[..., None], boxes, tf.stack([scores, labels], 2)], 2)]


def images_of(*shape):
    """Some are dark, and so have fewer detections."""
    return (ints(*shape, 3, low=0, high=256) // np.arange(1, shape[0] * 4, 4)[:, None, None, None]).astype(np.uint8)


def rows_of(boxes, scores, labels, counts, first_label=1):
    rows = [
        [n, labels[n, k] - 1 + first_label, scores[n, k], *boxes[n, k, [1, 0, 3, 2]]]
        for n, count in enumerate(counts.astype(int))
        for k in range(count)
    ]
    return np.float32((rows + [[-1] + [0] * 6] + [[0] * 7] * scores.size)[: scores.size])


def ports(model):
    network = model.to_openvino()
    return [
        (sorted(port.names), f"{port.element_type.to_string()}{port.partial_shape}")
        for port in (*network.inputs, *network.outputs)
    ]


class DetectorTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        cls.ssd = graph_of(detectors.single_shot, NAMES)

    def written(self, text, encoding="utf-8"):
        path = self.folder / f"{len(list(self.folder.iterdir()))}.config"
        path.write_text(text, encoding)
        return path

    def pipeline(self, body, kind="ssd", encoding="utf-8"):
        text = f"# a comment\nmodel {{ {kind} {{ num_classes: 3 loss {{ a: [1, 2] }} {body} }} }}\ntrain_config {{ }}"
        return {PIPELINE: self.written(text, encoding)}

    def config(self, *entries, encoding="utf-8"):
        return self.written(json.dumps([{"id": x} if isinstance(x, str) else x for x in entries]), encoding)

    def converted(self, graph, config=None, **flags):
        return mo.convert_model(graph.as_graph_def(), transformations_config=config, **flags)

    def expected(self, graph, images, **options):
        return rows_of(*run_tensorflow(graph, [f"{name}:0" for name in NAMES], {"image_tensor:0": images}), **options)

    def assert_checks(self, graph, images, config=None, **flags):
        np.save(path := self.folder / "images.npy", images)
        report = mo.check(graph.as_graph_def(), transformations_config=config, input_data=path, **flags)
        self.assertEqual(report["verdict"], "agrees", report["conclusion"])


class ObjectDetectionApiTest(DetectorTest):
    def test_ssd(self):
        model = self.converted(self.ssd, SSD, **self.pipeline(FIXED), output=NAMES[::-1])
        self.assertIn("does not exist, so the settings of Intel's ssd_v2_support.json are used", model.warnings[0])
        names = "DetectionOutput", "StatefulPartitionedCall/Identity", "detection_boxes"
        self.assertEqual(
            ports(model),
            [
                (["image_tensor", "image_tensor:0"], "u8[1,16,20,3]"),
                ([name + port for name in names for port in ("", ":0")], "f32[1,1,8,7]"),
            ],
        )
        counts = set()
        grey = np.full((2, 16, 20, 3), 127, np.uint8)  # has no detections
        for images in images_of(1, 16, 20), np.concatenate([grey, images_of(2, 16, 20)]), grey:
            (got,) = run_model(model.reshape({"image_tensor": images.shape}), {"image_tensor": images})
            assert_same(got, self.expected(self.ssd, images)[None, None], 1e-4)
            counts.add(np.count_nonzero(got[..., 2]) / got.shape[2])
        self.assertTrue({0, 1} < counts, f"{counts}: none, all and some of the rows must be filled")

    def test_a_saved_model_of_tensorflow_2(self):
        module = tf.Module()
        signature = [tf.TensorSpec([1, None, None, 3], tf.uint8, "input_tensor")]
        module.f = tf.function(lambda x: dict(zip(NAMES, detectors.single_shot(x), strict=True), raw=x), signature)
        tf.saved_model.save(module, saved := str(self.folder / "saved"), module.f)
        flags = self.pipeline(f"{KEEPING % 'pad_to_max_dimension: true'} add_background_class: false")
        model = mo.convert_model(saved, transformations_config=r"tf\efficient_det_support_api_v2.4.json", **flags)
        self.assertEqual(ports(model)[0], (["input_tensor", "input_tensor:0"], "u8[1,24,24,3]"))
        (got,) = run_model(model, {"input_tensor": (images := images_of(1, 24, 24))})
        assert_same(got[0, 0], self.expected(self.ssd, images, first_label=0), 1e-4)

    def test_faster_rcnn_and_rfcn(self):
        graph, images = graph_of(two_stage, NAMES), images_of(2, 16, 16)
        flags = self.pipeline(KEEPING % "", "faster_rcnn") | {"batch": 2, "reverse_input_channels": True}
        for config in "faster_rcnn_support_api_v1.15.json", "rfcn_support.json":
            model = self.converted(graph, config, **flags)
            self.assertEqual(
                ports(model)[1:],
                [
                    (["image_info", "image_info:0"], "f32[1,3]"),
                    (["detection_output", "detection_output:0"], "f32[1,1,16,7]"),
                ],
            )
        self.assertEqual(model.outputs[0].shape, (1, 1, 16, 7))
        (got,) = run_model(model, {"image_tensor": images[..., ::-1], "image_info": np.float32([[16, 16, 1]])})
        assert_same(got[0, 0], self.expected(graph, images), 1e-4)

    def test_mask_rcnn(self):
        graph, images = graph_of(with_masks, [*NAMES, "detection_masks"]), images_of(2, 16, 16)
        flags = self.pipeline(KEEPING % "", "faster_rcnn") | {"batch": 2}
        model = self.converted(graph, "mask_rcnn_support.json", **flags)
        self.assertEqual(
            ports(model)[2:],
            [(["masks", "masks:0"], "f32[16,3,2,3]"), (["reshape_do_2d", "reshape_do_2d:0"], "f32[16,7]")],
        )
        masks, rows = run_model(model, {"image_tensor": images, "image_info": np.zeros((1, 3), "f")})
        assert_same(rows, self.expected(graph, images), 1e-4)
        own, counts = run_tensorflow(graph, ["detection_masks:0", "num_detections:0"], {"image_tensor:0": images})
        own = np.concatenate([x[: int(count)] for x, count in zip(own, counts, strict=True)])
        assert_same(masks[np.arange(len(own)), rows[: len(own), 1].astype(int) - 1], own, 1e-4)
        self.assert_checks(graph, images, "mask_rcnn_support.json", **flags)
        with self.assertRaisesRegex(OptionError, "number of classes is not known"):
            self.converted(graph, "mask_rcnn_support.json")

    def test_the_size_of_the_input(self):
        for resizer, flags, shape in [
            (FIXED, {"input_shape": [2, 30, 10, 3]}, (2, 30, 10, 3)),
            (KEEPING % "", {"input_shape": [1, 32, 40, 3]}, (1, 16, 20, 3)),
            (KEEPING % "", {"input": "image_tensor[1,48,12,3]"}, (1, 24, 6, 3)),
            (KEEPING % "", {"input_shape": [1, -1, -1, 3]}, (1, None, None, 3)),
            ("image_resizer { fixed_shape_resizer { } }", {}, (1, 300, 300, 3)),
            ("image_resizer { identity_resizer { } }", {}, (1, None, None, 3)),
        ]:
            with self.subTest(resizer, **flags):
                self.assertEqual(
                    self.converted(self.ssd, SSD, **self.pipeline(resizer), **flags).inputs[0].shape, shape
                )


class PixelBoxesTest(DetectorTest):
    def test_retinanet_and_automl(self):
        images = images_of(3, 12, 20)
        for function, names, config, name, image in [
            (retinanet, RETINANET, "retinanet.json", "DetectionOutput", "input_1"),
            (automl, ["detections"], self.config("AutomlEfficientDet"), "detections", "image_arrays"),
        ]:
            with self.subTest(name):
                graph = graph_of(function, names, image)
                model = self.converted(graph, config, input_shape=images.shape)
                self.assertEqual(ports(model)[1], ([name, f"{name}:0"], "f32[1,1,24,7]"))
                (got,) = run_model(model, {image: images.astype(model.inputs[0].dtype)})
                assert_same(got[0, 0], self.expected(self.ssd, images, first_label=0), 1e-4)
                self.assert_checks(graph, images, config, input_shape=images.shape)

    def test_automl_takes_floats_unless_another_type_is_given(self):
        graph, images = graph_of(automl, ["detections"], "image_arrays"), images_of(2, 12, 20)
        model = self.converted(graph, "automl_efficientdet.json", input_shape=images.shape)
        self.assertEqual(ports(model)[0][1], "f32[2,12,20,3]")
        (got,) = run_model(model, {"image_arrays": images.astype(np.float32)})
        assert_same(got[0, 0], self.expected(self.ssd, images, first_label=0), 1e-4)
        report = mo.check(
            graph.as_graph_def(), transformations_config="automl_efficientdet.json", input_shape=images.shape
        )
        self.assertEqual(report["verdict"], "agrees", report["conclusion"])
        model = self.converted(graph, "automl_efficientdet.json", input="image_arrays[2,12,20,3]{u8}")
        self.assertEqual(ports(model)[0][1], "u8[2,12,20,3]")

    def test_other_end_points(self):
        config = self.config({"id": "RetinaNetFilteredDetectionsReplacement", "instances": {"end_points": [*"abc"]}})
        (got,) = run_model(self.converted(graph_of(retinanet, "abc"), config), {"image_tensor": images_of(2, 9, 9)})
        assert_same(got[0, 0], self.expected(self.ssd, images_of(2, 9, 9), first_label=0), 1e-4)


class WithoutConfigTest(DetectorTest):
    def test_standard_names_and_named_tensors(self):
        images, other = images_of(3, 10, 14), graph_of(detectors.single_shot, "abcd")
        for graph, output in (self.ssd, None), (other, "a,b,c,d"), (other, "a,b,c"):
            with self.subTest(output):
                model = self.converted(graph, detection_output=True, output=output)
                self.assertEqual([port.name for port in model.outputs], ["detection_output"])
                (got,) = run_model(model, {"image_tensor:0": images})
                assert_same(got[0, 0], self.expected(self.ssd, images), 1e-4)

    def test_other_outputs_stay_beside_it(self):
        model = self.converted(self.ssd, detection_output=True, output="Relu6", output_names="rows,features")
        self.assertEqual([port.name for port in model.outputs], ["rows", "features"])
        self.assert_checks(self.ssd, images_of(2, 9, 9), detection_output=True, output="Relu6")

    def test_tensors_that_are_no_detections(self):
        graph = graph_of(detectors.single_shot, "abcd")
        for output, message in [
            (None, "has no 'detection_boxes'"),
            ("a,b", "cannot repack the 2 tensors"),
            ("b,a,c,d", r"Node 'b'.*must be floats of the shape \[batch, rows, 4\]"),
        ]:
            with self.subTest(output), self.assertRaisesRegex(OptionError, message):
                self.converted(graph, detection_output=True, output=output)


class ConfigFileTest(DetectorTest):
    IDS = "ObjectDetectionAPIPreprocessorReplacement", "ObjectDetectionAPISSDPostprocessorReplacement"

    def test_files_as_editors_save_them(self):
        for encoding in "utf-8", "utf-8-sig", "utf-16":
            flags = {"tensorflow_use_custom_operations_config": self.config(*self.IDS, encoding=encoding)}
            model = self.converted(self.ssd, **flags, **self.pipeline(FIXED, encoding=encoding))
            self.assertEqual((model.inputs[0].shape, model.outputs[0].name), ((1, 16, 20, 3), "DetectionOutput"))

    def test_refusals(self):
        for flags, message in [
            ({"config": self.config(*self.IDS, "MyReplacement")}, "the id 'MyReplacement' in .* is not supported"),
            ({"config": self.config(self.IDS[0])}, "no id in .* replaces the model's post-processing"),
            ({"config": self.written("[{")}, "is not valid JSON: .* line 1"),
            ({"config": self.written('{"id": 3}')}, "must hold a list of objects"),
            ({"config": self.folder}, "cannot read"),
            ({"config": "front/tf/mine.json"}, "mine.json does not exist"),
            ({"config": "retinanet.json"}, "has no 'filtered_detections/"),
            ({"config": SSD, "detection_output": True}, "cannot be used together"),
            ({"config": SSD, PIPELINE: "absent.config"}, "cannot read absent.config"),
            ({"config": SSD, PIPELINE: self.written("model { ssd {")}, "ends too early"),
            ({"config": SSD, PIPELINE: self.written("item { id: 1 }")}, "must describe one model"),
        ]:
            with self.subTest(message), self.assertRaisesRegex(OptionError, message):
                self.converted(self.ssd, **flags)
