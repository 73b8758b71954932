import subprocess
import sys
import unittest

import numpy as np
from onnx import helper, numpy_helper

from mo.back.onnx.schema import attribute_proto, element_type, ir_version, newest_opset, tensor_proto
from mo.ir.types import bfloat16


class SchemaTest(unittest.TestCase):
    """The onnx package is the oracle."""

    def test_tensors(self):
        for dtype in map(np.dtype, [*"?bhiqBHIQefdFD", bfloat16()]):
            for array in np.arange(6).reshape(2, 3).astype(dtype).T, np.ones((), dtype), np.ones((0, 2), dtype):
                self.assertEqual(tensor_proto(array, "x"), numpy_helper.from_array(array, "x"))
        self.assertEqual(element_type(np.dtype(object)), helper.np_dtype_to_tensor_dtype(np.dtype(object)))

    def test_attributes(self):
        scalars = 0, True, np.int64(-3), 0.0, np.float32(0.5), "", "é", b"a\0"
        for value in *scalars, (1, 2), range(3), [1, 0.5], ["a", b"b"]:
            self.assertEqual(attribute_proto("a", value), helper.make_attribute("a", value), value)

    def test_ir_versions(self):
        for opset in range(17, newest_opset() + 1):
            self.assertEqual(ir_version(opset), helper.find_min_ir_version_for([helper.make_opsetid("", opset)]))

    def test_writing_needs_no_slow_import_and_the_package_can_follow(self):
        script = (
            "import sys, mo.back.onnx.writer; from mo.back.onnx.schema import messages;"
            "assert not {'onnx', 'ml_dtypes'} & sys.modules.keys();"
            "import onnx; onnx.ModelProto(graph=messages.GraphProto(node=[onnx.NodeProto()]))"
        )
        subprocess.run([sys.executable, "-c", script], check=True)
