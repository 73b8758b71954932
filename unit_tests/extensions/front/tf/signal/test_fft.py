import numpy as np
import tensorflow as tf

from unit_tests.utils.complex import as_complex, as_real, on_complex
from unit_tests.utils.oracle import DYNAMIC, STATIC, OracleTest, covers, floats

raw, signal = tf.raw_ops, tf.signal
COMPLEX_OPS = "FFT", "FFT2D", "FFT3D", "IFFT", "IFFT2D", "IFFT3D"
every_transform = on_complex(lambda z: [getattr(raw, op)(input=z) for op in COMPLEX_OPS])


class ComplexTransformTest(OracleTest):
    @covers(*COMPLEX_OPS)
    def test_any_length(self):
        self.check(every_transform, floats(2, 3, 2, 4, 8), also=[[floats(2, 1, 1, 3, 1)], [floats(2, 0, 2, 2, 2)]])
        self.check(every_transform, floats(2, 3, 6, 5, dtype=np.float64))

    def test_a_long_signal_that_is_no_power_of_two(self):
        self.check(on_complex(lambda z: [signal.fft(z), signal.ifft(z)]), floats(2, 1000), tolerance=2e-5)

    @covers(*(f"Batch{op}" for op in COMPLEX_OPS))
    def test_the_old_names(self):
        def rename(graph_def):
            for node in graph_def.node:
                node.op = f"Batch{node.op}" if node.op in COMPLEX_OPS else node.op

        self.check(every_transform, floats(2, 2, 3, 4), edit=rename)


class RealTransformTest(OracleTest):
    @covers("RFFT", "IRFFT")
    def test_lengths_shorter_and_longer_than_the_data(self):
        """The spectrum is noise, so it has imaginary parts at both ends, which must be ignored."""

        def function(x):
            lengths = None, [1], [2], [5], [8], [9], [16], [21]
            return as_real([(signal.rfft(x, n), signal.irfft(as_complex(x), n)) for n in lengths])

        self.check(function, floats(2, 3, 9), also=[[floats(2, 1, 4)], [floats(2, 0, 9)], [floats(2, 2, 12)]])

    @covers("RFFT2D", "RFFT3D", "IRFFT2D", "IRFFT3D")
    def test_several_axes(self):
        def function(x):
            z = as_complex(x)
            planes = [(signal.rfft2d(x, n), signal.irfft2d(z, n)) for n in (None, [3, 5], [8, 16])]
            volumes = [(signal.rfft3d(x, n), signal.irfft3d(z, n)) for n in (None, [2, 7, 3])]
            return as_real([planes, volumes])

        self.check(function, floats(2, 3, 4, 6), also=[[floats(2, 2, 5, 3)]])

    def test_lengths_that_change_between_inferences(self):
        def function(x, n):
            z = as_complex(x)
            return as_real([signal.rfft(x, n[1:]), signal.irfft(z, n[1:]), signal.rfft2d(x, n), signal.irfft2d(z, n)])

        x = floats(2, 3, 10)
        more = [[x, n] for n in ([3, 9], [3, 8], [2, 6], [2, 7], [4, 16], [4, 17])]
        self.check(function, x, [3, 8], dynamic=[[2, 3, 10], [2]], also=more)

    def test_the_phase_of_a_negative_real_bin_is_pi(self):
        def function(x):
            return [tf.math.angle(tf.gather(signal.rfft(x, [n]), [0, n // 2], axis=1)) for n in (6, 8, 64, 100, 512)]

        self.check(function, floats(9, 512))

    def test_an_empty_batch(self):
        self.check(lambda x: as_real([signal.rfft(x), signal.irfft(as_complex(x), [8])]), floats(2, 0, 8))

    def test_a_length_of_zero_is_refused(self):
        self.assertIn("positive", self.refusal(lambda x: tf.abs(raw.RFFT(input=x, fft_length=[0])), floats(4)))


class SignalTest(OracleTest):
    def test_short_time_transforms(self):
        def function(x):
            spectra = signal.stft(x, 24, 8), signal.stft(x, 20, 7, 20, pad_end=True)
            return as_real(
                [spectra, signal.inverse_stft(spectra[0], 24, 8), signal.inverse_stft(spectra[1], 20, 7, 20)]
            )

        self.check(function, floats(2, 100), also=[[floats(1, 61)]], tolerance=5e-5)

    def test_a_signal_shorter_than_one_frame(self):
        self.check(lambda x: tf.abs(signal.stft(x, 16, 4)), floats(2, 9), also=[[floats(2, 40)]])

    def test_cosine_transforms(self):
        def function(x):
            plain = [signal.dct(x, kind) for kind in (1, 2, 3, 4)]
            return plain, signal.idct(x, norm="ortho"), signal.mfccs_from_log_mel_spectrograms(x)

        self.check(function, floats(3, 10), modes=(STATIC, DYNAMIC), also=[[floats(2, 7)]])
