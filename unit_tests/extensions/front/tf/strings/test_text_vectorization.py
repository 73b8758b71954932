import tempfile

import keras
import tensorflow as tf

import mo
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
        compiled = compile_model(mo.convert_model(folder))
        for texts in SENTENCES, noisy_strings(50), strings(b""):
            for got, want in zip(run_compiled(compiled, {"x": texts}), vectorize(texts), strict=True):
                assert_same(got, want.numpy(), 1e-6)

    def test_padded_words(self):
        self.check_layer(output_sequence_length=4)

    def test_ragged_characters(self):
        self.check_layer(split="character", standardize="lower", ragged=True)

    def test_tf_idf_of_ngrams(self):
        self.check_layer(output_mode="tf_idf", ngrams=2, standardize=None)
