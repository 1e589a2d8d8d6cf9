"""Replay CMA-ES's update on twins.

Twins share their normal draws, so under the right update each point has the same Mahalanobis
length in all of them, whatever root of C was used. Only the first mean and σ need fitting.

It shares no code with the reference, so that each checks the other. Beside the parameters, `o` may
hold `later` (the constants of pycma 4.6), `scaled` (factors on rates, by name), `tilt` (0 if C
starts as I exactly) and `head_start` (unused generations that the stall test counts).
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from evoref.auditing.inference.replay import Values
from evoref.core.state import Vector

RATES = ("c_sigma", "d_sigma", "c_c", "c_1", "c_mu")
CUT = 1e-3  # on the residual: forgives rounded values of χ, but not a rate that is 2% off


class Twins(NamedTuple):
    """Arrays by twin, generation, sample and coordinate."""

    x: np.ndarray
    order: np.ndarray  # the samples from best to worst
    usable: np.ndarray  # by generation and sample: no twin has it on a bound
    width: float  # of the box

    def first(self, generations: int) -> "Twins":
        x, order, usable = self.x[:, :generations], self.order[:, :generations], self.usable
        return Twins(x, order, usable[:generations], self.width)


class Replayed(NamedTuple):
    lengths: np.ndarray  # ‖C^−½ y‖² by guess, twin, generation and sample
    stall: np.ndarray  # ‖p_σ‖ with its start-up shortfall undone, by guess, twin and generation
    rise: np.ndarray  # of ln σ before any cap, likewise


class Constants(NamedTuple):
    w: Vector
    mu_e: float
    c_sigma: float
    d_sigma: float
    c_c: float
    c_1: float
    c_mu: float
    chi: float


def constants(o: Values, d: int, size: int) -> Constants:
    """Hansen (2016), table 1."""
    w, mu = np.log((size + 1) / 2) - np.log(np.arange(1, size + 1)), size // 2
    mu_e, mu_minus = (part.sum() ** 2 / (part**2).sum() for part in (w[:mu], w[mu:]))
    c_sigma = (mu_e + 2) / (d + mu_e + (3 if o["sigma_rate"] == "plus_3" else 5))
    root = np.sqrt((mu_e - 1) / (d + 1))
    if o.get("later"):
        c_sigma, root = min(c_sigma, 0.5), root * max(1, 3 * (1 - 2 ** (-d / 9)))
    extra = mu_e / d * (o["path_rate"] == "weighted")
    c_1 = 2 * min(1, size / 6) / ((d + 1.3) ** 2 + mu_e)
    offset = 0.25 * (o["rank_mu_rate"] == "offset")
    c_mu = min(1 - c_1, 2 * (offset + mu_e + 1 / mu_e - 2) / ((d + 2) ** 2 + mu_e))
    rates = (
        c_sigma,
        1 + c_sigma + 2 * max(0, root - 1),
        (4 + extra) / (d + 4 + 2 * extra),
        c_1,
        c_mu,
    )
    scaled = [
        rate * o.get("scaled", {}).get(name, 1) for name, rate in zip(RATES, rates, strict=True)
    ]
    c_1, c_mu = scaled[3:]
    pull = min(1 + c_1 / c_mu, 1 + 2 * mu_minus / (mu_e + 2), (1 - c_1 - c_mu) / (d * c_mu))
    w[:mu] /= w[:mu].sum()
    w[mu:] *= max(pull, 0) * (o["active"] == "on") / -w[mu:].sum()
    chi = np.sqrt(2) * np.exp(special.gammaln((d + 1) / 2) - special.gammaln(d / 2))
    return Constants(w, mu_e, *scaled, chi if o["chi"] == "expected" else np.sqrt(d))  # type: ignore[call-arg]


def thresholds(d: int, chi: float) -> dict[str, float]:
    """The length of σ's path at which the covariance path stalls."""
    return {"squared": np.sqrt(d * (2 + 4 / (d + 1))), "norm": (1.4 + 2 / (d + 1)) * chi}


def replay(twins: Twins, o: Values, guesses: np.ndarray) -> Replayed:
    """Each row of `guesses` holds a first mean and ln σ. They are all replayed at once."""
    count, generations, size, d = twins.x.shape[-4:]
    k, shape = constants(o, d, size), (len(guesses), count)
    mean = np.broadcast_to(guesses[:, None, :d], (*shape, d))
    scale = np.broadcast_to(np.exp(guesses[:, None, d:]), (*shape, d))
    c = np.broadcast_to(np.diag(np.exp(1e-4 * np.arange(d) / d * o.get("tilt", 1))), (*shape, d, d))
    p_sigma, p_c, rows = np.zeros((*shape, d)), np.zeros((*shape, d)), []
    weights = k.w[np.argsort(twins.order, axis=-1)]
    for t in range(generations):
        if o["max_std"] == "third":
            scale = np.minimum(scale, twins.width / 3 / np.sqrt(np.einsum("...jj->...j", c)))
        e, vectors = np.linalg.eigh(c)
        e = np.maximum(e, 1e-14)[..., None, :]
        y, w = (twins.x[:, t] - mean[..., None, :]) / scale[..., None, :], weights[:, t]
        lengths = ((y @ vectors) ** 2 / e).sum(axis=-1)
        step = (np.maximum(w, 0)[:, None, :] @ y)[..., 0, :]
        mixed = np.triu(np.ones((d, d), bool), 1) & (o["whitening"] == "mixed")
        inverse_root = (vectors / np.where(mixed, e, np.sqrt(e))) @ vectors.mT
        mean = mean + scale * step
        gain = np.sqrt(k.c_sigma * (2 - k.c_sigma) * k.mu_e)
        p_sigma = (1 - k.c_sigma) * p_sigma + gain * (inverse_root @ step[..., None])[..., 0]
        norm = np.linalg.norm(p_sigma, axis=-1)
        stall = norm / np.sqrt(1 - (1 - k.c_sigma) ** (2 * (t + 1 + o.get("head_start", 0))))
        h = (stall < thresholds(d, k.chi).get(o["stall_test"], np.inf))[..., None]
        p_c = (1 - k.c_c) * p_c + h * np.sqrt(k.c_c * (2 - k.c_c) * k.mu_e) * step
        own = np.where(w < 0, w * d / (np.sqrt(lengths) + 1e-9) ** 2, w)
        keep = 1 - k.c_1 * (1 - ~h * k.c_c * (2 - k.c_c)) - k.c_mu * k.w.sum()
        c = keep[..., None] * c + k.c_1 * p_c[..., None] * p_c[..., None, :]
        c = c + k.c_mu * (own[..., None] * y).mT @ y
        rise = k.c_sigma / k.d_sigma * (norm / k.chi - 1)
        scale = scale * np.exp(np.clip(rise, -1, min(o["sigma_cap"], 20)))[..., None]
        rows.append((lengths, stall, rise))
    return Replayed(*(np.stack(column, axis=2) for column in zip(*rows, strict=True)))


def residuals(twins: Twins, o: Values, guesses: np.ndarray) -> np.ndarray:
    """For each guess, how far the log lengths of each twin lie from the first twin's."""
    logs = np.log(replay(twins, o, guesses).lengths + 1e-300)[:, :, 1:]
    return (logs[:, 1:] - logs[:, :1])[:, :, twins.usable[1:]].reshape(len(guesses), -1)


def residual(twins: Twins, o: Values, guess: Vector) -> float:
    """The root mean square of the residuals."""
    r = residuals(twins, o, guess[None])
    return float(np.nan_to_num(np.sqrt(np.mean(r**2)), nan=np.inf))


def first_guess(twins: Twins) -> Vector:
    first = twins.x[0, 0]
    return np.append(first.mean(axis=0), np.log(first.var(axis=0, ddof=1).mean()) / 2)


def fit(twins: Twins, o: Values, guess: Vector) -> tuple[float, Vector]:
    """The smallest root mean square of the residuals, and the guess that has it (Gauss-Newton)."""
    best = np.inf, guess
    for _ in range(8):
        nudge = 1e-6 * np.append(np.full(len(guess) - 1, np.exp(guess[-1])), 1)
        try:
            r = residuals(twins, o, np.vstack([guess, guess + np.diag(nudge)]))
            size = float(np.sqrt(np.mean(r[0] ** 2)))
            move = np.linalg.lstsq((r[1:] - r[0]).T / 1e-6, -r[0], rcond=1e-6)[0]
        except np.linalg.LinAlgError:
            break
        settled = size > 0.9 * best[0] or size < 1e-8
        if size < best[0]:
            best = size, guess
        if settled:
            break
        guess = guess + np.clip(move, -0.4, 0.4) * nudge * 1e6
    return best
