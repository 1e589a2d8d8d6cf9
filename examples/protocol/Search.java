// A (1+10) evolution strategy that speaks evoref's protocol.
//
//     evoref run -o "exec:java Search.java" -p ravber2025/f9 --runs 5 --budget 2000
//
// It asks for another task after each run, so that one Java machine serves them all.

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.Scanner;

public class Search {
    static final int CHILDREN = 10;
    static final Scanner INPUT = new Scanner(System.in);

    static void send(String word, double... numbers) {
        ByteBuffer bytes = ByteBuffer.allocate(8 * numbers.length);
        bytes.asDoubleBuffer().put(numbers);
        String digits = HexFormat.of().formatHex(bytes.array());
        System.out.print("\n" + System.getenv("EVOREF_MARKER") + " " + word + " " + digits + "\n");
        System.out.flush();
    }

    /** A line of numbers, or null when the run is over. */
    static double[] receive() {
        if (!INPUT.hasNextLine()) System.exit(0);
        String line = INPUT.nextLine();
        if (line.equals("stop")) return null;
        double[] numbers = new double[line.length() / 16];
        ByteBuffer.wrap(HexFormat.of().parseHex(line)).asDoubleBuffer().get(numbers);
        return numbers;
    }

    static void search(double[] header, double[] box) {
        int dim = (int) header[0], nIneq = (int) header[1], width = 1 + nIneq + (int) header[2];
        double tolerance = header[5];
        Random random = new Random((long) header[4]);
        double[] best = new double[dim], x = new double[CHILDREN * dim];
        Arrays.setAll(best, j -> (box[j] + box[dim + j]) / 2);
        double bestF = Double.POSITIVE_INFINITY, bestViolation = bestF, step = 0.5;

        while (true) {
            for (int i = 0; i < x.length; i++) {
                double lower = box[i % dim], upper = box[dim + i % dim];
                double move = step * (upper - lower) * (2 * random.nextDouble() - 1);
                x[i] = Math.min(Math.max(best[i % dim] + move, lower), upper);
            }
            send("points", x);
            double[] values = receive();
            if (values == null) return;

            boolean improved = false;
            for (int i = 0; i < CHILDREN; i++) {
                double f = values[i * width], violation = 0;
                for (int k = 1; k < width; k++) {
                    double c = values[i * width + k];
                    violation += Math.max(k <= nIneq ? c : Math.abs(c) - tolerance, 0);
                }
                if (violation < bestViolation || (violation == bestViolation && f < bestF)) {
                    best = Arrays.copyOfRange(x, i * dim, (i + 1) * dim);
                    bestF = f;
                    bestViolation = violation;
                    improved = true;
                }
            }
            step = Math.min(step * (improved ? 1.2 : 0.8), 0.5);
        }
    }

    public static void main(String[] arguments) {
        while (true) {
            send("task");
            search(receive(), receive());
        }
    }
}
