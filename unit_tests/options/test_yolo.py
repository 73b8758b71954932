"""The YOLO entries of a config."""

import unittest

from mo.errors import OptionError
from mo.options.yolo import Yolo, read_yolo

V2 = {"classes": 2, "coords": 4, "num": 1, "do_softmax": 1, "anchors": [1, 2.5]}
V3 = {"classes": 2, "coords": 4, "num": 2, "anchors": [1, 2, 3, 4], "masks": [[1], [0]], "entry_points": ["a", "b"]}


def changed(attributes, **changes):
    return {key: value for key, value in (attributes | changes).items() if value is not None}


class ReadYoloTest(unittest.TestCase):
    def test_each_version(self):
        self.assertEqual(read_yolo("TFYOLO", V2), Yolo(2, 1, True, (1, 2.5)))
        self.assertEqual(read_yolo("TFYOLOV3", V3), Yolo(2, 2, False, (1, 2, 3, 4), ((1,), (0,)), ("a", "b")))
        self.assertTrue(read_yolo("TFYOLO", changed(V2, do_softmax=0, anchors=None)).is_v1)
        self.assertFalse(read_yolo("TFYOLO", changed(V2, do_softmax=0, mask=[0])).is_v1)

    def test_one_mask_serves_every_head(self):
        yolo = read_yolo("TFYOLOV3", changed(V3, masks=None, mask=[0, 1]))
        self.assertEqual([yolo.mask(0), yolo.mask(1)], [(0, 1), (0, 1)])

    def test_a_bad_attribute_is_named(self):
        for key, values in {
            "classes": [None, 0, "80", True, 2.5, 2**40],
            "num": [None, -1],
            "coords": [None, 1],
            "do_softmax": ["yes", 2, []],
            "axis": [2],
            "end_axis": [2],
            "anchors": [[1], [[1, 2]], "1,2", [1, float("nan")], [0, 1]],
            "masks": [None, [[0]], [0, 1], [[0], []], [[0], [2]], [[0], [-1]], 3],
            "entry_points": [None, [], "a", ["a", "a"], [1, 2]],
        }.items():
            for value in values:
                with self.subTest(key=key, value=value), self.assertRaisesRegex(OptionError, f"'{key}' of TFYOLOV3"):
                    read_yolo("TFYOLOV3", changed(V3, **{key: value}))
        with self.assertRaisesRegex(OptionError, "'mask' of TFYOLOV3"):
            read_yolo("TFYOLOV3", changed(V3, masks=None, mask=[]))
        with self.assertRaisesRegex(OptionError, "'do_softmax' of TFYOLO must be 0 or 1, but is missing"):
            read_yolo("TFYOLO", changed(V2, do_softmax=None))
