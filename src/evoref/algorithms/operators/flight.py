"""How one of PSO's particles moves."""

import math
from typing import NamedTuple

import numpy as np

from evoref.algorithms.algorithm import Options
from evoref.algorithms.operators.bounds import Bounds, leaves, repair
from evoref.algorithms.operators.population import Replacement
from evoref.algorithms.parameters import Choice
from evoref.core.jit import disjoint, inline, kernel
from evoref.core.maths import arctan, clip, tan_pi
from evoref.core.state import Matrix, Run, Vector, box, copy
from evoref.core.stream import uniform, uniforms
from evoref.core.workspace import vector


class VelocityInit(Choice):
    uniform = "velocities start uniform on ±v_init"
    zero = "velocities start at 0"
    positive = "velocities start uniform from 0 to v_init"
    half_gap = "a velocity starts as half the way to a uniform point"


class VelocityLimit(Choice):
    none = "velocities have no limit"
    clamp = "a velocity is cut off at v_max"
    wrap = "a velocity beyond v_max wraps round to the other end of its range"


class WallVelocity(Choice):
    keep = "a coordinate that left the box keeps its velocity"
    zero = "a coordinate that left the box loses its velocity"
    reverse = "a coordinate that left the box reverses its velocity"


class Inertia(Choice):
    constant = "w multiplies the old velocity"
    linear = "the inertia weight falls from 0.9 to 0.2 over the run"
    constriction = "w multiplies the whole new velocity"


class RandomFactors(Choice):
    per_coordinate = "each coordinate has its own two random factors"
    per_particle = "all coordinates share two random factors"


class Space(Choice):
    box = "particles fly in the problem's coordinates"
    arctan = "particles fly in 1/2 + arctan(x)/pi, whatever the box"


class EvaluateAfter(Choice):
    particle = "a particle is evaluated when all its coordinates have moved"
    coordinate = "a particle is evaluated after each single coordinate's move"


class Flight(NamedTuple):
    plain: bool  # none of the options that act on a move is set
    limit: Vector
    previous: Vector  # the position before the move
    old_velocity: Vector
    factors: Vector
    point: Vector  # under arctan, the position in the problem's coordinates
    old_point: Vector


@kernel
def new_flight(run: Run, o: Options) -> Flight:
    d = run.dim
    limit = vector(run, d)
    for j in range(d):
        limit[j] = o.v_max + o.v_max_share * _width(run, o, j)
    plain = (
        o.bounds == Bounds.clip
        and o.velocity_limit == VelocityLimit.none
        and o.wall_velocity == WallVelocity.keep
        and o.random_factors == RandomFactors.per_coordinate
        and o.replacement == Replacement.always
        and o.space == Space.box
        and o.evaluate_after == EvaluateAfter.particle
    )
    return Flight(
        plain,
        limit,
        vector(run, d),
        vector(run, d),
        vector(run, 2 * d),
        vector(run, d),
        vector(run, d),
    )


@inline
def _width(run: Run, o: Options, j: int) -> float:
    lower, upper = box(run)
    return upper[j] - lower[j] if o.space == Space.box else 1.0


@kernel
def first_velocities(run: Run, o: Options, x: Matrix, v: Matrix) -> None:
    for i in range(len(x)):
        u = uniforms(run, run.dim)
        for j in range(run.dim):
            largest = o.v_init + o.v_init_share * _width(run, o, j)
            if o.velocity_init == VelocityInit.uniform:
                v[i, j] = largest * (2.0 * u[j] - 1.0)
            elif o.velocity_init == VelocityInit.positive:
                v[i, j] = largest * u[j]
            elif o.velocity_init == VelocityInit.half_gap:
                low = box(run)[0][j] if o.space == Space.box else 0.0
                v[i, j] = (low + u[j] * _width(run, o, j) - x[i, j]) / 2.0


@inline
def _velocity(w: float, v: float, c1: float, to_own: float, c2: float, to_leader: float) -> float:
    """v ← w v + c₁ U (p − x) + c₂ U (g − x); here each c already has its U."""
    return w * v + c1 * to_own + c2 * to_leader


@inline
def fly(
    run: Run,
    o: Options,
    flight: Flight,
    w: float,
    x: Vector,
    v: Vector,
    p: Vector,
    g: Vector,
    part: int,
) -> Vector:
    """Move the particle, or only coordinate `part`, and give the point to evaluate."""
    scale = w if o.inertia == Inertia.constriction else 1.0
    c1, c2 = scale * o.c1, scale * o.c2
    if not flight.plain:
        end = len(x) if o.evaluate_after == EvaluateAfter.particle else part + 1
        return _fly_with_options(run, o, flight, w, c1, c2, x, v, p, g, part, end)
    _fly_plainly(run, w, c1, c2, x, v, p, g)
    return x


@disjoint
def _fly_plainly(
    run: Run, w: float, c1: float, c2: float, x: Vector, v: Vector, p: Vector, g: Vector
) -> None:
    (lower, upper), u = box(run), uniforms(run, 2 * len(x))
    social = u[len(x) :]
    for j in range(len(x)):
        v[j] = _velocity(w, v[j], c1 * u[j], p[j] - x[j], c2 * social[j], g[j] - x[j])
        x[j] = clip(x[j] + v[j], lower[j], upper[j])


@kernel
def _fly_with_options(
    run: Run,
    o: Options,
    flight: Flight,
    w: float,
    c1: float,
    c2: float,
    position: Vector,
    velocity: Vector,
    own_best: Vector,
    leader: Vector,
    first: int,
    end: int,
) -> Vector:
    x, v, p, g = position[first:end], velocity[first:end], own_best[first:end], leader[first:end]
    (lower, upper), size = box(run), end - first
    lower, upper, limit = lower[first:end], upper[first:end], flight.limit[first:end]
    old_x, old_v = flight.previous[first:end], flight.old_velocity[first:end]
    if o.replacement == Replacement.greedy:
        copy(flight.previous, position)
    for j in range(size):
        old_x[j], old_v[j] = x[j], v[j]
    whole, point, base = position, x, old_x
    if o.space == Space.arctan:
        whole, point, base = flight.point, flight.point[first:end], flight.old_point[first:end]
        if size < len(position) or o.bounds == Bounds.toward_base or o.bounds == Bounds.retry:
            _from_unit(whole, position)
            copy(base, point)

    for _ in range(21 if o.bounds == Bounds.retry else 1):
        u = _factors(run, o, flight.factors[: 2 * size])
        social = u[size:]
        for j in range(size):
            v[j] = _velocity(
                w, old_v[j], c1 * u[j], p[j] - old_x[j], c2 * social[j], g[j] - old_x[j]
            )
        _limit(o.velocity_limit, v, limit)
        for j in range(size):
            x[j] = old_x[j] + v[j]
        if o.space == Space.arctan:
            _from_unit(point, x)
        if o.bounds != Bounds.retry or not leaves(point, lower, upper):
            break

    if o.wall_velocity != WallVelocity.keep:
        factor = -1.0 if o.wall_velocity == WallVelocity.reverse else 0.0
        for j in range(size):
            v[j] *= factor if (point[j] < lower[j]) | (point[j] > upper[j]) else 1.0
    repair(run, o.bounds, point, base, first)
    if o.space == Space.arctan:
        to_unit(x, point)
    return whole


@inline
def _factors(run: Run, o: Options, room: Vector) -> Vector:
    if o.random_factors == RandomFactors.per_coordinate:
        return uniforms(run, len(room))
    own, social, size = uniform(run), uniform(run), len(room) // 2
    for j in range(len(room)):
        room[j] = own if j < size else social
    return room


@inline
def _limit(rule: int, v: Vector, limit: Vector) -> None:
    if rule == VelocityLimit.clamp:
        for j in range(len(v)):
            v[j] = clip(v[j], -limit[j], limit[j])
    elif rule == VelocityLimit.wrap:  # where |v| > V, v ← (v mod 2V) − V
        for j in range(len(v)):
            wrapped = v[j] - 2.0 * limit[j] * np.floor(v[j] / (2.0 * limit[j])) - limit[j]
            v[j] = wrapped if (abs(v[j]) > limit[j]) & (limit[j] > 0.0) else v[j]


@kernel
def to_unit(y: Vector, x: Vector) -> None:
    for j in range(len(y)):
        y[j] = 0.5 + arctan(x[j]) * (1 / math.pi)


@kernel
def _from_unit(x: Vector, y: Vector) -> None:
    for j in range(len(x)):
        x[j] = tan_pi(clip(y[j], 0.0, 1.0) - 0.5)
