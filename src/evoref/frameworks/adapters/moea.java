// /// adapter
// title = "MOEA Framework"
// package = "org.moeaframework:moeaframework"
// version = "5.0"
// generator = "the Mersenne Twister of Commons Math, from PRNG.setSeed"
//
// [de]
// entry = "DifferentialEvolution"
// constraints = "its LessThanOrEqual constraints, whose violation it compares first"
//
// [ga]
// entry = "GeneticAlgorithm with SBX and PM"
// notes = ["Its SBX swaps the uncrossed variables too, each with chance 1/2."]
// constraints = "its LessThanOrEqual constraints, whose violation it compares first"
// ///
import org.moeaframework.algorithm.single.DifferentialEvolution;
import org.moeaframework.algorithm.single.GeneticAlgorithm;
import org.moeaframework.algorithm.single.SingleObjectiveEvolutionaryAlgorithm;
import org.moeaframework.core.PRNG;
import org.moeaframework.core.Solution;
import org.moeaframework.core.constraint.LessThanOrEqual;
import org.moeaframework.core.operator.CompoundVariation;
import org.moeaframework.core.operator.real.DifferentialEvolutionVariation;
import org.moeaframework.core.operator.real.PM;
import org.moeaframework.core.operator.real.SBX;
import org.moeaframework.core.selection.TournamentSelection;
import org.moeaframework.core.variable.RealVariable;
import org.moeaframework.problem.AbstractProblem;

class Adapter extends AbstractProblem {
    private final Run run;

    Adapter(Run run) {
        super(run.dim, 1, run.inequalities);
        this.run = run;
    }

    public Solution newSolution() {
        var solution = new Solution(run.dim, 1, run.inequalities);
        for (int j = 0; j < run.dim; j++) solution.setVariable(j, new RealVariable(run.lower[j], run.upper[j]));
        for (int k = 0; k < run.inequalities; k++) solution.setConstraint(k, LessThanOrEqual.to(0, 0));
        return solution;
    }

    public void evaluate(Solution solution) {
        double[] values = run.evaluate(RealVariable.getReal(solution));
        solution.setObjectiveValue(0, values[0]);
        for (int k = 0; k < run.inequalities; k++) solution.setConstraintValue(k, values[1 + k]);
    }

    static double[] solve(Run run, SingleObjectiveEvolutionaryAlgorithm algorithm) {
        algorithm.setInitialPopulationSize(run.whole("population"));
        run.readBack("population", algorithm.getInitialPopulationSize());
        PRNG.setSeed(run.seed);
        algorithm.run(run.budget);
        Solution best = algorithm.getResult().get(0);
        return run.answer(RealVariable.getReal(best), best.getObjectiveValue(0));
    }

    static double[] de(Run run) {
        var de = new DifferentialEvolution(new Adapter(run));
        de.setVariation(new DifferentialEvolutionVariation(run.number("cr"), run.number("f")));
        run.readBack("f", de.getVariation().getScalingFactor());
        run.readBack("cr", de.getVariation().getCrossoverRate());
        return solve(run, de);
    }

    static double[] ga(Run run) throws Exception {
        var ga = new GeneticAlgorithm(new Adapter(run));
        var sbx = new SBX(run.number("pc"), run.number("eta_c"));
        var mutation = new PM(run.number("pm"), run.number("eta_m"));
        ga.setVariation(new CompoundVariation(sbx, mutation));
        var selection = (TournamentSelection) Run.field(ga, "selection").get(ga);
        selection.setSize(run.whole("tournament_size"));
        run.readBack("pc", sbx.getProbability());
        run.readBack("eta_c", sbx.getDistributionIndex());
        run.readBack("pm", mutation.getProbability());
        run.readBack("eta_m", mutation.getDistributionIndex());
        run.readBack("tournament_size", selection.getSize());
        return solve(run, ga);
    }
}
