// /// adapter
// title = "EARS"
// copy = "an EARS jar, or the classes and libraries that you built"
// landmarks = ["org/um/feri/ears/problems/Task.class"]
// generator = "the Mersenne Twister of Commons RNG, from RNG.setSeed"
//
// [abc]
// entry = "ABC"
// worst = 1e300
// ranges = { population = [4, inf] }
//
// [de]
// entry = "DE, DE_RAND_1_BIN,"
// constraints = "calculateConstrains, whose violation it compares first"
// ranges = { population = [6, inf] }
//
// [gwo]
// entry = "GWO"
// constraints = "calculateConstrains, whose violation it compares first"
//
// [pso]
// entry = "PSO"
// notes = ["If the first particle starts as the best, the global best moves with it until beaten."]
// constraints = "calculateConstrains, whose violation it compares first"
// ///
import java.util.Arrays;
import org.um.feri.ears.algorithms.NumberAlgorithm;
import org.um.feri.ears.algorithms.so.abc.ABC;
import org.um.feri.ears.algorithms.so.de.DE;
import org.um.feri.ears.algorithms.so.gwo.GWO;
import org.um.feri.ears.algorithms.so.pso.PSO;
import org.um.feri.ears.problems.DoubleProblem;
import org.um.feri.ears.problems.NumberSolution;
import org.um.feri.ears.problems.StopCriterion;
import org.um.feri.ears.problems.StopCriterionException;
import org.um.feri.ears.problems.Task;
import org.um.feri.ears.util.random.RNG;

class Adapter extends DoubleProblem {
    static {
        RNG.setSeed(1); // so that set-up finds out if a library is missing
    }

    private final Run run;
    private double[] latest;

    Adapter(Run run) {
        super("evoref", run.dim, 1, 1, run.inequalities);
        this.run = run;
        lowerLimit = Run.list(run.lower);
        upperLimit = Run.list(run.upper);
    }

    public double eval(double[] x) {
        latest = run.evaluate(x);
        return latest[0];
    }

    /** Called straight after eval. In EARS a negative value is a violation. */
    public double[] calculateConstrains(NumberSolution<Double> solution) {
        return Arrays.stream(latest).skip(1).map(g -> -g).toArray();
    }

    static double[] solve(Run run, NumberAlgorithm algorithm) throws Exception {
        run.readBack("population", algorithm, "popSize");
        RNG.setSeed(run.seed);
        try {
            var best = algorithm.execute(new Task<>(new Adapter(run), StopCriterion.EVALUATIONS, run.budget, 0, 0));
            return run.answer(Run.array(best.getVariables()), best.getEval());
        } catch (StopCriterionException spent) { // a budget below the population
            return new double[0];
        }
    }

    static double[] abc(Run run) throws Exception {
        var colony = new ABC(run.whole("population"), run.whole("limit"));
        run.readBack("limit", colony, "limit");
        return solve(run, colony);
    }

    static double[] de(Run run) throws Exception {
        var de = new DE(DE.Strategy.DE_RAND_1_BIN, run.whole("population"), run.number("f"), run.number("cr"));
        run.readBack("f", de, "F");
        run.readBack("cr", de, "CR");
        return solve(run, de);
    }

    static double[] gwo(Run run) throws Exception {
        return solve(run, new GWO(run.whole("population")));
    }

    static double[] pso(Run run) throws Exception {
        var swarm = new PSO(run.whole("population"), run.number("w"), run.number("c1"), run.number("c2"));
        run.readBack("w", swarm, "omega");
        run.readBack("c1", swarm, "c1");
        run.readBack("c2", swarm, "c2");
        return solve(run, swarm);
    }
}
