"""A framework's PSO gives the same points through evoref as when its own user calls it."""

import os
import subprocess

import numpy as np
import pytest

from evoref.frameworks import installs
from tests.frameworks.support import HANG, LOWER, UPPER, recorded

SEED, BUDGET = 77, 300
PRELUDE = f"""
import numpy as np
lower, upper, seed, points = np.array({LOWER.tolist()}), np.array({UPPER.tolist()}), {SEED}, []
def f(x):
    points.append(np.array(x))
    return sum((v - 1.0) * (v - 1.0) for v in x.tolist())
"""
DIRECT = {
    "pymoo": """
from pymoo.algorithms.soo.nonconvex.pso import PSO
from pymoo.optimize import minimize
from pymoo.problems.functional import FunctionalProblem
swarm = PSO(pop_size=30, w=0.7, c1=2.0, c2=2.0, adaptive=False, pertube_best=False)
minimize(FunctionalProblem(4, f, xl=lower, xu=upper), swarm, ("n_gen", 10), seed=seed)
""",
    "pagmo": """
import pygmo
class Sphere:
    fitness = lambda self, x: [f(x)]
    get_bounds = lambda self: (lower, upper)
swarm = pygmo.pso(gen=9, omega=0.7, eta1=2, eta2=2, seed=seed + 2**31)
pygmo.algorithm(swarm).evolve(pygmo.population(Sphere(), 30, seed=seed))
""",
    "niapy": """
from niapy.algorithms.basic import ParticleSwarmAlgorithm
from niapy.problems import Problem
from niapy.task import Task
class Sphere(Problem):
    _evaluate = lambda self, x: f(x)
swarm = ParticleSwarmAlgorithm(population_size=30, w=0.7, c1=2.0, c2=2.0, seed=seed)
swarm.run(Task(problem=Sphere(4, lower, upper), max_evals=300))
""",
    "mealpy": """
from mealpy import PSO, FloatVar
problem = dict(obj_func=f, bounds=FloatVar(lb=lower, ub=upper), minmax="min")
PSO.OriginalPSO(epoch=9, pop_size=30, w=0.7, c1=2.0, c2=2.0).solve(problem, seed=seed)
""",
    "nevergrad": """
import nevergrad as ng
space = ng.p.Array(init=(lower + upper) / 2).set_bounds(lower, upper)
space.random_state = np.random.RandomState(seed)
np.random.seed(seed)
swarm = ng.families.ConfPSO(transform="arctan", popsize=30, omega=0.7, phip=2.0, phig=2.0)
swarm(space, budget=300).minimize(f)
""",
    "evolopy": """
from EvoloPy.optimizers.PSO import PSO
np.random.seed(seed)
PSO(f, list(lower), list(upper), 4, 30, 10)
""",
}
JMETAL = """
import java.util.List;
import org.uma.jmetal.algorithm.singleobjective.particleswarmoptimization.StandardPSO2007;
import org.uma.jmetal.problem.doubleproblem.impl.AbstractDoubleProblem;
import org.uma.jmetal.solution.doublesolution.DoubleSolution;
import org.uma.jmetal.util.evaluator.impl.SequentialSolutionListEvaluator;
import org.uma.jmetal.util.pseudorandom.JMetalRandom;

public class Direct extends AbstractDoubleProblem {
    public DoubleSolution evaluate(DoubleSolution s) {
        double f = 0;
        for (double v : s.variables()) { f += (v - 1) * (v - 1); System.out.println(v); }
        s.objectives()[0] = f;
        return s;
    }

    public static void main(String[] arguments) {
        Direct problem = new Direct();
        problem.numberOfObjectives(1);
        problem.variableBounds(List.of(%s), List.of(%s));
        JMetalRandom.getInstance().setSeed(%d);
        new StandardPSO2007(problem, 30, 10, 3, new SequentialSolutionListEvaluator<>()).run();
    }
}
"""


def output(*argv, folder):
    ended = subprocess.run(argv, cwd=folder, capture_output=True, text=True, timeout=HANG)
    assert ended.returncode == 0, ended.stderr
    return ended.stdout


@pytest.mark.parametrize("framework", DIRECT)
def test_python(real, framework, tmp_path):
    optimizer = real(f"{framework}/pso")
    python = installs.find(optimizer.framework).paths[0]
    output(python, "-c", PRELUDE + DIRECT[framework] + "np.save('x', points)", folder=tmp_path)
    direct = np.load(tmp_path / "x.npy")[:BUDGET]
    assert np.array_equal(recorded(optimizer, BUDGET, SEED)[1], direct)


def test_java(real, tmp_path):
    optimizer = real(f"jmetal/pso(w={1 / (2 * np.log(2))})")  # jMetal's own inertia
    box = (", ".join(map(str, bound)) for bound in (LOWER, UPPER))
    (tmp_path / "Direct.java").write_text(JMETAL % (*box, SEED))
    jars = os.pathsep.join(installs.find(optimizer.framework).paths)
    direct = np.array(output("java", "-cp", jars, "Direct.java", folder=tmp_path).split(), float)
    assert np.array_equal(recorded(optimizer, BUDGET, SEED)[1].ravel(), direct)


@pytest.mark.parametrize("framework", ["author", "deap", "jmetal", "pagmo", "pymoo"])
def test_sigma_is_in_the_units_of_the_problem(real, framework):
    optimizer = real(f"{framework}/cmaes(population=200, sigma=0.25)")
    skipped = {"pymoo": 1, "pagmo": 200, "jmetal": 200}.get(framework, 0)  # before the first sample
    _, points = recorded(optimizer, skipped + 200, box=([-1000] * 3, [1000] * 3))
    assert points[skipped:].std(axis=0) == pytest.approx(0.25, rel=0.2)


@pytest.mark.parametrize("framework", ["deap", "jmetal", "moea", "pagmo", "platemo", "pymoo"])
def test_pm_is_the_chance_of_each_variable(real, framework):
    optimizer = real(f"{framework}/ga(pc=0, pm=0.2)")
    _, points = recorded(optimizer, 200, box=([-5] * 20, [5] * 20))
    parents, children = points[:100], points[100:]
    kept = (abs(children[:, None] - parents) < 1e-12).sum(axis=2).max(axis=1)
    assert 1 - kept.mean() / 20 == pytest.approx(0.2, abs=0.04)


def test_two_versions_play_side_by_side(real):
    old, new = real("pymoo@0.6.1.5/de"), real("pymoo/de")
    assert (old.describe().version, new.describe().version) == ("0.6.1.5", "0.6.2")
    assert old.describe().code != new.describe().code
    first, second, again = (recorded(o, BUDGET, SEED)[1] for o in (old, new, old))
    assert first.shape == second.shape == (BUDGET, 4)
    assert np.array_equal(first, again)
    assert not np.array_equal(first, second)
