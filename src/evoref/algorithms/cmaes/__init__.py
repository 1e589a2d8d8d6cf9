"""CMA-ES, the covariance matrix adaptation evolution strategy (Hansen and Ostermeier, 2001)."""

import math
from collections.abc import Iterator

import numpy as np

from evoref import limits
from evoref.algorithms.algorithm import Algorithm, Options
from evoref.algorithms.cmaes import options as o
from evoref.algorithms.cmaes.strategy import LARGEST_SCALE, search
from evoref.algorithms.operators.bounds import Bounds
from evoref.algorithms.operators.ordering import CONSTRAINTS
from evoref.algorithms.operators.population import GENERATIONS, population
from evoref.algorithms.operators.threads import one_thread
from evoref.algorithms.parameters import Number, Point, option
from evoref.core.problem import Problem


def _conflicts(values: Options) -> Iterator[str]:
    if values.stop_rule != "history" and values.f_tol == values.x_tol == "off":
        yield "stop_rule says how f_tol and x_tol are read. Set one, or stop_rule=history."


def _misfits(values: Options, problem: Problem) -> Iterator[str]:
    if problem.dim > limits.MATRIX_DIM:
        yield f"it keeps d x d matrices, so d may be {limits.MATRIX_DIM:,} at most."
    if np.max(problem.upper - problem.lower) > LARGEST_SCALE:
        yield f"it squares its steps, so the box may be {LARGEST_SCALE:g} wide at most."
    if values.x0 != "none" and values.bounds != "none":
        x0 = np.asarray(values.x0)
        if np.any((x0 < problem.lower) | (x0 > problem.upper)):
            yield "x0 lies outside the box."


ALGORITHM = Algorithm(
    name="cmaes",
    title="CMA-ES",
    source="pycma 4.0.0 with its defaults (Hansen, 2016)",
    search=search,
    revision=2,
    parameters={
        "population": population(30, 4, "the number of samples lambda"),
        "sigma": Number(0.5, "the initial step size", 1e-100, 1e100),
        "x0": Point("none", "the initial mean"),
        "restarts": option(o.Restarts.off, "what follows convergence"),
        "bounds": option(Bounds.transform, "the bound handling", Bounds.clip, Bounds.none),
        "active": option(o.Active.on, "negative weights"),
        "start": option(o.Start.uniform, "the initial mean without x0"),
        "initial_scale": option(o.InitialScale.unit, "the unit of sigma"),
        "sigma_rate": option(o.SigmaRate.plus_3, "the learning rate of sigma's path"),
        "path_rate": option(o.PathRate.weighted, "the learning rate of the covariance path"),
        "rank_mu_rate": option(o.RankMuRate.offset, "the learning rate of the rank-mu update"),
        "stall_test": option(o.StallTest.squared, "when the covariance path stalls"),
        "max_std": option(o.MaxStd.third, "the cap on standard deviations"),
        "sigma_cap": Number(1.0, "the largest rise of ln sigma in a generation", 0, math.inf),
        "chi": option(o.Chi.expected, "the neutral length of sigma's path"),
        "whitening": option(o.Whitening.exact, "how sigma's path is whitened"),
        "f_tol": Number("off", "the range of f that counts as converged", words={"off": 0}),
        "x_tol": Number("off", "the step that counts as converged", words={"off": 0}),
        "stop_rule": option(o.StopRule.history, "how f_tol and x_tol are read"),
        "generations": GENERATIONS,
        **CONSTRAINTS,
    },
    needs={"start": ("x0", ("none",))},
    conflicts=_conflicts,
    misfits=_misfits,
    context=one_thread,
    departures=(
        "It uses the whole budget: pycma's stops are off, and the final mean is not evaluated.",
        "Where C's condition passes 1e14 and pycma would stop, a multiple of I is added.",
        "It samples with C's Cholesky factor, not its symmetric root. The law is the same.",
        "Below a population of 6, pycma mirrors samples; this does not.",
    ),
)
