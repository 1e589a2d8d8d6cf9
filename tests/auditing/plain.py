"""The six algorithms in plain NumPy, each in loop and in batch style.

They are written from the algorithms' descriptions, and share no code with the references.
"""

import math

import numpy as np


def start(task, size):
    return task.rng.uniform(task.lower, task.upper, (size, task.dim))


def de_loop(task, size=50, f=0.5, cr=0.9):
    rng, x = task.rng, start(task, size)
    values = [task(point) for point in x]
    while True:
        following = x.copy()
        for i in range(size):
            a, b, c = rng.choice([k for k in range(size) if k != i], 3, replace=False)
            trial, forced = x[i].copy(), rng.integers(task.dim)
            for j in range(task.dim):
                if rng.random() < cr or j == forced:
                    value = x[a, j] + f * (x[b, j] - x[c, j])
                    trial[j] = min(max(value, task.lower[j]), task.upper[j])
            value = task(trial)
            if value <= values[i]:
                following[i], values[i] = trial, value
        x = following


def de_batch(task, size=50, f=0.5, cr=0.9):
    rng, x = task.rng, start(task, size)
    values = task(x)
    while True:
        a, b, c = np.argsort(rng.random((size, size)) + 2 * np.eye(size), axis=1)[:, :3].T
        cross = rng.random(x.shape) < cr
        cross[np.arange(size), rng.integers(task.dim, size=size)] = True
        trials = np.clip(np.where(cross, x[a] + f * (x[b] - x[c]), x), task.lower, task.upper)
        new = task(trials)
        won = new <= values
        x[won], values[won] = trials[won], new[won]


def fitness(f):
    return 1 / (1 + f) if f >= 0 else 1 + abs(f)


def abc_loop(task, bees=125, limit=100):
    rng, size = task.rng, bees // 2
    x = start(task, size)
    q, failures = [fitness(task(point)) for point in x], [0] * size

    def visit(i):
        j, k = rng.integers(task.dim), i
        while k == i:
            k = rng.integers(size)
        v = x[i].copy()
        v[j] = min(max(v[j] + rng.uniform(-1, 1) * (v[j] - x[k, j]), task.lower[j]), task.upper[j])
        new = fitness(task(v))
        if new > q[i]:
            x[i], q[i], failures[i] = v, new, 0
        else:
            failures[i] += 1

    while True:
        for i in range(size):
            visit(i)
        p = [0.1 + 0.9 * value / max(q) for value in q]
        i = visits = 0
        while visits < size:
            if not rng.random() >= p[i]:
                visit(i)
                visits += 1
            i = (i + 1) % size
        i = int(np.argmax(failures))
        if failures[i] > limit:
            x[i] = start(task, 1)[0]
            q[i], failures[i] = fitness(task(x[i])), 0


def abc_batch(task, bees=125, limit=100):
    """Each visit sees the last one's result, so only the draws and the start come in batches."""
    rng, size = task.rng, bees // 2
    x = start(task, size)
    q, failures = np.array([fitness(f) for f in task(x)]), np.zeros(size, int)

    def phase(sources):
        partners = (sources + rng.integers(1, size, size)) % size
        draws = rng.integers(task.dim, size=size), rng.uniform(-1, 1, size)
        for i, k, j, phi in zip(sources, partners, *draws, strict=True):
            v = np.where(np.arange(task.dim) == j, x[i] + phi * (x[i] - x[k]), x[i])
            v = v.clip(task.lower, task.upper)
            new = fitness(task(v))
            failures[i] += 1
            if new > q[i]:
                x[i], q[i], failures[i] = v, new, 0

    while True:
        phase(np.arange(size))
        p = np.nan_to_num(0.1 + 0.9 * q / q.max(), nan=1)
        phase(np.nonzero(rng.random((30, size)) < p)[1][:size])
        i = size - 1 - failures[::-1].argmax()
        if failures[i] > limit:
            x[i] = start(task, 1)
            q[i], failures[i] = fitness(task(x[i])), 0


def scan(x, values, leaders, scores):
    for point, f in zip(x, values, strict=True):
        if f < scores[0]:
            leaders[0], scores[0] = point, f
        elif scores[0] < f < scores[1]:
            leaders[1], scores[1] = point, f
        elif scores[1] < f < scores[2]:
            leaders[2], scores[2] = point, f


def gwo_loop(task, size=30):
    rng, x = task.rng, start(task, size)
    leaders, scores = np.zeros((3, task.dim)), [math.inf] * 3
    generations = math.ceil(task.budget / size)
    for t in range(generations):
        x = x.clip(task.lower, task.upper)
        scan(x, [task(wolf) for wolf in x], leaders, scores)
        a = 2 - 2 * t / generations
        for i in range(size):
            for j in range(task.dim):
                total = 0.0
                for p in leaders[:, j].tolist():
                    total += p - a * (2 * rng.random() - 1) * abs(2 * rng.random() * p - x[i, j])
                x[i, j] = total / 3


def gwo_batch(task, size=30):
    rng, x = task.rng, start(task, size)
    leaders, scores = np.zeros((3, task.dim)), [math.inf] * 3
    for a in np.linspace(2, 0, math.ceil(task.budget / size), endpoint=False):
        scan(x, task(x), leaders, scores)
        r1, r2 = rng.random((2, 3, *x.shape))
        p = leaders[:, None]
        x = (p - a * (2 * r1 - 1) * abs(2 * r2 * p - x)).mean(axis=0).clip(task.lower, task.upper)


def pso_loop(task, size=30, w=0.7, c1=2.0, c2=2.0):
    rng, x = task.rng, start(task, size)
    width = task.upper - task.lower
    v = rng.uniform(-width / 4, width / 4, x.shape)
    p, values = x.copy(), [task(point) for point in x]
    g, record = p[np.argmin(values)].copy(), min(values)
    while True:
        for i in range(size):
            for j in range(task.dim):
                own, social = p[i, j] - x[i, j], g[j] - x[i, j]
                v[i, j] = w * v[i, j] + c1 * rng.random() * own + c2 * rng.random() * social
                x[i, j] = min(max(x[i, j] + v[i, j], task.lower[j]), task.upper[j])
            f = task(x[i])
            if f < values[i]:
                p[i], values[i] = x[i], f
            if f < record:
                g, record = x[i].copy(), f


def pso_batch(task, size=30, w=0.7, c1=2.0, c2=2.0):
    """A whole swarm at a time is update=sync."""
    rng, x = task.rng, start(task, size)
    v = (rng.random(x.shape) - 0.5) * (task.upper - task.lower) / 2
    p, values = x.copy(), task(x)
    while True:
        r1, r2 = rng.random((2, *x.shape))
        v = w * v + c1 * r1 * (p - x) + c2 * r2 * (p[values.argmin()] - x)
        x = np.clip(x + v, task.lower, task.upper)
        f = task(x)
        better = f < values
        p[better], values[better] = x[better], f[better]


def survivors(x, values, children, child_values):
    best = np.argmin(values)
    pool, scores = np.vstack([children, x[best]]), np.append(child_values, values[best])
    keep = np.argsort(scores, kind="stable")[: len(x)]
    return pool[keep], scores[keep]


def ga_loop(task, size=100, pc=0.95, pm=0.025, eta=20):
    rng, x = task.rng, start(task, size)
    values, s = [task(point) for point in x], 1 / (eta + 1)
    box = list(zip(task.lower.tolist(), task.upper.tolist(), strict=True))

    def parent():
        i, k = rng.integers(size), rng.integers(size)
        return x[k if values[k] < values[i] else i].tolist()

    def spread(beta, u):
        ua = u * (2 - beta ** -(eta + 1))
        return ua**s if ua <= 1 else (2 - ua) ** -s

    while True:
        children = []
        while len(children) < size:
            a, b = parent(), parent()
            if rng.random() < pc:
                for j, (low, high) in enumerate(box):
                    if rng.random() < 0.5 and abs(a[j] - b[j]) > 1e-14:
                        y1, y2, u = min(a[j], b[j]), max(a[j], b[j]), rng.random()
                        gap = y2 - y1
                        c1 = (y1 + y2 - gap * spread(1 + 2 * (y1 - low) / gap, u)) / 2
                        c2 = (y1 + y2 + gap * spread(1 + 2 * (high - y2) / gap, u)) / 2
                        c1, c2 = max(c1, low), min(c2, high)
                        a[j], b[j] = (c1, c2) if rng.random() < 0.5 else (c2, c1)
            for child in (a, b):
                for j, (low, high) in enumerate(box):
                    if rng.random() < pm:
                        u, r, y = rng.random(), high - low, child[j]
                        if u < 0.5:
                            y += r * (
                                (2 * u + (1 - 2 * u) * (1 - (y - low) / r) ** (eta + 1)) ** s - 1
                            )
                        else:
                            rest = (2 * u - 1) * (1 - (high - y) / r) ** (eta + 1)
                            y += r * (1 - (2 - 2 * u + rest) ** s)
                        child[j] = min(max(y, low), high)
                children.append(child)
        x, values = survivors(x, values, children, [task(child) for child in children])


def ga_batch(task, size=100, pc=0.95, pm=0.025, eta=20):
    """Siblings are half a generation apart here."""
    rng, x, low, high = task.rng, start(task, size), task.lower, task.upper
    values, s, r = task(x), 1 / (eta + 1), high - low
    while True:
        i, k = rng.integers(size, size=(2, size))
        a, b = np.split(x[np.where(values[k] < values[i], k, i)], 2)
        y1, y2, u = np.minimum(a, b), np.maximum(a, b), rng.random(a.shape)
        gap = np.maximum(y2 - y1, 1e-300)
        with np.errstate(all="ignore"):
            ua = u * (2 - (1 + 2 * np.array([y1 - low, high - y2]) / gap) ** -(eta + 1))
        q = np.where(ua <= 1, ua**s, (2 - ua) ** -s)
        pair = np.array([y1 + y2 - gap * q[0], y1 + y2 + gap * q[1]]) / 2
        pair = np.where(rng.random(a.shape) < 0.5, pair, pair[::-1]).clip(low, high)
        cross = (rng.random((len(a), 1)) < pc) & (rng.random(a.shape) < 0.5) & (gap > 1e-14)
        y = np.concatenate(np.where(cross, pair, [a, b]))
        u = rng.random(y.shape)
        down = np.abs(2 * u + (1 - 2 * u) * (1 - (y - low) / r) ** (eta + 1)) ** s - 1
        up = 1 - np.abs(2 - 2 * u + (2 * u - 1) * (1 - (high - y) / r) ** (eta + 1)) ** s
        y = np.where(rng.random(y.shape) < pm, y + r * np.where(u < 0.5, down, up), y)
        y = y.clip(low, high)
        x, values = survivors(x, values, y, task(y))


def cmaes_batch(task, size=30, sigma=0.5, one_by_one=False, c_1_factor=1.0):
    rng, d, low, high = task.rng, task.dim, task.lower, task.upper
    mu, w = size // 2, math.log((size + 1) / 2) - np.log(np.arange(1, size + 1))
    mu_e, mu_minus = (
        w[:mu].sum() ** 2 / (w[:mu] ** 2).sum(),
        w[mu:].sum() ** 2 / (w[mu:] ** 2).sum(),
    )
    cs = (mu_e + 2) / (d + mu_e + 3)
    ds = 1 + cs + 2 * max(0, math.sqrt((mu_e - 1) / (d + 1)) - 1)
    cc, c1 = (4 + mu_e / d) / (d + 4 + 2 * mu_e / d), c_1_factor * 2 / ((d + 1.3) ** 2 + mu_e)
    cmu = min(1 - c1, 2 * (0.25 + mu_e + 1 / mu_e - 2) / ((d + 2) ** 2 + mu_e))
    w[:mu] /= w[:mu].sum()
    w[mu:] *= (
        -min(1 + c1 / cmu, 1 + 2 * mu_minus / (mu_e + 2), (1 - c1 - cmu) / (d * cmu)) / w[mu:].sum()
    )
    chi = math.sqrt(d) * (1 - 1 / (4 * d) + 1 / (21 * d * d))
    a, b = (np.minimum((high - low) / 2, np.maximum(1, abs(end)) / 20) for end in (low, high))

    def into_box(z):
        span = high + b - low + a
        z = np.where(
            (z < low - a) | (z > high + b), high + b - abs((z - low + a) % (2 * span) - span), z
        )
        bent = np.where(z < low + a, low + (z - low + a) ** 2 / (4 * a), z)
        return np.where(z > high - b, high - (z - high - b) ** 2 / (4 * b), bent).clip(low, high)

    x0 = start(task, 1)[0]
    m = np.where(x0 < low + a, low - a + 2 * np.sqrt(a * (x0 - low)), x0)
    m = np.where(x0 > high - b, high + b - 2 * np.sqrt(b * (high - x0)), m)
    c, s, ps, pc, t = np.eye(d), np.ones(d), np.zeros(d), np.zeros(d), 0
    while True:
        t += 1
        s = np.minimum(s, (high - low) / 3 / (sigma * np.sqrt(np.diag(c))))
        e, vectors = np.linalg.eigh(c)
        root = np.sqrt(np.maximum(e, 1e-20 * e.max()))
        if one_by_one:
            y = np.array([vectors @ (root * rng.standard_normal(d)) for _ in range(size)])
            f = [task(into_box(m + sigma * s * step)) for step in y]
        else:
            y = rng.standard_normal((size, d)) @ ((vectors * root) @ vectors.T)
            f = task(into_box(m + sigma * s * y))
        y = y[np.argsort(f)]
        whitened, step = y @ (vectors / root) @ vectors.T, w[:mu] @ y[:mu]
        m = m + sigma * s * step
        ps = (1 - cs) * ps + math.sqrt(cs * (2 - cs) * mu_e) * (w[:mu] @ whitened[:mu])
        h = ps @ ps / (d * (1 - (1 - cs) ** (2 * t))) < 2 + 4 / (d + 1)
        pc = (1 - cc) * pc + h * math.sqrt(cc * (2 - cc) * mu_e) * step
        own = np.where(w < 0, w * d / (np.linalg.norm(whitened, axis=1) + 1e-9) ** 2, w)
        c *= 1 - c1 * (1 - (1 - h) * cc * (2 - cc)) - cmu * w.sum()
        c += c1 * np.outer(pc, pc) + cmu * (y.T * own) @ y
        sigma *= math.exp(np.clip(cs / ds * (np.linalg.norm(ps) / chi - 1), -1, 1))


def cmaes_loop(task):
    cmaes_batch(task, one_by_one=True)


FAITHFUL = [
    (de_loop, "de"),
    (de_batch, "de"),
    (abc_loop, "abc"),
    (abc_batch, "abc"),
    (gwo_loop, "gwo"),
    (gwo_batch, "gwo"),
    (pso_loop, "pso"),
    (pso_batch, "pso(update=sync)"),
    (ga_loop, "ga"),
    (ga_batch, "ga"),
    (cmaes_loop, "cmaes"),
    (cmaes_batch, "cmaes"),
]
