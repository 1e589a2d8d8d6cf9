"""How one of PSO's particles moves."""

import math
from typing import NamedTuple

import numpy as np

from evoref.algorithms.algorithm import Options
from evoref.algorithms.operators.bounds import Bounds, leaves, repair
from evoref.algorithms.parameters import Choice
from evoref.core.jit import disjoint, inline, kernel
from evoref.core.maths import arctan, clip, tan_pi
from evoref.core.state import Matrix, Run, Vector, box, copy
from evoref.core.stream import uniform, uniforms
from evoref.core.workspace import matrix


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
    room: Matrix  # with the rows named below


_LIMIT, _POSITION, _VELOCITY, _POINT, _OLD_POINT, _FACTORS = range(6)


@kernel
def new_flight(run: Run, o: Options) -> Flight:
    room = matrix(run, 6, 2 * (-(-run.dim // 8) * 8))
    for j in range(run.dim):
        limit = o.v_max + o.v_max_share * _width(run, o, j)
        room[_LIMIT, j] = math.inf if o.velocity_limit == VelocityLimit.none else limit
    plain = (
        o.bounds == Bounds.clip
        and o.velocity_limit == VelocityLimit.none
        and o.wall_velocity == WallVelocity.keep
        and o.random_factors == RandomFactors.per_coordinate
        and o.space == Space.box
        and o.evaluate_after == EvaluateAfter.particle
    )
    return Flight(plain, room)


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
    if flight.plain:
        _fly_plainly(run, w, c1, c2, x, v, p, g)
        return x
    if o.evaluate_after == EvaluateAfter.particle and o.space == Space.box:
        _fly_with_options(run, o, flight.room, w, c1, c2, x, v, p, g, 0)
        return x
    return _fly_in_part_or_space(run, o, flight.room, w, c1, c2, x, v, p, g, part)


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
def _fly_in_part_or_space(
    run: Run,
    o: Options,
    room: Matrix,
    w: float,
    c1: float,
    c2: float,
    x: Vector,
    v: Vector,
    p: Vector,
    g: Vector,
    part: int,
) -> Vector:
    end = len(x) if o.evaluate_after == EvaluateAfter.particle else part + 1
    point = x if o.space == Space.box else room[_POINT][: len(x)]
    if o.space == Space.arctan and (end - part < len(x) or o.bounds != Bounds.reflect):
        _from_unit(point, x)
        copy(room[_OLD_POINT][: len(x)], point)
    _fly_with_options(run, o, room, w, c1, c2, x[part:end], v[part:], p[part:], g[part:], part)
    return point


@inline
def _fly_with_options(
    run: Run,
    o: Options,
    room: Matrix,
    w: float,
    c1: float,
    c2: float,
    x: Vector,
    v: Vector,
    p: Vector,
    g: Vector,
    first: int,
) -> None:
    """The arrays hold the coordinates from `first` on."""
    size, (lower, upper) = len(x), box(run)
    lower, upper, limit = lower[first:], upper[first:], room[_LIMIT][first:]
    new_x, new_v = room[_POSITION][:size], room[_VELOCITY]
    point, base = new_x, x  # in the problem's coordinates
    if o.space == Space.arctan:
        point, base = room[_POINT][first : first + size], room[_OLD_POINT][first:]

    left, culprit, own, social = 20 if o.bounds == Bounds.retry else 0, -1, 0.0, 0.0
    while True:
        u = _factors(run, o, room[_FACTORS][: 2 * size])
        if culprit >= 0:
            u[culprit], u[size + culprit] = own, social
        _step(w, c1, c2, u, x, v, p, g, limit, o.velocity_limit == VelocityLimit.wrap, new_x, new_v)
        if o.space == Space.arctan:
            _from_unit(point, new_x)
        if left == 0 or not leaves(point, lower, upper):
            break
        left -= 1
        if _independent(o):  # a try fails if the same coordinate leaves again, so draw that first
            j = culprit = _first_outside(point, lower, upper)
            while True:
                own, social = uniform(run), uniform(run)
                step = _velocity(w, v[j], c1 * own, p[j] - x[j], c2 * social, g[j] - x[j])
                if left == 0 or lower[j] <= x[j] + clip(step, -limit[j], limit[j]) <= upper[j]:
                    break
                left -= 1

    _meet_walls(o.wall_velocity, point, lower, upper, new_v, v)
    repair(run, o.bounds, point, base, first)
    if o.space == Space.arctan:
        to_unit(x, point)
    else:
        copy(x, point)


@inline
def _independent(o: Options) -> bool:
    """Whether each coordinate moves by draws of its own, and by the plain formula."""
    own_draws = o.random_factors == RandomFactors.per_coordinate
    return own_draws and o.space == Space.box and o.velocity_limit != VelocityLimit.wrap


@inline
def _first_outside(point: Vector, lower: Vector, upper: Vector) -> int:
    j = 0
    while lower[j] <= point[j] <= upper[j]:
        j += 1
    return j


@disjoint
def _step(
    w: float,
    c1: float,
    c2: float,
    u: Vector,
    x: Vector,
    v: Vector,
    p: Vector,
    g: Vector,
    limit: Vector,
    wrap: bool,
    new_x: Vector,
    new_v: Vector,
) -> None:
    social = u[len(x) :]
    for j in range(len(x)):
        free = _velocity(w, v[j], c1 * u[j], p[j] - x[j], c2 * social[j], g[j] - x[j])
        held = clip(free, -limit[j], limit[j])
        if wrap:  # where |v| > V, v ← (v mod 2V) − V
            wrapped = free - 2.0 * limit[j] * np.floor(free / (2.0 * limit[j])) - limit[j]
            held = wrapped if (held != free) & (limit[j] > 0.0) else held
        new_v[j], new_x[j] = held, x[j] + held


@disjoint
def _meet_walls(
    rule: int, point: Vector, lower: Vector, upper: Vector, new_v: Vector, v: Vector
) -> None:
    factor = 1.0 if rule == WallVelocity.keep else -1.0 if rule == WallVelocity.reverse else 0.0
    for j in range(len(point)):
        v[j] = new_v[j] * (factor if (point[j] < lower[j]) | (point[j] > upper[j]) else 1.0)


@inline
def _factors(run: Run, o: Options, room: Vector) -> Vector:
    if o.random_factors == RandomFactors.per_coordinate:
        return uniforms(run, len(room))
    own, social, size = uniform(run), uniform(run), len(room) // 2
    for j in range(len(room)):
        room[j] = own if j < size else social
    return room


@kernel
def to_unit(y: Vector, x: Vector) -> None:
    for j in range(len(y)):
        y[j] = 0.5 + arctan(x[j]) * (1 / math.pi)


@kernel
def _from_unit(x: Vector, y: Vector) -> None:
    for j in range(len(x)):
        x[j] = tan_pi(clip(y[j], 0.0, 1.0) - 0.5)
