"""Programs on real numbers of any scale, with a tolerance for each element that follows from its conditioning.

Each float tensor has shadows: the same computation in float64, with every input, constant and result perturbed by a
few ulps. How far they stray from TensorFlow's float32 answer is how far a correct implementation may. So cancellation,
a nearby discontinuity and TensorFlow's own error widen the tolerance where they occur, and nowhere else.
"""

import numpy as np
import tensorflow as tf

from .program import Program, require

PAIRS = 6  # of shadows, with opposite perturbations, so that one of a pair crosses a nearby discontinuity
PERTURBATION = 16 * 2.0**-24  # relative, for an input and for arithmetic
APPROXIMATION = 8  # times that, for a function that libraries approximate
MARGIN = 4  # times the largest deviation of a shadow
_TINY = float(np.finfo(np.float32).tiny)  # anything smaller may be flushed to zero


class RealProgram(Program):
    """A step's function must work in float64 as well, and take its float constants as operands."""

    def __init__(self, seed, generators):
        super().__init__(seed, generators)
        self.shadows = {}  # for each tensor, a list for each feed
        self.perturbations = np.random.default_rng([seed, 1])

    def normal(self, shape, mean=0.0, deviation=1.0):
        return np.asarray(self.noise.normal(mean, deviation, shape), np.float32)

    def fed(self, sizes, draw):
        """A new input, whose values are `draw(shape)`."""
        return self.given([draw([size[feed] for size in sizes]) for feed in (0, 1)])

    def apply(self, function, *operands, rounds=False):
        """Add a step with one result. It `rounds` if libraries approximate its function."""
        result = super().apply(function, *operands, rounds=True)
        result.exact, result.tolerances, self.shadows[result] = False, [], []
        for feed, sample in enumerate(result.samples):
            arguments = zip(*(self._shadows_of(x)[feed] for x in operands), strict=True)
            shadows = np.stack([function(*map(tf.constant, given)).numpy() for given in arguments])
            shadows = self._perturbed(shadows, APPROXIMATION if rounds else 1)
            with np.errstate(invalid="ignore"):
                tolerance = MARGIN * np.abs(shadows - sample).max(0)
            require(np.isfinite(tolerance).mean() > 0.5)
            result.tolerances.append(np.where(np.isfinite(tolerance), tolerance, np.inf))
            self.shadows[result].append(shadows)
        return result

    def allow(self, y, error):
        """Let `y` be off by this absolute error too. What is computed from it may not."""
        y.tolerances = [tolerance + error for tolerance in y.tolerances]
        return y

    def _shadows_of(self, x):
        if x not in self.shadows:
            self.shadows[x] = [self._perturbed(np.stack([sample] * 2 * PAIRS)) for sample in x.samples]
        return self.shadows[x]

    def _perturbed(self, shadows, factor=1):
        if shadows.dtype.kind != "f":
            return shadows
        noise = self.perturbations.standard_normal((PAIRS, *shadows.shape[1:]))
        with np.errstate(invalid="ignore"):
            return shadows + np.concatenate([noise, -noise]) * (np.abs(shadows) * factor * PERTURBATION + _TINY)

    def _admit(self, array):
        """Any magnitude will do."""
