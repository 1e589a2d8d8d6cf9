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


class Particle(NamedTuple):
    x: Vector
    v: Vector
    p: Vector  # its own best
    g: Vector  # the best that it follows


class Weights(NamedTuple):
    w: float
    c1: float
    c2: float


class Move(NamedTuple):
    """A move that may yet be drawn again or repaired, and what limits it."""

    x: Vector
    v: Vector
    point: Vector  # x in the problem's coordinates: the same array, unless space=arctan
    v_max: Vector
    lower: Vector
    upper: Vector


class Flight(NamedTuple):
    plain: bool  # none of the options that act on a move is set, so the rest is not needed
    move: Move
    old_point: Vector
    factors: Vector


@kernel
def new_flight(run: Run, o: Options) -> Flight:
    d = run.dim
    x, v_max = vector(run, d), vector(run, d)
    for j in range(d):
        limit = o.v_max + o.v_max_share * _width(run, o, j)
        v_max[j] = math.inf if o.velocity_limit == VelocityLimit.none else limit
    plain = (
        o.bounds == Bounds.clip
        and o.velocity_limit == VelocityLimit.none
        and o.wall_velocity == WallVelocity.keep
        and o.random_factors == RandomFactors.per_coordinate
        and o.space == Space.box
        and o.evaluate_after == EvaluateAfter.particle
    )
    point, (lower, upper) = x if o.space == Space.box else vector(run, d), box(run)
    move = Move(x, vector(run, d), point, v_max, lower, upper)
    return Flight(plain, move, vector(run, d), vector(run, 2 * d))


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
def fly(run: Run, o: Options, flight: Flight, w: float, particle: Particle, part: int) -> Vector:
    """Move the particle, or only coordinate `part`, and give the point to evaluate."""
    scale = w if o.inertia == Inertia.constriction else 1.0
    weights = Weights(w, scale * o.c1, scale * o.c2)
    if flight.plain:
        _fly_plainly(run, weights, particle)
    else:
        _fly_with_options(run, o, flight, weights, particle, part)
    return particle.x if o.space == Space.box else flight.move.point


@inline
def _velocity(weights: Weights, particle: Particle, j: int, u1: float, u2: float) -> float:
    """v ← w v + c₁ U₁ (p − x) + c₂ U₂ (g − x)"""
    (w, c1, c2), (x, v, p, g) = weights, particle
    return w * v[j] + c1 * u1 * (p[j] - x[j]) + c2 * u2 * (g[j] - x[j])


@disjoint
def _fly_plainly(run: Run, weights: Weights, particle: Particle) -> None:
    (lower, upper), x, v = box(run), particle.x, particle.v
    u1 = uniforms(run, 2 * len(x))
    u2 = u1[len(x) :]
    for j in range(len(x)):
        v[j] = _velocity(weights, particle, j, u1[j], u2[j])
        x[j] = clip(x[j] + v[j], lower[j], upper[j])


@inline
def _fly_with_options(
    run: Run, o: Options, flight: Flight, weights: Weights, particle: Particle, part: int
) -> None:
    move, base = flight.move, particle.x  # `base` is where it was, in the problem's coordinates
    alone = o.evaluate_after == EvaluateAfter.coordinate
    if o.space == Space.arctan:
        base = flight.old_point
        if alone or o.bounds != Bounds.reflect:  # or else nothing reads the old point
            _from_unit(base, particle.x)
            copy(move.point, base)
    if alone:
        particle, move = _coordinate(particle, move, part)
        base = base[part:]

    _draw_move(run, o, flight.factors, weights, particle, move)
    _meet_walls(o.wall_velocity, move, particle.v)
    repair(run, o.bounds, move.point, base, part)
    if o.space == Space.arctan:
        to_unit(particle.x, move.point)
    else:
        copy(particle.x, move.point)


@inline
def _coordinate(particle: Particle, move: Move, j: int) -> tuple[Particle, Move]:
    """Views of both that hold only coordinate j."""
    (x, v, p, g), (new_x, new_v, point, v_max, lower, upper), at = particle, move, slice(j, j + 1)
    return (
        Particle(x[at], v[at], p[at], g[at]),
        Move(new_x[at], new_v[at], point[at], v_max[at], lower[at], upper[at]),
    )


@inline
def _draw_move(
    run: Run, o: Options, factors: Vector, weights: Weights, particle: Particle, move: Move
) -> None:
    """Fill in the move. Under bounds=retry, one that leaves the box gets up to 20 more tries."""
    size, tries = len(move.x), 20 if o.bounds == Bounds.retry else 0
    culprit, u1, u2 = -1, 0.0, 0.0
    while True:
        u = _factors(run, o, factors[: 2 * size])
        if culprit >= 0:
            u[culprit], u[size + culprit] = u1, u2
        _step(weights, u, particle, move, o.velocity_limit == VelocityLimit.wrap)
        if o.space == Space.arctan:
            _from_unit(move.point, move.x)
        if tries == 0 or not leaves(move.point, move.lower, move.upper):
            return
        tries -= 1
        if _independent(o):
            culprit = _first_outside(move)
            u1, u2, tries = _retry_coordinate(run, weights, particle, move, culprit, tries)


@inline
def _factors(run: Run, o: Options, room: Vector) -> Vector:
    """U₁ for each coordinate, then U₂ for each."""
    if o.random_factors == RandomFactors.per_coordinate:
        return uniforms(run, len(room))
    u1, u2, size = uniform(run), uniform(run), len(room) // 2
    for j in range(len(room)):
        room[j] = u1 if j < size else u2
    return room


@disjoint
def _step(weights: Weights, u: Vector, particle: Particle, move: Move, wrap: bool) -> None:
    x, v_max = particle.x, move.v_max
    u2 = u[len(x) :]
    for j in range(len(x)):
        free = _velocity(weights, particle, j, u[j], u2[j])
        held = clip(free, -v_max[j], v_max[j])
        if wrap:  # where |v| > V, v ← (v mod 2V) − V
            wrapped = free - 2.0 * v_max[j] * np.floor(free / (2.0 * v_max[j])) - v_max[j]
            held = wrapped if (held != free) & (v_max[j] > 0.0) else held
        move.v[j], move.x[j] = held, x[j] + held


@inline
def _independent(o: Options) -> bool:
    """Whether each coordinate moves by draws of its own, and by the plain formula."""
    own_draws = o.random_factors == RandomFactors.per_coordinate
    return own_draws and o.space == Space.box and o.velocity_limit != VelocityLimit.wrap


@inline
def _first_outside(move: Move) -> int:
    j = 0
    while move.lower[j] <= move.point[j] <= move.upper[j]:
        j += 1
    return j


@inline
def _retry_coordinate(
    run: Run, weights: Weights, particle: Particle, move: Move, j: int, tries: int
) -> tuple[float, float, int]:
    """Give U₁ and U₂ that keep coordinate j inside, if the tries suffice, and the tries left.

    A try fails if j leaves, whatever the other coordinates do, so theirs need not be drawn.
    """
    while True:
        u1, u2 = uniform(run), uniform(run)
        v = clip(_velocity(weights, particle, j, u1, u2), -move.v_max[j], move.v_max[j])
        if tries == 0 or move.lower[j] <= particle.x[j] + v <= move.upper[j]:
            return u1, u2, tries
        tries -= 1


@disjoint
def _meet_walls(rule: int, move: Move, v: Vector) -> None:
    _, new_v, point, _, lower, upper = move
    factor = 1.0 if rule == WallVelocity.keep else -1.0 if rule == WallVelocity.reverse else 0.0
    for j in range(len(point)):
        v[j] = new_v[j] * (factor if (point[j] < lower[j]) | (point[j] > upper[j]) else 1.0)


@kernel
def to_unit(y: Vector, x: Vector) -> None:
    for j in range(len(y)):
        y[j] = 0.5 + arctan(x[j]) * (1 / math.pi)


@kernel
def _from_unit(x: Vector, y: Vector) -> None:
    for j in range(len(x)):
        x[j] = tan_pi(clip(y[j], 0.0, 1.0) - 0.5)
