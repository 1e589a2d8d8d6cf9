"""The six algorithms as people write them: lists, global generators, their own stopping rules."""

import math
import random

import numpy as np


def seeded(task):
    random.seed(task.seed)
    np.random.seed(task.seed % 2**32)


def de(task, size=50):
    seeded(task)
    box = list(zip(task.lower.tolist(), task.upper.tolist(), strict=True))
    pop = [[random.uniform(*side) for side in box] for _ in range(size)]
    cost = [task(x) for x in pop]
    for _ in range(task.budget // size - 1):
        following = list(pop)
        for i in range(size):
            others = [k for k in range(size) if k != i]
            a, b, c = (pop[k] for k in random.sample(others, 3))
            forced = random.randrange(task.dim)
            trial = list(pop[i])
            for j, (low, high) in enumerate(box):
                if random.random() < 0.9 or j == forced:
                    step = b[j] - c[j]
                    trial[j] = min(max(a[j] + 0.5 * step, low), high)
            value = task(trial)
            if value <= cost[i]:
                following[i] = trial
                cost[i] = value
        pop = following


def pso(task, size=30):
    seeded(task)
    low, high = (task.lower, task.upper)
    v = [np.random.uniform(low - high, high - low) / 4 for _ in range(size)]
    x = [np.random.uniform(low, high) for _ in range(size)]
    p = [point.copy() for point in x]
    cost = [task(point) for point in x]
    best = min(cost)
    g = p[cost.index(best)].copy()
    for _ in range(task.budget // size - 1):
        for i in range(size):
            r2, r1 = np.random.rand(2, task.dim)
            own = p[i] - x[i]
            v[i] = 0.7 * v[i] + 2 * r1 * own + 2 * r2 * (g - x[i])
            x[i] += v[i]
            np.clip(x[i], low, high, out=x[i])
            value = task(x[i])
            if value < cost[i]:
                p[i] = x[i].copy()
                cost[i] = value
            if value < best:
                g = x[i].copy()
                best = value
    return g


def gwo(task, size=30):
    seeded(task)
    wolves = task.lower + np.random.rand(size, task.dim) * (task.upper - task.lower)
    leaders, scores = ([np.zeros(task.dim)] * 3, [math.inf] * 3)
    rounds = math.ceil(task.budget / size)
    for t in range(rounds):
        np.clip(wolves, task.lower, task.upper, out=wolves)
        for wolf, value in zip(wolves, task(wolves), strict=True):
            for k in range(3):
                if value < scores[k] and (k == 0 or value > scores[k - 1]):
                    scores[k], leaders[k] = (value, wolf.copy())
                    break
        a = 2 - 2 * t / rounds
        total = 0
        for leader in leaders:
            r1, r2 = np.random.rand(2, size, task.dim)
            gap = 2 * r2 * leader - wolves
            total = total + leader - a * (2 * r1 - 1) * abs(gap)
        wolves[:] = total / 3
    return leaders[0]


def abc(task, size=62, limit=100):
    seeded(task)
    food = [np.random.uniform(task.lower, task.upper) for _ in range(size)]

    def fitness(x):
        value = task(x)
        return 1 / (1 + value) if value >= 0 else 1 + abs(value)

    fit, trials = ([fitness(x) for x in food], [0] * size)

    def visit(i):
        k = random.choice([k for k in range(size) if k != i])
        j = random.randrange(task.dim)
        new = food[i].copy()
        phi = random.uniform(-1, 1)
        new[j] = min(max(new[j] + phi * (new[j] - food[k][j]), task.lower[j]), task.upper[j])
        quality = fitness(new)
        if quality > fit[i]:
            food[i], trials[i] = (new, 0)
            fit[i] = quality
        else:
            trials[i] += 1

    while True:
        for i in range(size):
            visit(i)
        top = max(fit)
        chance = [0.1 + 0.9 * q / top if top > 0 else 1 for q in fit]
        i = done = 0
        while done < size:
            if random.random() < chance[i]:
                visit(i)
                done += 1
            i = (i + 1) % size
        i = max(reversed(range(size)), key=trials.__getitem__)
        if trials[i] > limit:
            food[i] = np.random.uniform(task.lower, task.upper)
            quality = fitness(food[i])
            fit[i] = quality
            trials[i] = 0


def ga(task, size=100):
    seeded(task)
    box = list(zip(task.lower.tolist(), task.upper.tolist(), strict=True))
    pop = [[random.uniform(*side) for side in box] for _ in range(size)]
    cost = list(task(np.array(pop)))

    def parent():
        a, b = (random.randrange(size), random.randrange(size))
        winner = pop[b if cost[b] < cost[a] else a]
        return list(winner)

    def spread(beta, u):
        alpha = 2 - beta ** (-21)
        return (u * alpha) ** (1 / 21) if u * alpha <= 1 else (2 - u * alpha) ** (-1 / 21)

    for _ in range(task.budget // size - 1):
        children = []
        while len(children) < size:
            one, two = (parent(), parent())
            if random.random() < 0.95:
                for j, (low, high) in enumerate(box):
                    if random.random() < 0.5 and abs(one[j] - two[j]) > 1e-14:
                        y1, y2 = sorted((one[j], two[j]))
                        u, gap = (random.random(), y2 - y1)
                        c1 = (y1 + y2 - gap * spread(1 + 2 * (y1 - low) / gap, u)) / 2
                        c2 = (y1 + y2 + gap * spread(1 + 2 * (high - y2) / gap, u)) / 2
                        pair = (min(max(c1, low), high), min(max(c2, low), high))
                        one[j], two[j] = pair if random.random() < 0.5 else pair[::-1]
            for child in (one, two):
                for j, (low, high) in enumerate(box):
                    draw = random.random()
                    if draw < 0.025:
                        u, width = (random.random(), high - low)
                        if u < 0.5:
                            step = (2 * u + (1 - 2 * u) * (1 - (child[j] - low) / width) ** 21) ** (
                                1 / 21
                            ) - 1
                        else:
                            step = 1 - (
                                2 - 2 * u + (2 * u - 1) * (1 - (high - child[j]) / width) ** 21
                            ) ** (1 / 21)
                        child[j] = min(max(child[j] + step * width, low), high)
                children.append(child)
        values = list(task(np.array(children)))
        elite = cost.index(min(cost))
        pool = sorted(
            zip([*values, cost[elite]], [*children, pop[elite]], strict=True), key=lambda m: m[0]
        )
        cost, pop = (list(column) for column in zip(*pool[:size], strict=True))


def cmaes(task, size=30):
    """Hansen's tutorial, without bounds."""
    seeded(task)
    n, mu, sigma = (task.dim, size // 2, 0.5)
    mean = np.random.uniform(task.lower, task.upper)
    w = math.log(mu + 0.5) - np.log(np.arange(1, mu + 1))
    w = w / w.sum()
    mueff = 1 / (w @ w)
    cs, cc = ((mueff + 2) / (n + mueff + 5), (4 + mueff / n) / (n + 4 + 2 * mueff / n))
    c1 = 2 / ((n + 1.3) ** 2 + mueff)
    cmu = min(1 - c1, 2 * (mueff - 2 + 1 / mueff) / ((n + 2) ** 2 + mueff))
    damping = 1 + cs + 2 * max(0, math.sqrt((mueff - 1) / (n + 1)) - 1)
    chi = math.sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n))
    ps, pc, cov = (np.zeros(n), np.zeros(n), np.eye(n))
    for t in range(1, task.budget // size + 1):
        values, basis = np.linalg.eigh(cov)
        roots = np.sqrt(np.maximum(values, 1e-300))
        shape = basis * roots
        y = np.array([shape @ np.random.randn(n) for _ in range(size)])
        order = np.argsort([task(mean + sigma * step) for step in y])
        y = y[order[:mu]]
        step = w @ y
        mean = mean + sigma * step
        white = basis @ (basis.T @ step / roots)
        ps = (1 - cs) * ps + math.sqrt(cs * (2 - cs) * mueff) * white
        h = np.linalg.norm(ps) / math.sqrt(1 - (1 - cs) ** (2 * t)) < (1.4 + 2 / (n + 1)) * chi
        pc = (1 - cc) * pc + h * math.sqrt(cc * (2 - cc) * mueff) * step
        cov = (
            (1 - c1 - cmu + c1 * (1 - h) * cc * (2 - cc)) * cov
            + c1 * np.outer(pc, pc)
            + cmu * (y.T * w) @ y
        )
        sigma *= math.exp(cs / damping * (np.linalg.norm(ps) / chi - 1))
        if sigma * roots.max() < 1e-12:
            return


TUTORIAL = (
    "cmaes(bounds=none, max_std=none, active=off, rank_mu_rate=plain, sigma_rate=plus_5, "
    "stall_test=norm, sigma_cap=inf)"
)
FAITHFUL = [(de, "de"), (abc, "abc"), (gwo, "gwo"), (pso, "pso"), (ga, "ga"), (cmaes, TUTORIAL)]
