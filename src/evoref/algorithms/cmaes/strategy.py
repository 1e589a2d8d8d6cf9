"""The (μ/μ_w, λ)-CMA-ES. Equation numbers are those of Hansen's tutorial (2016)."""

import math
from typing import NamedTuple

from evoref.algorithms.algorithm import Options
from evoref.algorithms.cmaes import covariance, folding, stopping
from evoref.algorithms.cmaes.covariance import Covariance
from evoref.algorithms.cmaes.options import (
    Active,
    InitialScale,
    MaxStd,
    Rates,
    Restarts,
    StallTest,
    Start,
    Whitening,
    set_weights,
)
from evoref.algorithms.operators import linear
from evoref.algorithms.operators.bounds import Bounds, leaves
from evoref.algorithms.operators.ordering import (
    WORST,
    Scores,
    best_of,
    better,
    evaluate,
    handle_constraints,
    new_scores,
    rank,
)
from evoref.algorithms.operators.population import begin_generation, scatter, start_uniform
from evoref.core.jit import inline, kernel
from evoref.core.maths import clip, dot, row_times
from evoref.core.state import Indices, Matrix, Run, Vector, box, copy, flat
from evoref.core.stream import fill_normal, uniform
from evoref.core.workspace import indices, matrix, vector

LARGEST_SCALE = 1e150  # its square is still a float
_MOST_DOUBLINGS = 9


class Distribution(NamedTuple):
    """Points are T(m + scale ∘ y) with y ~ N(0, C). `scale` is σ times pycma's scales s."""

    mean: Vector
    scale: Vector
    p_sigma: Vector
    p_c: Vector
    step: Vector  # ȳ
    whitened: Vector  # C^−½ȳ
    interior_start: Vector
    interior_end: Vector


class Generation(NamedTuple):
    z: Matrix
    y: Matrix  # with a last row for p_c, so that one product updates C
    x: Matrix
    scores: Scores
    w: Vector  # by rank
    own_w: Vector  # by sample
    order: Indices
    spare: Indices


def search(run: Run, o: Options, x0: Vector) -> None:
    handle_constraints(run, o.constraints, o.penalty)
    cov, dist = covariance.new_covariance(run), _new_distribution(run)
    history = new_scores(run, stopping.history_length(run.dim, o.population))
    gen, generations, restart = _new_generation(run, o.population), o.generations, 0
    while True:
        _start(run, o, x0 if restart == 0 else x0[:0], dist, cov, gen)
        recent = history[: stopping.history_length(run.dim, len(gen.w))]
        generations -= _evolve(run, o, dist, cov, gen, recent, generations)
        if o.restarts == Restarts.off or generations == 0:
            return
        restart += 1
        if restart <= _MOST_DOUBLINGS:
            gen = _new_generation(run, 2 * len(gen.w))


@inline
def _evolve(
    run: Run,
    o: Options,
    dist: Distribution,
    cov: Covariance,
    gen: Generation,
    history: Scores,
    generations: int,
) -> int:
    """Run from one start until it converges, and give the number of generations."""
    d, size = run.dim, len(gen.w)
    rates = set_weights(o, d, gen.w)
    gap = 1 / (10 * d * (rates.c_1 + rates.c_mu))  # generations between factorisations
    condition, refreshed, fading = covariance.refresh(cov), 1, 1.0
    record, improved = WORST, 0
    for t in range(1, generations + 1):
        if t - refreshed >= gap:
            _balance(dist, cov.c)
            condition, refreshed = covariance.refresh(cov), t
        _sample(run, o, dist, cov, gen)
        for k in range(size):
            gen.scores[k] = evaluate(run, gen.x[k])
        begin_generation(run, gen.scores)
        rank(run, gen.scores, gen.order, gen.spare)
        fading *= (1 - rates.c_sigma) ** 2
        _update(run, o, rates, dist, cov, gen, condition, fading)

        best, worst = gen.scores[gen.order[0]], gen.scores[gen.order[size - 1]]
        history[(t - 1) % len(history)] = best
        if better(run, best, record):
            record, improved = best, t
        if o.restarts == Restarts.ipop and (
            condition == math.inf or t - improved > stopping.patience(d, size)
        ):
            return t
        if o.restarts == Restarts.ipop or o.f_tol > 0.0 or o.x_tol > 0.0:
            for j in range(d):
                dist.step[j] = dist.scale[j] * gen.y[size - 1, j]
            if stopping.steps_vanish(run, o, dist.scale, cov.c, dist.p_c, dist.step) or (
                t > 1 and stopping.values_agree(run, o, best, worst, history[:t])
            ):
                return t
    return generations


@inline
def _sample(run: Run, o: Options, dist: Distribution, cov: Covariance, gen: Generation) -> None:
    """yₖ ~ N(0, C) and xₖ = T(m + σ yₖ) (eq. 38 to 40)."""
    size, mean, scale = len(gen.w), dist.mean, dist.scale
    fill_normal(run, flat(gen.z))
    linear.multiply(gen.y[:size], gen.z, cov.root)
    for k in range(size):
        x, y = gen.x[k], gen.y[k]
        for j in range(len(x)):
            x[j] = mean[j] + scale[j] * y[j]
        if o.bounds == Bounds.transform and leaves(x, dist.interior_start, dist.interior_end):
            folding.fold(run, x)
    if o.bounds == Bounds.clip:
        _clip_samples(run, dist, cov, gen)


@kernel
def _clip_samples(run: Run, dist: Distribution, cov: Covariance, gen: Generation) -> None:
    """The update uses the clipped points, so y and z follow them."""
    (lower, upper), size, changed = box(run), len(gen.w), False
    for k in range(size):
        x, y = gen.x[k], gen.y[k]
        for j in range(len(x)):
            inside = clip(x[j], lower[j], upper[j])
            if inside != x[j]:
                x[j], y[j], changed = inside, (inside - dist.mean[j]) / dist.scale[j], True
    if changed:
        copy(flat(gen.z), flat(gen.y))
        linear.divide_by_triangle(gen.z, cov.root)


@inline
def _update(
    run: Run,
    o: Options,
    rates: Rates,
    dist: Distribution,
    cov: Covariance,
    gen: Generation,
    condition: float,
    fading: float,
) -> None:
    mu_e, c_sigma, d_sigma, c_c, c_1, c_mu, chi, weight_sum = rates
    mean, scale, p_sigma, p_c, step, whitened, _, _ = dist
    d, size, own_w = run.dim, len(gen.w), gen.own_w

    for i in range(size):
        own_w[gen.order[i]] = max(gen.w[i], 0.0)
    row_times(step, own_w, gen.y)  # ȳ = Σ wᵢ yᵢ over the better half (eq. 41)
    if o.whitening == Whitening.mixed:
        covariance.whiten_by_eigenvectors(cov, step, whitened, True)
    else:
        row_times(whitened, own_w, gen.z)
        covariance.whiten(cov, condition, step, math.sqrt(dot(whitened, whitened)), whitened)
    gain = math.sqrt(c_sigma * (2 - c_sigma) * mu_e)
    for j in range(d):
        mean[j] += scale[j] * step[j]  # eq. 42
        p_sigma[j] = (1 - c_sigma) * p_sigma[j] + gain * whitened[j]  # eq. 43

    squared = dot(p_sigma, p_sigma)
    if o.stall_test == StallTest.squared:
        h = squared / (d * (1 - fading)) < 2 + 4 / (d + 1)
    else:
        h = math.sqrt(squared / (1 - fading)) < (1.4 + 2 / (d + 1)) * chi
    gain = h * math.sqrt(c_c * (2 - c_c) * mu_e)
    for j in range(d):
        gen.y[size, j] = p_c[j] = (1 - c_c) * p_c[j] + gain * step[j]  # eq. 45

    if o.active == Active.on:  # eq. 46; ‖C^−½y‖ is ‖z‖
        for i in range(size // 2, size):
            z = gen.z[gen.order[i]]
            own_w[gen.order[i]] = gen.w[i] * d / (math.sqrt(dot(z, z)) + 1e-9) ** 2
    for k in range(size + 1):  # the points are spent, so their rows take the weighted steps
        weighted, y, weight = gen.x[k], gen.y[k], c_mu * own_w[k] if k < size else c_1
        for j in range(d):
            weighted[j] = weight * y[j]
    keep = 1 - c_1 * (1 - (1 - h) * c_c * (2 - c_c)) - c_mu * weight_sum
    linear.add_outer_products(cov.c, keep, gen.x, gen.y)  # eq. 47

    change = c_sigma / d_sigma * (math.sqrt(squared) / chi - 1)  # eq. 44
    _rescale(run, o, dist, cov.c, math.exp(clip(change, -1.0, min(o.sigma_cap, 100.0))))


@kernel
def _rescale(run: Run, o: Options, dist: Distribution, c: Matrix, factor: float) -> None:
    """σ ← factor · σ, and then no standard deviation may exceed a third of the box's width."""
    (lower, upper), scale = box(run), dist.scale
    for j in range(run.dim):
        scale[j] = clip(scale[j] * factor, 1 / LARGEST_SCALE, LARGEST_SCALE)
        cap = (upper[j] - lower[j]) / 3
        if o.max_std == MaxStd.third and scale[j] ** 2 * c[j, j] > cap**2:
            scale[j] = max(cap / math.sqrt(c[j, j]), 1 / LARGEST_SCALE)


@kernel
def _balance(dist: Distribution, c: Matrix) -> None:
    """As pycma does, move C's diagonal into the scales when it spans 1e8. The law is unchanged."""
    smallest, largest, spread = math.inf, 0.0, dist.step
    for j in range(len(c)):
        smallest, largest = min(smallest, c[j, j]), max(largest, c[j, j])
    if smallest > 0.0 and (largest > 1e8 * smallest or not 1e-40 < largest < 1e40):
        for j in range(len(c)):
            spread[j] = math.sqrt(c[j, j])
            dist.scale[j] *= spread[j]
            dist.p_c[j] /= spread[j]
        for j in range(len(c)):
            for k in range(len(c)):
                c[j, k] /= spread[j] * spread[k]


@kernel
def _start(
    run: Run, o: Options, x0: Vector, dist: Distribution, cov: Covariance, gen: Generation
) -> None:
    lower, upper = box(run)
    if len(x0):
        copy(dist.mean, x0)
    elif o.start == Start.best_of_sample:
        start_uniform(run, gen.x[: len(gen.w)], gen.scores)
        copy(dist.mean, gen.x[best_of(run, gen.scores)])
    else:
        scatter(run, dist.mean)
    for j in range(run.dim):
        if o.start == Start.unit_cube:
            dist.mean[j] = uniform(run)
        width = upper[j] - lower[j] if o.initial_scale == InitialScale.box else 1.0
        dist.scale[j], dist.p_sigma[j], dist.p_c[j] = o.sigma * width, 0.0, 0.0
    if o.bounds == Bounds.transform:
        folding.set_interior(run, dist.interior_start, dist.interior_end)
        folding.unfold(run, dist.mean)
    covariance.reset(cov.c)
    _rescale(run, o, dist, cov.c, 1.0)


@kernel
def _new_distribution(run: Run) -> Distribution:
    v = matrix(run, 8, run.dim)
    return Distribution(v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7])


@kernel
def _new_generation(run: Run, size: int) -> Generation:
    d = run.dim
    return Generation(
        matrix(run, size, d),
        matrix(run, size + 1, d),
        matrix(run, size + 1, d),
        new_scores(run, size),
        vector(run, size),
        vector(run, size),
        indices(run, size),
        indices(run, size),
    )
