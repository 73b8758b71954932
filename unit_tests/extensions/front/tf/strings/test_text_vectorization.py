import tempfile

import keras
import tensorflow as tf

import mo
from unit_tests.utils.onnx_runtime import onnx_session, run_session
from unit_tests.utils.oracle import assert_same, compile_model, run_compiled
from unit_tests.utils.text import SENTENCES, TextTest, noisy_strings, strings


class TextVectorizationTest(TextTest):
    def check_layer(self, **options):
        layer = keras.layers.TextVectorization(**options)
        layer.adapt(tf.constant(SENTENCES))

        @tf.function(input_signature=[tf.TensorSpec([None], tf.string, "x")], autograph=False)
        def vectorize(x):
            return tf.nest.flatten(layer(x), expand_composites=True)

        module = tf.Module()
        module.layer, module.vectorize = layer, vectorize
        folder = self.enterContext(tempfile.TemporaryDirectory())
        tf.saved_model.save(module, folder, signatures=vectorize)
        model = mo.convert_model(folder)
        compiled, session = compile_model(model), onnx_session(model)
        for texts in SENTENCES, noisy_strings(50), strings(b""):
            for results in run_compiled(compiled, {"x": texts}), run_session(session, model, {"x": texts}):
                for got, want in zip(results, vectorize(texts), strict=True):
                    assert_same(got, want.numpy(), 1e-6)
        return model

    def test_padded_words(self):
        self.check_layer(output_sequence_length=4)

    def test_plain_words_need_no_bytes_in_onnx(self):
        self.assertNotIn("Loop", {node.op_type for node in self.check_layer(standardize=None).to_onnx().graph.node})

    def test_ragged_characters(self):
        self.check_layer(split="character", standardize="lower", ragged=True)

    def test_tf_idf_of_ngrams(self):
        self.check_layer(output_mode="tf_idf", ngrams=2, standardize=None)
