// /// adapter
// title = "Storn's DE"
// copy = "a jar or class folder that you built from the Java DE in the repository of Ravber et al."
// landmarks = ["DeApp1/de/T_DEOptimizer.class"]
// generator = "java.util.Random, from DERandom.setSeed"
//
// [de]
// entry = "T_DEOptimizer with DERand1Bin"
// ranges = { population = [7, 500], dim = [1, 100] }
// notes = ["It ignores the box. Ravber et al. adapted it from an applet."]
// ///
import DeApp1.de.DERand1Bin;
import DeApp1.de.DEStrategy;
import DeApp1.de.T_DEOptimizer;
import DeApp1.problem.DEProblem;
import java.util.Arrays;

class Adapter extends DEProblem {
    private final Run run;

    Adapter(Run run) {
        this.run = run;
        dim = run.dim;
        lowerLimit = run.lower;
        upperLimit = run.upper;
    }

    public boolean completed() {
        return false;
    }

    public double evaluate(T_DEOptimizer optimizer, double[] x, int length) {
        return run.evaluate(Arrays.copyOf(x, length))[0];
    }

    static double[] de(Run run) {
        var de = new T_DEOptimizer(null);
        de.deRandom.setSeed(run.seed);
        de.Strategem = new DEStrategy[] {new DERand1Bin()};
        de.Strategem[0].init(de.deRandom);
        de.NP = run.whole("population");
        de.F = run.number("f");
        de.Cr = run.number("cr");
        de.Refresh = run.generations(de.NP) - 1;
        run.readBack("population", de.NP);
        run.readBack("f", de.F);
        run.readBack("cr", de.Cr);
        double f = de.optimize(new Adapter(run));
        return run.answer(de.getBest(), f);
    }
}
