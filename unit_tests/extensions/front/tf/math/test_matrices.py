import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats, ints

raw = tf.raw_ops
BANDS = 0, 1, -2, [-1, 2], [1, 2], [-2, -1]
ALIGNMENTS = "RIGHT_LEFT", "LEFT_RIGHT", "RIGHT_RIGHT", "LEFT_LEFT"


def retired(graph_def):
    """TensorFlow no longer runs the Batch forms."""
    for node in graph_def.node:
        if node.op in (
            "MatrixDiag",
            "MatrixDiagPart",
            "MatrixSetDiag",
            "MatrixInverse",
            "MatrixSolve",
            "MatrixDeterminant",
        ):
            node.op = f"Batch{node.op}"


def versions(*names):
    return [form for name in names for form in (name, f"{name}V2", f"{name}V3", f"Batch{name}")]


class DiagonalTest(OracleTest):
    @covers(*versions("MatrixDiag", "MatrixDiagPart", "MatrixSetDiag"))
    def test_bands_are_packed_and_unpacked(self):
        def function(x, k, align):
            x = tf.compat.v1.placeholder_with_default(x, None)  # TensorFlow infers a wrong rank for a dynamic band
            packed = tf.linalg.diag_part(x, k=k, padding_value=7, align=align)
            old = raw.MatrixDiagPartV2(input=x, k=k, padding_value=7)
            sizes = {"num_rows": tf.shape(x)[-2], "num_cols": tf.shape(x)[-1], "padding_value": 5}
            return [
                packed,
                tf.linalg.diag(packed, k=k, align=align),
                tf.linalg.diag(packed, k=k, align=align, **sizes),
                tf.linalg.set_diag(x, -packed, k=k, align=align),
                raw.MatrixDiagV2(diagonal=old, k=k, **sizes),
                raw.MatrixSetDiagV2(input=x, diagonal=-old, k=k),
            ]

        for k, align in [*((k, ALIGNMENTS[0]) for k in BANDS), *(([-2, 2], align) for align in ALIGNMENTS[1:])]:
            with self.subTest(k=k, align=align):
                self.check(lambda x, k=k, align=align: function(x, k, align), ints(2, 3, 5), also=[(ints(1, 6, 4),)])

        def main(x):
            packed = raw.MatrixDiagPart(input=x)
            return packed, raw.MatrixDiag(diagonal=packed), raw.MatrixSetDiag(input=x, diagonal=packed * 2)

        for edit in None, retired:
            self.check(main, floats(3, 4), edit=edit)

    @covers("Diag", "DiagPart")
    def test_the_diagonal_of_a_tensor(self):
        self.check(lambda x, y: [raw.Diag(diagonal=x), raw.DiagPart(input=y)], floats(2, 3), floats(2, 3, 2, 3))


class LinearSystemTest(OracleTest):
    @covers("MatrixInverse", "MatrixSolve", "MatrixDeterminant", "LogMatrixDeterminant")
    @covers("BatchMatrixInverse", "BatchMatrixSolve", "BatchMatrixDeterminant")
    def test_elimination_pivots(self):
        def function(x, y):
            solved = [[tf.linalg.inv(x, adjoint), tf.linalg.solve(x, y, adjoint)] for adjoint in (False, True)]
            return solved, tf.linalg.det(x), raw.LogMatrixDeterminant(input=x)

        matrices = floats(2, 4, 4, low=-0.5, high=0.5) + 3 * np.eye(4, dtype=np.float32)[[2, 0, 3, 1]]
        matrices[:, 0, 0] = 0
        for edit in None, retired:
            self.check(function, matrices, floats(2, 4, 3), also=[(floats(3, 1, 1), floats(3, 1, 2))], edit=edit)
        self.check(function, matrices[0], floats(4, 1))

    def test_a_singular_matrix_has_determinant_zero(self):
        self.check(tf.linalg.det, np.float32([[0, 1, 2], [0, 3, 4], [0, 5, 7]]))

    @covers("Cholesky", "MatrixTriangularSolve")
    def test_triangles(self):
        def function(x, y):
            options = [{"lower": lower, "adjoint": adjoint} for lower in (False, True) for adjoint in (False, True)]
            return tf.linalg.cholesky(x), [tf.linalg.triangular_solve(x, y, **chosen) for chosen in options]

        self.check(function, floats(2, 4, 4, low=-0.5, high=0.5) + 3 * np.eye(4, dtype=np.float32), floats(4, 2))

    @covers("Cross")
    def test_cross(self):
        self.check(tf.linalg.cross, floats(2, 3), floats(2, 3, seed=1))
