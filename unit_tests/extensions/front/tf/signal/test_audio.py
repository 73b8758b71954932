import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats

raw = tf.raw_ops


class SpectrogramTest(OracleTest):
    @covers("AudioSpectrogram")
    def test_windows_and_strides(self):
        def function(x):
            settings = (16, 4, False), (30, 10, True), (5, 9, False), (2, 1, True)
            return [raw.AudioSpectrogram(input=x, window_size=w, stride=s, magnitude_squared=m) for w, s, m in settings]

        self.check(function, floats(100, 2), also=[[floats(30, 1)], [floats(7, 3)]])

    def test_a_sound_shorter_than_the_window(self):
        self.check(lambda x: raw.AudioSpectrogram(input=x, window_size=16, stride=4), floats(9, 1))


class MfccTest(OracleTest):
    @covers("Mfcc")
    def test_filter_banks(self):
        def function(x):
            narrow = {"lower_frequency_limit": 300, "filterbank_channel_count": 10, "dct_coefficient_count": 10}
            return [
                raw.Mfcc(spectrogram=x, sample_rate=16000),
                raw.Mfcc(spectrogram=x, sample_rate=8000, lower_frequency_limit=0),
                raw.Mfcc(spectrogram=x, sample_rate=44100, upper_frequency_limit=7600, **narrow),
            ]

        energy = floats(2, 3, 257, low=0, high=9)
        energy[0, 0] = 0
        self.check(function, energy, dynamic=[[None, None, 257]], tolerance=1e-4)

    def test_refusals(self):
        energy = np.ones([1, 2, 65], np.float32)
        unknown_rate = self.refusal(lambda x, rate: raw.Mfcc(spectrogram=x, sample_rate=rate), energy, 16000)
        self.assertIn("the sample rate must be known", unknown_rate)
        self.assertIn("above half", self.refusal(lambda x: raw.Mfcc(spectrogram=x, sample_rate=4000), energy))
