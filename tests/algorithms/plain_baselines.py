"""εDE, εDEag and L-SHADE in plain NumPy, on the compiled optimisers' stream of random numbers."""

import itertools
import math

import numpy as np

from tests.support import numpys_stream


class Stream:
    def __init__(self, seed):
        self.numbers = iter(numpys_stream(seed, 200_000))

    def uniform(self):
        return next(self.numbers)

    def uniforms(self, n):
        return np.array([self.uniform() for _ in range(n)])

    def below(self, n):
        return int(self.uniform() * n)

    def other(self, n, i, *taken):
        while (k := [k for k in range(n) if k != i][self.below(n - 1)]) in taken:
            pass
        return k

    def normals(self, n):
        u, v = self.uniforms(2 * (n // 2) + 2 * (n % 2)).reshape(-1, 2).T
        cosines, sines = (np.sqrt(-2 * np.log(1 - u)) * f(2 * np.pi * v) for f in (np.cos, np.sin))
        return np.concatenate([cosines[: n // 2], sines[: n // 2], cosines[n // 2 :]])

    def point(self, task):
        return task.lower + self.uniforms(task.dim) * (task.upper - task.lower)


class Point:
    def __init__(self, task, x):
        at = task.evaluate(x)
        self.x, self.f, self.c = x, at.f, np.concatenate([at.g, at.h])
        self.phi = at.g.clip(0).sum() + (abs(at.h) - task.tolerance).clip(0).sum()

    def key(self, level):
        return (self.phi if self.phi > level else 0, self.f)


def exponential_trial(task, random, points, i, pools, f, chance):
    a = random.other(pools[0], i)
    b = random.other(pools[0], i, a)
    c = random.other(pools[1], i, a, b)
    start, length = random.below(task.dim), 1 + int(math.log(1 - chance, 0.9))
    j = (start + np.arange(min(length, task.dim))) % task.dim
    u = points[i].x.copy()
    u[j] = (points[a].x + f * (points[b].x - points[c].x))[j]
    width = task.upper - task.lower
    u = np.where(u < task.lower, task.lower + (task.lower - u) % width, u)
    return np.where(u > task.upper, task.upper - (u - task.upper) % width, u)


def newton_step(task, u):
    rows = [k for k, value in enumerate(u.c) if value > 0 or k >= task.n_ineq]
    steps = 1.5e-8 * np.maximum(1, abs(u.x))
    steps = np.where(u.x + steps > task.upper, -steps, steps)
    jacobian = np.array([Point(task, u.x + step).c - u.c for step in np.diag(steps)]).T / steps
    moved = u.x - np.linalg.pinv(jacobian[rows]) @ u.c[rows]
    return Point(task, moved.clip(task.lower, task.upper))


def ede(task, gradient_rate):
    random, n = Stream(task.seed), 40
    members = [Point(task, random.point(task)) for _ in range(n)]
    first = sorted(p.phi for p in members)[7] if task.n_eq else 0
    elites = sorted(members, key=lambda p: p.key(0))[:3]
    while True:
        level = first * max(1 - task.evaluations / (0.2 * task.budget), 0) ** 5
        elites, following = elites if level else [], []
        chances = random.uniforms(n)

        def trial(i, pool, chances=chances):
            return exponential_trial(task, random, pool, i, (len(pool),) * 2, 0.7, chances[i])

        ahead = [] if elites else [trial(i, members) for i in range(n)]  # the order of the draws
        for i in range(n):
            u = Point(task, ahead[i] if ahead else trial(i, members + elites))
            if task.n_eq and random.uniform() < gradient_rate:
                for _ in range(3):
                    u = newton_step(task, u) if u.phi > level else u
            following.append(u if u.key(level) < members[i].key(level) else members[i])
            if elites and u.phi < (worst := max(elites, key=lambda p: p.phi)).phi:
                elites[elites.index(worst)] = u
        members = following


def edeag_without_gradients(task):
    random, n, size = Stream(task.seed), 4 * task.dim, 100 * task.dim
    points = [Point(task, random.point(task)) for _ in range(size)]
    first = sorted(p.phi for p in points)[int(0.9 * size) - 1]
    points.sort(key=lambda p: p.key(first))
    end, cp = task.budget / (5 * n), max(3, (-5 - math.log10(first)) / math.log10(0.05))
    for t in itertools.count(1):
        f = 0.5
        if 0.95 * end < t < end:
            cp, f = 0.3 * cp + 2.1, 0.85
        level = first * max(1 - t / end, 0) ** cp
        if random.uniform() < 0.05:
            f = min(1.1, 1 + 0.05 * abs(random.normals(1)[0]))
        for i in range(n):
            for _ in range(2):
                pools = (n, size if random.uniform() < 0.95 else n)
                x = exponential_trial(task, random, points, i, pools, f, random.uniform())
                u = Point(task, x)
                if t % task.dim == 0 and u.phi > 0:
                    random.uniform()  # whether to repair
                if (u.key(level), u.phi) < (points[i].key(level), points[i].phi):
                    points[i] = u
                    break
                points[n + random.below(size - n)] = u


def lshade(task):
    random, first = Stream(task.seed), 18 * task.dim
    members = [Point(task, random.point(task)) for _ in range(first)]
    memory, slot, archive, n, room = [(0.5, 0.5)] * 6, 0, [], first, round(2.6 * first)
    while True:
        members, trials, successes = sorted(members, key=lambda p: p.key(0))[:n], [], []
        for i, normal in enumerate(random.normals(n)):
            mean_f, mean_cr = memory[random.below(6)]
            cr, f = 0 if mean_cr is None else np.clip(mean_cr + 0.1 * normal, 0, 1), 0
            while f <= 0:
                f = min(mean_f + 0.1 * math.tan(math.pi * (random.uniform() - 0.5)), 1)
            x, leader = members[i].x, members[random.below(max(int(0.11 * n + 0.5), 2))].x
            a = random.other(n, i)
            b = (members + archive)[random.other(n + len(archive), i, a)]
            v = x + f * (leader - x) + f * (members[a].x - b.x)
            v = np.where(v < task.lower, (task.lower + x) / 2, v)
            v = np.where(v > task.upper, (task.upper + x) / 2, v)
            forced = np.arange(task.dim) == random.below(task.dim)
            trials.append((np.where(forced | (random.uniforms(task.dim) < cr), v, x), f, cr))
        for i, (x, f, cr) in enumerate(trials):
            u, parent = Point(task, x), members[i]
            if u.key(0) < parent.key(0):
                successes.append((parent.phi - u.phi or parent.f - u.f, f, cr))
                if len(archive) < room:
                    archive.append(parent)
                else:
                    archive[random.below(room)] = parent
            members[i] = u if u.key(0) <= parent.key(0) else parent
        if successes:
            w, f, cr = np.array(successes).T
            memory[slot] = w @ f**2 / (w @ f), w @ cr**2 / (w @ cr) if cr.any() else None
            slot = (slot + 1) % 6
        if (planned := int(first + (4 - first) * task.evaluations / task.budget + 0.5)) < n:
            n, room = planned, int(2.6 * planned)
            archive = archive[:room]
