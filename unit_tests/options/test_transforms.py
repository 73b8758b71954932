import unittest

from mo.errors import OptionError
from mo.options.parse import parse_options
from mo.options.transforms import LowLatency2, MakeStateful, parse_transforms

PAIRS = MakeStateful((("a:0", "b/c:1"), ("d", "e")))


class TransformsTest(unittest.TestCase):
    def test_each_form(self):
        stateful = ("MakeStateful", {"param_res_names": {"a:0": "b/c:1", "d": "e"}})
        for given, expected in [
            ("LowLatency2", [LowLatency2(True)]),
            (("LowLatency2",), [LowLatency2(True)]),
            ("LowLatency2[use_const_initializer=False]", [LowLatency2(False)]),
            ("LowLatency2[use_const_initializer=no]", [LowLatency2(False)]),
            (("LowLatency2", {"use_const_initializer": False}), [LowLatency2(False)]),
            ("""MakeStateful[param_res_names={'a:0':'b/c:1', "d": "e"}],LowLatency2""", [PAIRS, LowLatency2(True)]),
            (stateful, [PAIRS]),
            ([stateful, "LowLatency2"], [PAIRS, LowLatency2(True)]),
        ]:
            with self.subTest(given):
                self.assertEqual(list(parse_transforms(given)), expected)
                recorded = dict(parse_options({"input_model": "m", "transform": given}).parameters)["transform"]
                self.assertEqual(list(parse_transforms(recorded)), expected)

    def test_refusals(self):
        for given, message in [
            ("LowLatency2,Pruning", "Pruning is not supported"),
            ("LowLatency", "no transformation 'LowLatency'"),
            ("LowLatency2[use_const_initializer=1;steps=2]", "no argument 'steps'"),
            ("LowLatency2[use_const_initializer=maybe]", "neither true nor false"),
            ("LowLatency2[use_const_initializer]", "Cannot read"),
            ("MakeStateful", "needs the names"),
            ("MakeStateful[param_res_names={a:b}]", "needs the names"),
            (("MakeStateful", {"param_res_names": {"a": 1}}), "needs the names"),
            (3, "not a transformation"),
        ]:
            with self.subTest(given), self.assertRaisesRegex(OptionError, message):
                parse_transforms(given)

    def test_no_check_after_converting(self):
        with self.assertRaisesRegex(OptionError, "--transform and --check"):
            parse_options({"input_model": "m", "transform": "LowLatency2", "check": True})
