import numpy as np
from flatbuffers import flexbuffers

import mo
from mo.errors import ConversionError
from unit_tests.utils.lite import LiteGraph, LiteTest, run_litert
from unit_tests.utils.oracle import DYNAMIC, STATIC, covers

DEFAULTS = {"max_detections": 12, "max_classes_per_detection": 1, "num_classes": 3}
DEFAULTS |= {"nms_score_threshold": 0.25, "nms_iou_threshold": 0.4}
DEFAULTS |= {"y_scale": 10.0, "x_scale": 8.0, "h_scale": 5.0, "w_scale": 4.0}


def detector(g, boxes=60, columns=4, code=4, quantized=False, shift=0, **changes):
    random = np.random.default_rng(0)
    if quantized:  # with many equal scores, and some that equal the threshold
        codes = g.input(random.integers(0, 256, (1, boxes, code), np.uint8), scale=0.02, zero_point=128)
        scores = g.input(random.integers(0, 5, (1, boxes, columns), np.uint8), scale=0.125)
        anchors = g.const(random.integers(50, 200, (boxes, 4), np.uint8), scale=1 / 256)
    else:
        codes = g.input(random.standard_normal((1, boxes, code), np.float32))
        scores = g.input(random.random((1, boxes, columns), np.float32) + np.float32(shift))
        anchors = g.const(random.uniform(0.2, 0.8, (boxes, 4)).astype(np.float32))
    given = flexbuffers.Dumps(DEFAULTS | changes)
    return g.finish(g.op("TFLite_Detection_PostProcess", [codes, scores, anchors], given, [g.tensor() for _ in "bcsn"]))


def with_unset_rows_cleared(answer, settings):
    settings = DEFAULTS | settings
    rows, per_box = np.arange(answer[1].size), settings["max_classes_per_detection"]
    if settings.get("use_regular_nms"):
        is_unset = rows >= settings["max_detections"]
    else:
        is_unset = (rows // per_box >= answer[3]) | (rows % per_box >= settings["num_classes"])
    for output in answer[:3]:
        output[0, is_unset] = 0
    return answer


class DetectionTest(LiteTest):
    def check_cases(self, cases, **common):
        for index, case in enumerate(cases):
            with self.subTest(case):
                g = LiteGraph(dynamic=index % 2)
                content = detector(g, **case, **common)
                answer = with_unset_rows_cleared(run_litert(content, [g.feed])[0], case | common)
                model = self.compare(content, [g.feed], DYNAMIC if g.dynamic else STATIC, answers=[answer])
                self.assertEqual([tuple(port.shape) for port in model.outputs], [x.shape for x in answer])

    CASES = (
        {},
        {"columns": 3, "code": 6, "boxes": 5},
        {"nms_score_threshold": 2.0},
        {"max_classes_per_detection": 2, "nms_score_threshold": 0.95},
        {"max_classes_per_detection": 5},
        {"shift": -5, "nms_score_threshold": -4.5, "max_detections": 100},
        {"quantized": True, "max_detections": 100},
        {"quantized": True, "max_detections": 200, "nms_score_threshold": 0.0, "num_classes": 1, "columns": 1},
    )

    @covers("TFL.Custom.TFLite_Detection_PostProcess")
    def test_fast_nms(self):
        self.check_cases(self.CASES)

    def test_regular_nms(self):
        self.check_cases([*self.CASES, {"detections_per_class": 2}], use_regular_nms=True)

    def test_bad_options(self):
        for case, text in [
            ({"num_classes": 2}, "does not fit 2 classes"),
            ({"max_detections": -1}, "must be positive"),
            ({"y_scale": None}, "'y_scale' is missing"),
        ]:
            with self.assertRaisesRegex(ConversionError, text):
                mo.convert_model(detector(LiteGraph(), **case))
