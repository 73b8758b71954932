"""The advice for an op that TensorFlow lacks, followed on the command line with a library that is compiled here."""

import contextlib
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import tensorflow as tf

from mo.cli.main import main
from unit_tests.cli.test_flags import printed
from unit_tests.utils.oracle import build_graph, floats

# Against TensorFlow's C API, whose headers compile in a moment.
KERNEL = """
#include "tensorflow/c/kernels.h"
#include "tensorflow/c/ops.h"

static void compute(void*, TF_OpKernelContext* context) {
  TF_Status* status = TF_NewStatus();
  TF_Tensor* x;
  TF_GetInput(context, 0, &x, status);
  int64_t count = TF_Dim(x, 0);
  TF_Tensor* y = TF_AllocateOutput(context, 0, TF_FLOAT, &count, 1, count * sizeof(float), status);
  for (int64_t n = 0; n < count; n++) ((float*)TF_TensorData(y))[n] = 3 * ((float*)TF_TensorData(x))[n];
  TF_DeleteTensor(x);
  TF_DeleteTensor(y);
  TF_DeleteStatus(status);
}

__attribute__((constructor)) static void register_op() {
  TF_Status* status = TF_NewStatus();
  TF_OpDefinitionBuilder* op = TF_NewOpDefinitionBuilder("TimesThree");
  TF_OpDefinitionBuilderAddInput(op, "x: float");
  TF_OpDefinitionBuilderAddOutput(op, "y: float");
  TF_OpDefinitionBuilderSetShapeInferenceFunction(op, TF_ShapeInferenceContextSetUnknownShape);
  TF_RegisterOpDefinition(op, status);
  TF_RegisterKernelBuilder("TimesThree", TF_NewKernelBuilder("TimesThree", "CPU", nullptr, compute, nullptr), status);
  TF_DeleteStatus(status);
}
"""
EXTENSION = """
from mo.front.extractor import extractor

@extractor("TimesThree")
def times(b, node, x):
    return b.mul(x, {})
"""
FLAG = "--tensorflow_custom_layer_libraries"


class OpLibrariesTest(unittest.TestCase):
    def setUp(self):
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))
        graph, _ = build_graph(lambda x: tf.abs(tf.tanh(x, name="before"), name="custom"), [floats(5)], [(5,)])
        graph_def = graph.as_graph_def()
        node = next(node for node in graph_def.node if node.name == "custom")
        node.op = "TimesThree"
        node.ClearField("attr")
        Path("net.pb").write_bytes(graph_def.SerializeToString())
        Path("right.py").write_text(EXTENSION.format(3))
        Path("wrong.py").write_text(EXTENSION.format(2))

    def mo(self, line, status=0):
        with printed() as text:
            self.assertEqual(main(line.split()), status, text.getvalue())
        return text.getvalue()

    @unittest.skipUnless(shutil.which("g++"), "needs a C++ compiler")
    def test_the_advice_works(self):
        commands = "check net.pb --extensions right.py", "testcase net.pb -o case --extensions right.py"
        for command in commands:
            self.assertRegex(self.mo(command, 1), rf"(?s)'custom'.*{FLAG}.*--output")
            self.mo(f"{command} --output before")
        Path("ops.cc").write_text(KERNEL)
        # Linking with TensorFlow's library is slow. An empty one records the same name, which is already loaded.
        subprocess.run(["g++", "-shared", "-xc", "/dev/null", "-o", "libtensorflow_framework.so.2"], check=True)
        flags = [*tf.sysconfig.get_compile_flags(), "-Wl,--no-as-needed", "-L.", "-l:libtensorflow_framework.so.2"]
        subprocess.run(["g++", "-shared", "-fPIC", "ops.cc", "-o", "ops.so", *flags], check=True)
        for command in commands:
            self.mo(f"{command} {FLAG} ops.so")
        self.mo("check case")
        self.assertIn("custom", self.mo(f"check net.pb --extensions wrong.py {FLAG} ops.so", 3))

    def test_what_is_no_library_is_refused_by_name(self):
        for path in "gone.so", "net.pb":
            self.assertIn(f"cannot load {path!r}", self.mo(f"check net.pb --extensions right.py {FLAG} {path}", 1))
