import unittest

from benchmarks.summary import METRICS, blocks, losses, mean_ratio, rewrite


class SummaryTest(unittest.TestCase):
    def test_means_are_geometric_and_losses_are_named(self):
        models = {
            "ahead": {metric: {"mo": 1, "ovc": 8} for metric in METRICS},
            "behind": {metric: {"mo": 4, "ovc": 2} for metric in METRICS},
        }
        texts = blocks({"setup": {}, "models": models, "failures": {"broken": "wrong answer"}, "scaling": {}})

        self.assertAlmostEqual(mean_ratio(models, "latency_ms"), 2)
        self.assertEqual(losses(models, "latency_ms"), [("behind", 0.5)])
        self.assertIn("| Worst model | 0.50x |", texts["headline"])
        self.assertIn("broken failed", texts["losses"])
        self.assertNotIn("scaling", texts)

    def test_workloads_are_in_no_mean_and_keep_their_failures(self):
        models = {"zoo": {metric: {"mo": 1, "ovc": 2} for metric in METRICS}}
        alone = {"figures": {metric: {"mo": 3} for metric in METRICS}, "failures": {"ovc": "cannot convert"}}
        texts = blocks({"setup": {}, "models": models, "failures": {}, "scaling": {}, "workloads": {"loop": alone}})

        self.assertIn("| Geometric mean | 2.00x |", texts["headline"])
        self.assertIn("| loop | 3.00 / - |", texts["workloads"])
        self.assertIn("- loop: `ovc` cannot convert.", texts["workloads"])

    def test_the_inference_mean_of_cases_leaves_out_short_and_failed_ones(self):
        def case(seconds, ours, theirs):
            figures = {"fp32_seconds": {"mo": 1, "ovc": seconds}, "latency_ms": {"mo": ours, "ovc": theirs}}
            return {"figures": figures, "failures": {}}

        cases = {"a": case(1, 0.1, 0.8), "b": case(2, 2, 1), "short": case(9, 0.001, 0.1)}
        cases["failed"] = case(50, 1, 50) | {"failures": {"mo": "does not give TensorFlow's answer"}}
        line = blocks({"setup": {}, "models": {}, "failures": {}, "scaling": {}, "cases": cases})["cases-headline"]

        self.assertIn("Conversion: 2.00x (median; worst 1.00x)", line)
        self.assertIn("the 2 that take at least 0.2 ms: 2.00x (geometric mean; worst 0.50x)", line)
        self.assertIn("`mo` fails on 1.", line)

    def test_a_model_that_tf2onnx_cannot_convert_is_named_and_in_no_mean(self):
        def outcome(failures, **figures):
            return {"figures": dict.fromkeys(["fp32_seconds", "fp32_mib", "latency_ms"], figures), "failures": failures}

        onnx = {"a": outcome({}, mo=1, tf2onnx=8), "b": outcome({}, mo=2, tf2onnx=1)}
        onnx["c"] = outcome({"tf2onnx": "cannot convert"}, mo=3)
        texts = blocks({"setup": {}, "models": {}, "failures": {}, "scaling": {}, "onnx": onnx, "onnx_setup": {}})

        self.assertEqual(texts.keys(), {"onnx", "onnx-headline"})
        for part in (
            "on 2 models",
            "conversion is 2.0x as fast, in 1/2.0",
            "worst model: 0.50x",
            "`tf2onnx` fails on c.",
        ):
            self.assertIn(part, texts["onnx-headline"])
        self.assertIn("| c | 3.00 / - | 3 / - | 3.0 / - |", texts["onnx"])

    def test_rewrites_only_between_its_markers(self):
        page = "a\n<!-- x -->\n{}\n<!-- /x -->\n<!-- y -->\nkept\n<!-- /y -->\n"

        self.assertEqual(rewrite(page.format("old"), "x", "new"), page.format("new"))
        with self.assertRaisesRegex(ValueError, "'z' markers"):
            rewrite(page, "z", "new")
