"""Each algorithm's steps, read off its points and checked against hand-worked values."""

import itertools

import numpy as np
import pytest

from tests.support import tape


def scripted(first, later=None):
    """These answers, then ever worse ones (or `later`), so that nothing new is accepted."""
    answers = itertools.chain(
        first, itertools.count(1000) if later is None else itertools.repeat(later)
    )
    return lambda x: next(answers)


def in_box(name, objective, budget, dim=40, edge=1.0, seed=1):
    return tape(name, objective, [-edge] * dim, [edge] * dim, budget, seed)


def donors(trial, members, f, base=None):
    """The (a, b, c) for which the trial is a + F (b − c), or base + F (b − c)."""
    for a, b, c in itertools.product(range(len(members)), repeat=3):
        start = members[a] if base is None else base
        if np.allclose(trial, start + f * (members[b] - members[c]), atol=1e-12):
            return a, b, c
    return None


def test_de_mutants_use_three_distinct_members_other_than_the_target():
    points = in_box("de(population=5, f=0.3, cr=1, bounds=none)", scripted([3, 1, 4, 2, 5]), 55)
    for n, trial in enumerate(points[5:]):
        assert len({n % 5, *donors(trial, points[:5], 0.3)}) == 4


@pytest.mark.parametrize("base", ["current", "best", "current_to_best"])
def test_de_base_vectors(base):
    name = f"de(population=5, f=0.3, cr=1, bounds=none, base={base})"
    points = in_box(name, scripted([3, 1, 4, 2, 5]), 15)
    for n, trial in enumerate(points[5:]):
        own, best = points[n % 5], points[1]
        start = {"current": own, "best": best, "current_to_best": own + 0.3 * (best - own)}[base]
        assert donors(trial, points[:5], 0.3, start)


@pytest.mark.parametrize(("forced", "changed"), [("always", 1), ("if_empty", 1), ("never", 0)])
def test_de_with_no_crossover_changes_only_the_forced_coordinate(forced, changed):
    points = in_box(f"de(population=5, cr=0, forced_gene={forced})", scripted(range(5)), 10)
    assert (points[5:] != points[:5]).sum(axis=1).tolist() == [changed] * 5


@pytest.mark.parametrize(("ties", "parents"), [("accept", 5), ("reject", 0)])
def test_de_ties(ties, parents):
    points = in_box(f"de(population=5, cr=0, ties={ties})", lambda x: 1.0, 15, dim=400)
    assert (points[10:] != points[parents : parents + 5]).sum(axis=1).tolist() == [1] * 5


def test_de_sorts_its_members():
    points = in_box("de(population=5, cr=0, reorder=sort)", scripted([3, 1, 4, 2, 5]), 15)
    assert (points[10:] != points[[1, 3, 0, 2, 4]]).sum(axis=1).tolist() == [1] * 5


def test_de_bound_repairs():
    def first_trial(rule):
        return in_box(f"de(population=5, f=0.9, cr=1, bounds={rule})", scripted([]), 6, dim=2000)

    points = first_trial("none")
    free, base = points[5], points[donors(points[5], points[:5], 0.9)[0]]
    out, bound = abs(free) > 1, np.sign(free)
    assert np.array_equal(first_trial("clip")[5], free.clip(-1, 1))
    assert np.allclose(first_trial("reflect")[5], np.where(out, 2 * bound - free, free))
    share = ((first_trial("toward_base")[5] - bound) / (base - bound))[out]
    drawn = (first_trial("resample")[5][out] * bound[out] + 1) / 2
    for uniform in (share, drawn):
        assert np.quantile(uniform, [0, 0.25, 0.5, 1]) == pytest.approx([0, 0.25, 0.5, 1], abs=0.07)


def sources(points, count):
    """Which of the first `count` points each later one is a one-coordinate move of; −1: a scout."""
    shared = (points[count:, None] == points[None, :count]).sum(axis=2)
    return np.where(shared.max(axis=1) >= points.shape[1] - 1, shared.argmax(axis=1), -1)


def test_abc_visits_each_source_and_then_sends_as_many_onlookers():
    visited = sources(in_box("abc(population=9)", scripted([1, 1, 1, 1]), 4 + 16), 4)
    assert visited.tolist() == [0, 1, 2, 3] * 4  # equal fitness makes every chance 1


@pytest.mark.parametrize(
    ("weight", "chances"),
    [
        ("max_scaled", [1, 0.55, 0.325]),  # 0.1 + 0.9 q, with q = 1, 1/2, 1/4
        ("fitness", [1, 1 / 2, 1 / 4]),
        ("inverse", [100, 1 / 1.01, 1 / 3.01]),
        ("gap", [3, 2, 0]),
        ("exp", np.exp([0, -1, -3])),
        ("exp_scaled", np.exp([0, -0.75, -2.25])),
        ("objective", [0, 1, 3]),
    ],
)
@pytest.mark.parametrize("pick", ["sweep", "roulette"])
def test_abc_onlookers_follow_their_weights(weight, chances, pick):
    name = f"abc(population=6, onlookers=9000, onlooker_weight={weight}, onlooker_pick={pick})"
    visited = sources(in_box(name, scripted([0, 1, 3]), 9006, dim=4), 3)[3:]
    shares = np.bincount(visited, minlength=3) / len(visited)
    assert shares == pytest.approx(np.divide(chances, np.sum(chances)), abs=0.02)


@pytest.mark.parametrize(
    ("scouts", "expected"),
    [
        ("one", [0, 1, 0, 1, 0, 1, 0, 1, -1, 0]),
        ("all", [0, 1, 0, 1, 0, 1, 0, 1, -1, -1]),
        ("immediate", [0, 1, 0, 1, 0, -1, 1, -1]),
        ("one_early", [0, 1, 0, 1, 0, 1, 0, 1, 0, -1]),
    ],
)
def test_abc_scouts_come_when_a_counter_exceeds_the_limit(scouts, expected):
    points = in_box(f"abc(population=4, limit=2, scouts={scouts})", scripted([1, 1]), 12)
    assert sources(points, 2).tolist()[: len(expected)] == expected


@pytest.mark.parametrize(
    ("options", "leaders"),
    [
        ("leaders=overwrite", [4, 1, 3]),  # the 3 takes α's place, and the 5 is discarded
        ("leaders=demote", [4, 0, 1]),
        ("leaders=current", [4, 0, 1]),
        ("leader_init=best", [4, 0, 1]),
        ("leader_init=worst", [2, 3, 1]),
    ],
)
def test_gwo_moves_to_the_mean_of_its_leaders_when_a_is_zero(options, leaders):
    points = in_box(f"gwo(population=5, schedule=to_one, {options})", scripted([5, 6, 9, 8, 3]), 10)
    assert np.allclose(points[5:], points[leaders].mean(axis=0))


@pytest.mark.parametrize(
    ("schedule", "a"), [("from_zero", 2), ("spent", 1.5), ("to_one", 4 / 3), ("fixed", 1.9998)]
)
def test_gwo_steps_have_the_variance_of_their_formula(schedule, a):
    name = f"gwo(population=3, bounds=none, schedule={schedule})"
    points = in_box(name, scripted([1, 2, 3]), 12, dim=20_000)
    leaders, x = points[:3], points[0]
    variance = a**2 * ((leaders - x) ** 2 + leaders**2 / 3).sum(axis=0) / 27
    assert ((points[3] - leaders.mean(axis=0)) ** 2 / variance).mean() == pytest.approx(1, abs=0.04)


def test_a_lone_particle_that_keeps_improving_coasts_by_its_inertia():
    def steps(options):
        falling = scripted(range(0, -9, -1))
        points = in_box(f"pso(population=1, bounds=none, {options})", falling, 4, dim=500, edge=100)
        return np.diff(points, axis=0)

    plain = steps("w=0.5")
    assert np.allclose(plain[1:], 0.5 * plain[:-1])
    assert abs(plain[0]).max() == pytest.approx(0.5 * 200 / 4, rel=0.02)
    assert np.allclose(steps("w=0.5, velocity_limit=clamp, v_max=3")[0], plain[0].clip(-3, 3))
    wrapped = np.where(abs(plain[0]) > 3, plain[0] % 6 - 3, plain[0])
    assert np.allclose(steps("w=0.5, velocity_limit=wrap, v_max=3")[0], wrapped)
    falling = steps("inertia=linear")
    assert np.allclose(falling[1], (0.9 - 0.7 / 4) * falling[0])
    assert not steps("velocity_init=zero").any()
    assert steps("velocity_init=positive").min() >= 0


@pytest.mark.parametrize(
    ("options", "followed"),
    [("topology=global", 3), ("topology=ring", 1), ("leader_init=worst", 4)],
)
def test_pso_pulls_a_particle_up_to_c2_times_the_way_to_whom_it_follows(options, followed):
    name = f"pso(population=7, velocity_init=zero, c2=1.5, bounds=none, {options})"
    points = in_box(name, scripted([5, 2, 6, 1, 9, 7, 8]), 8, dim=2000)
    share = (points[7] - points[0]) / (points[followed] - points[0])
    assert np.quantile(share, [0, 0.5, 1]) == pytest.approx([0, 0.75, 1.5], abs=0.05)


def test_pso_latin_hypercube_has_one_point_in_each_stratum():
    points = in_box("pso(population=10, init=lhs)", scripted([]), 10)
    assert np.all(np.sort(np.floor((points + 1) * 5), axis=0) == np.arange(10)[:, None])


@pytest.mark.parametrize(("elites", "survivors"), [(0, 0), (1, 1), (3, 3)])
def test_ga_elites_outlive_better_children_only_if_they_are_better(elites, survivors):
    """With pm = 1 every child is new; the next one's nearest ancestor shows who survived."""
    name = f"ga(population=20, pc=0, pm=1, eta_m=1e5, tournament_size=1, elites={elites})"
    seen = set()
    for seed in range(1, 30):
        points = in_box(name, scripted(range(20)), 60, dim=200, seed=seed)
        distances = np.linalg.norm(points[40:, None] - points[None, :40], axis=2)
        seen |= {int(i) for i in distances.argmin(axis=1) if i < 20}
    assert seen == set(range(survivors))


@pytest.mark.parametrize(
    ("rate", "mutations"), [("per_gene", 10), ("over_d", 0.2), ("per_child", 0.2), ("twice", 2)]
)
def test_ga_mutation_rates(rate, mutations):
    name = f"ga(population=1500, pc=0, pm=0.2, mutation_rate={rate})"
    points = in_box(name, scripted([]), 3000, dim=50)
    changed = [(child != points[:1500]).sum(axis=1).min() for child in points[1500:]]
    assert np.mean(changed) == pytest.approx(mutations, rel=0.2)
