"""f1 to f7: classic functions in 60 dimensions, all but the last with the study's shifts."""

import numpy as np

from evoref.core.functions import Formula
from evoref.core.state import Matrix
from evoref.problems.classic import textbook


def shifts() -> Matrix:
    """The study's 6 × 100 shifts: an MT19937, keyed by SplitMix64 from the seed 0xDEADBEEF."""
    words: list[int] = []
    for k in range(312, 0, -1):
        z = (0xFFFFFFFFDEADBEEF + 0x9E3779B97F4A7C15 * k) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        words += reversed(divmod(z ^ z >> 31, 2**32))
    bits = np.random.RandomState(words).randint(0, 2**32, 1200, dtype=np.uint32).astype(np.int64)
    u = ((bits[0::2] >> 6) * 2**27 + (bits[1::2] >> 5)) / 2.0**53  # Java's nextDouble
    reach = np.array([[80], [80], [80], [4.096], [25.6], [480]])
    return -reach + u.reshape(6, 100) * (2 * reach)


_SHIFTS = shifts()[:, :60]

# /// problem
# [f1]
# title = "Shifted sphere"
# aliases = ["ShiftedSphereD60"]
# kind = "quadratic"
# modality = "unimodal"
# separable = true
# dim = 60
# lower = -100
# upper = 100
# f_star = 0
# ///
f1 = Formula(textbook.sphere, shift=_SHIFTS[0])

# /// problem
# [f2]
# title = "Shifted sum of squares"
# aliases = ["ShiftedSumOfSquaresD60"]
# kind = "quadratic"
# modality = "unimodal"
# separable = true
# dim = 60
# lower = -100
# upper = 100
# f_star = 0
# ///
f2 = Formula(textbook.sum_squares, data=textbook.sum_squares_data(60), shift=_SHIFTS[1])

# /// problem
# [f3]
# title = "Shifted Schwefel (separable; not Schwefel 1.2)"
# aliases = ["ShiftedSchwefelD60"]
# kind = "quadratic"
# modality = "unimodal"
# separable = true
# dim = 60
# lower = -100
# upper = 100
# f_star = 0
# ///
# Σ (i − 1)² zᵢ², which ignores x₁
f3 = Formula(textbook.sum_squares, data=np.arange(60.0) ** 2, shift=_SHIFTS[2])

# /// problem
# [f4]
# title = "Shifted Rastrigin"
# aliases = ["ShiftedRastriginD60"]
# kind = "nonlinear"
# modality = "multimodal"
# separable = true
# dim = 60
# lower = -5.12
# upper = 5.12
# f_star = 0
# ///
f4 = Formula(textbook.rastrigin, shift=_SHIFTS[3])

# /// problem
# [f5]
# title = "Shifted Ackley"
# aliases = ["ShiftedAckleyD60"]
# kind = "nonlinear"
# modality = "multimodal"
# separable = false
# dim = 60
# lower = -32
# upper = 32
# f_star = 0
# ///
f5 = Formula(textbook.ackley, shift=_SHIFTS[4])

# /// problem
# [f6]
# title = "Shifted Griewank"
# aliases = ["ShiftedGriewankD60"]
# kind = "nonlinear"
# modality = "multimodal"
# separable = false
# dim = 60
# lower = -600
# upper = 600
# f_star = 0
# ///
f6 = Formula(textbook.griewank, data=textbook.griewank_data(60), shift=_SHIFTS[5])

# /// problem
# [f7]
# title = "Rosenbrock"
# aliases = ["RosenbrockD60"]
# kind = "polynomial"
# modality = "multimodal"
# separable = false
# dim = 60
# lower = -30
# upper = 30
# f_star = 0
# x_star = 1
# ///
f7 = Formula(textbook.rosenbrock, data=textbook.rosenbrock_data(60), shift=np.zeros(60))
