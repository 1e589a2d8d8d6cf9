"""CMA-ES's options, and the constants that follow from them."""

import math
from typing import NamedTuple

from evoref.algorithms.algorithm import Options
from evoref.algorithms.parameters import Choice
from evoref.core.jit import kernel
from evoref.core.state import Vector


class Restarts(Choice):
    off = "it never restarts"
    ipop = "a run that has converged starts again with twice the population (IPOP)"


class Active(Choice):
    on = "the worse half of a generation lowers the variance in its directions"
    off = "the worse half of a generation is ignored"


class Start(Choice):
    uniform = "the mean starts at a uniform point of the box"
    best_of_sample = "the mean starts at the best of one generation of uniform points"
    unit_cube = "the mean starts at a uniform point of [0, 1]^d, whatever the box"


class InitialScale(Choice):
    unit = "sigma is an absolute length"
    box = "sigma is a share of the box's width"


class SigmaRate(Choice):
    plus_3 = "c_sigma = (mu_e + 2)/(d + mu_e + 3)"
    plus_5 = "c_sigma = (mu_e + 2)/(d + mu_e + 5)"


class PathRate(Choice):
    weighted = "c_c = (4 + mu_e/d)/(d + 4 + 2 mu_e/d)"
    simple = "c_c = 4/(d + 4)"


class RankMuRate(Choice):
    offset = "c_mu has 1/4 added in its numerator"
    plain = "c_mu lacks the 1/4 in its numerator"


class StallTest(Choice):
    squared = "the covariance path stalls by a test on the squared length of sigma's path"
    norm = "the covariance path stalls by a test on the length of sigma's path"


class MaxStd(Choice):
    third = "no coordinate's standard deviation exceeds a third of the box's width"
    none = "standard deviations have no cap"


class Chi(Choice):
    expected = "sigma's path is compared with the expected length of a normal vector"
    root_d = "sigma's path is compared with sqrt(d), which is too long"


class Whitening(Choice):
    exact = "sigma's path is whitened by the inverse root of C"
    mixed = "sigma's path is whitened by a matrix that lacks half of its square roots"


class StopRule(Choice):
    history = "f_tol also spans recent generations, and x_tol is every standard deviation (pycma)"
    generation = "f_tol spans one generation, and x_tol is the length of the last step (pagmo)"


class Rates(NamedTuple):
    mu_e: float
    c_sigma: float
    d_sigma: float
    c_c: float
    c_1: float
    c_mu: float
    chi: float
    weight_sum: float


@kernel
def set_weights(o: Options, d: int, w: Vector) -> Rates:
    """The recombination weights and learning rates of pycma 4.0.0 (Hansen, 2016, table 1)."""
    size, mu = len(w), len(w) // 2
    positive = negative = positive_squares = negative_squares = 0.0
    for i in range(size):
        w[i] = math.log((size + 1) / 2) - math.log(i + 1)  # eq. 49
        if i < mu:
            positive, positive_squares = positive + w[i], positive_squares + w[i] ** 2
        else:
            negative, negative_squares = negative - w[i], negative_squares + w[i] ** 2
    mu_e, mu_minus = positive**2 / positive_squares, negative**2 / negative_squares

    c_sigma = (mu_e + 2) / (d + mu_e + (3 if o.sigma_rate == SigmaRate.plus_3 else 5))
    d_sigma = 1 + c_sigma + 2 * max(0.0, math.sqrt((mu_e - 1) / (d + 1)) - 1)
    extra = mu_e / d if o.path_rate == PathRate.weighted else 0.0
    c_c = (4 + extra) / (d + 4 + 2 * extra)
    c_1 = 2 * min(1.0, size / 6) / ((d + 1.3) ** 2 + mu_e)
    offset = 0.25 if o.rank_mu_rate == RankMuRate.offset else 0.0
    c_mu = min(1 - c_1, 2 * (offset + mu_e + 1 / mu_e - 2) / ((d + 2) ** 2 + mu_e))

    # eq. 50 to 53: the negative weights sum to minus this
    pull = min(1 + c_1 / c_mu, 1 + 2 * mu_minus / (mu_e + 2), (1 - c_1 - c_mu) / (d * c_mu))
    pull = max(pull, 0.0) if o.active == Active.on else 0.0
    for i in range(size):
        w[i] *= 1 / positive if i < mu else pull / negative

    chi = math.sqrt(d)
    if o.chi == Chi.expected and d <= 6:  # E‖N(0, I)‖ = √2 Γ((d + 1)/2) / Γ(d/2)
        chi = math.sqrt(2) * math.exp(math.lgamma((d + 1) / 2) - math.lgamma(d / 2))
    elif o.chi == Chi.expected:
        chi *= 1 - 1 / (4 * d) + 1 / (26 * d * d)
    return Rates(mu_e, c_sigma, d_sigma, c_c, c_1, c_mu, chi, 1 - pull)
