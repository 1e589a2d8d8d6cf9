// /// adapter
// title = "jMetal"
// package = "org.uma.jmetal:jmetal-algorithm"
// version = "6.6"
// generator = "java.util.Random, from JMetalRandom.setSeed"
//
// [de]
// entry = "DifferentialEvolution, RAND_1_BIN,"
//
// [ga]
// entry = "GenerationalGeneticAlgorithm with SBX and polynomial mutation"
// even = true
//
// [pso]
// entry = "StandardPSO2007"
// fixed = { c1 = 1.1931471805599454, c2 = 1.1931471805599454 }
// ranges = { population = [4, inf] }
// notes = ["Each particle informs 3. w has no setter, so its field is set by reflection."]
//
// [cmaes]
// entry = "CovarianceMatrixAdaptationEvolutionStrategy"
// generator = "java.util.Random, put in by reflection, because jMetal seeds it from the clock"
// fixed = { restarts = "off" }
// ranges = { dim = [1, 5000] }
// ///
import java.util.List;
import java.util.Random;
import org.uma.jmetal.algorithm.Algorithm;
import org.uma.jmetal.algorithm.singleobjective.differentialevolution.DifferentialEvolution;
import org.uma.jmetal.algorithm.singleobjective.evolutionstrategy.CovarianceMatrixAdaptationEvolutionStrategy;
import org.uma.jmetal.algorithm.singleobjective.geneticalgorithm.GenerationalGeneticAlgorithm;
import org.uma.jmetal.algorithm.singleobjective.particleswarmoptimization.StandardPSO2007;
import org.uma.jmetal.operator.crossover.impl.DifferentialEvolutionCrossover;
import org.uma.jmetal.operator.crossover.impl.SBXCrossover;
import org.uma.jmetal.operator.mutation.impl.PolynomialMutation;
import org.uma.jmetal.operator.selection.impl.DifferentialEvolutionSelection;
import org.uma.jmetal.operator.selection.impl.NaryTournamentSelection;
import org.uma.jmetal.problem.Problem;
import org.uma.jmetal.problem.doubleproblem.impl.AbstractDoubleProblem;
import org.uma.jmetal.solution.doublesolution.DoubleSolution;
import org.uma.jmetal.util.comparator.ObjectiveComparator;
import org.uma.jmetal.util.evaluator.SolutionListEvaluator;
import org.uma.jmetal.util.pseudorandom.JMetalRandom;

/** The problem, and the evaluator that sends a whole generation at once. */
class Adapter extends AbstractDoubleProblem implements SolutionListEvaluator<DoubleSolution> {
    private final Run run;

    Adapter(Run run) {
        this.run = run;
        numberOfObjectives(1);
        variableBounds(Run.list(run.lower), Run.list(run.upper));
        JMetalRandom.getInstance().setSeed(run.seed);
    }

    public DoubleSolution evaluate(DoubleSolution solution) {
        return evaluate(List.of(solution), this).get(0);
    }

    public List<DoubleSolution> evaluate(List<DoubleSolution> members, Problem<DoubleSolution> problem) {
        double[] f = run.evaluate(Run.array(members.stream().flatMap(m -> m.variables().stream()).toList()));
        for (int i = 0; i < f.length; i++) members.get(i).objectives()[0] = f[i];
        return members;
    }

    public void shutdown() {}

    static double[] solve(Run run, Algorithm<DoubleSolution> algorithm) {
        algorithm.run();
        DoubleSolution best = algorithm.result();
        return best == null ? new double[0] : run.answer(Run.array(best.variables()), best.objectives()[0]);
    }

    static double[] de(Run run) throws Exception {
        var problem = new Adapter(run);
        var crossover = new DifferentialEvolutionCrossover(
                run.number("cr"), run.number("f"), DifferentialEvolutionCrossover.DE_VARIANT.RAND_1_BIN);
        var de = new DifferentialEvolution(
                problem, run.budget, run.whole("population"), crossover, new DifferentialEvolutionSelection(), problem);
        run.readBack("population", de, "populationSize");
        run.readBack("f", crossover.getF());
        run.readBack("cr", crossover.getCr());
        return solve(run, de);
    }

    static double[] ga(Run run) throws Exception {
        var problem = new Adapter(run);
        var sbx = new SBXCrossover(run.number("pc"), run.number("eta_c"));
        var mutation = new PolynomialMutation(run.number("pm"), run.number("eta_m"));
        var selection = new NaryTournamentSelection<>(
                run.whole("tournament_size"), new ObjectiveComparator<DoubleSolution>(0));
        var ga = new GenerationalGeneticAlgorithm<>(
                problem, run.budget, run.whole("population"), sbx, mutation, selection, problem);
        run.readBack("population", ga.getMaxPopulationSize());
        run.readBack("pc", sbx, "crossoverProbability");
        run.readBack("eta_c", sbx, "distributionIndex");
        run.readBack("pm", mutation, "mutationProbability");
        run.readBack("eta_m", mutation, "distributionIndex");
        run.readBack("tournament_size", selection.getTournamentSize());
        return solve(run, ga);
    }

    static double[] pso(Run run) throws Exception {
        var problem = new Adapter(run);
        int size = run.whole("population");
        var swarm = new StandardPSO2007(problem, size, run.generations(size), 3, problem);
        Run.field(swarm, "weight").set(swarm, run.number("w"));
        run.readBack("population", swarm, "swarmSize");
        run.readBack("w", swarm, "weight");
        run.readBack("c1", swarm, "c");
        run.readBack("c2", swarm, "c");
        return solve(run, swarm);
    }

    static double[] cmaes(Run run) throws Exception {
        var strategy = new CovarianceMatrixAdaptationEvolutionStrategy.Builder(new Adapter(run))
                .setLambda(run.whole("population"))
                .setSigma(run.number("sigma"))
                .setTypicalX(run.point("x0"))
                .setMaxEvaluations(run.budget)
                .build();
        Run.field(strategy, "rand").set(strategy, new Random(run.seed));
        run.readBack("population", strategy.getLambda());
        run.readBack("sigma", strategy, "sigma");
        run.readBack("x0", strategy, "distributionMean");
        return solve(run, strategy);
    }
}
