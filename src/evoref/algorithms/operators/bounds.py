"""What becomes of a coordinate outside the box."""

from evoref.algorithms.parameters import Choice
from evoref.core.jit import disjoint, inline, kernel
from evoref.core.maths import clip
from evoref.core.state import Matrix, Run, Vector, box
from evoref.core.stream import uniforms


class Bounds(Choice):
    none = "a coordinate outside the box is left there"
    clip = "a coordinate outside the box is set to the bound"
    resample = "a coordinate outside the box is drawn again, uniformly"
    reflect = "a coordinate outside the box is mirrored at the bound, then clipped"
    toward_base = "a coordinate outside the box is drawn between the bound and the base vector"
    clip_late = "points outside the box are evaluated and selected; survivors are then clipped"
    retry = "a move that leaves the box is drawn again up to 20 times, then goes toward_base"
    transform = "points are folded smoothly into the box, and the search sees them unfolded"


REPAIRS = (Bounds.clip, Bounds.none, Bounds.resample, Bounds.reflect, Bounds.toward_base)
LATE_NEEDS_REEVALUATION = (
    "bounds=clip_late moves members after they were evaluated, so their stored values would be "
    "wrong. Add reevaluate=yes."
)


@inline
def repair(run: Run, rule: int, x: Vector, base: Vector, first: int = 0) -> None:
    """Apply the rule to x, which holds the coordinates from `first` on."""
    lower, upper = box(run)
    lower, upper = lower[first:], upper[first:]
    if rule == Bounds.clip:
        _clip(x, lower, upper)
    elif rule != Bounds.none and rule != Bounds.clip_late and leaves(x, lower, upper):
        _bring_back(run, rule, x, base, lower, upper)


@disjoint
def _clip(x: Vector, lower: Vector, upper: Vector) -> None:
    for j in range(len(x)):
        x[j] = clip(x[j], lower[j], upper[j])


@inline
def leaves(x: Vector, lower: Vector, upper: Vector) -> bool:
    outside = False
    for j in range(len(x)):
        outside |= (x[j] < lower[j]) | (x[j] > upper[j])
    return outside


@kernel
def _bring_back(run: Run, rule: int, x: Vector, base: Vector, lower: Vector, upper: Vector) -> None:
    u = lower if rule == Bounds.reflect else uniforms(run, len(x))  # a mirror needs no draws
    for j in range(len(x)):
        bound = clip(x[j], lower[j], upper[j])
        back = bound + u[j] * (base[j] - bound)  # toward_base
        back = lower[j] + u[j] * (upper[j] - lower[j]) if rule == Bounds.resample else back
        back = 2.0 * bound - x[j] if rule == Bounds.reflect else back
        x[j] = bound if bound == x[j] else clip(back, lower[j], upper[j])


@kernel
def clip_all(run: Run, x: Matrix) -> None:
    for i in range(len(x)):
        _clip(x[i], *box(run))
