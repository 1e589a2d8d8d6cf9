import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/**
 * The Java side of the protocol, and the task as an adapter sees it. An adapter is a class named
 * Adapter with a static method for each algorithm, which takes a Run and returns its answer.
 * Constraints are all inequalities, satisfied where g is at most 0.
 */
public final class Run {
    /** The referee has ended the run. It is no Exception, so frameworks let it pass. */
    static final class Stop extends Error {}

    private static final String MARKER = "\n" + System.getenv("EVOREF_MARKER") + " ";
    private static final HexFormat HEX = HexFormat.of();
    private static final BufferedReader INPUT =
            new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII));
    private static final OutputStream OUTPUT =
            new BufferedOutputStream(new FileOutputStream(FileDescriptor.out));

    final int dim, inequalities, budget, seed;
    final double[] lower, upper;
    private final String algorithm;
    private final Map<String, double[]> parameters = new HashMap<>();

    private Run() {
        send("task");
        double[] header = decode(line()), box = decode(line());
        dim = (int) header[0];
        inequalities = (int) header[1];
        budget = (int) Math.min(header[3], 2e9); // the frameworks count in ints
        seed = (int) header[4];
        lower = Arrays.copyOfRange(box, 0, dim);
        upper = Arrays.copyOfRange(box, dim, 2 * dim);
        send("settings");
        line(); // the next line's length
        String[] words = line().split(" ");
        algorithm = words[0];
        for (String word : Arrays.copyOfRange(words, 1, words.length)) {
            String[] pair = word.split("=");
            parameters.put(pair[0], decode(pair[1]));
        }
    }

    double[] point(String name) {
        return parameters.get(name);
    }

    double number(String name) {
        return point(name)[0];
    }

    int whole(String name) {
        return (int) number(name);
    }

    /** For each of the points in x, which follow one another: f, then the constraints. */
    double[] evaluate(double[] x) {
        send("points", x);
        return decode(line());
    }

    /** How many generations of this size use up the budget, the first included. */
    int generations(int size) {
        return (budget + size - 1) / size;
    }

    /** Report a parameter as the framework holds it. evoref compares it with its own. */
    void readBack(String name, double... value) {
        send("set " + name, value);
    }

    /** The same, from a field that the framework does not show. */
    void readBack(String name, Object owner, String field) throws ReflectiveOperationException {
        Object value = field(owner, field).get(owner);
        readBack(name, value instanceof Number n ? new double[] {n.doubleValue()} : (double[]) value);
    }

    static Field field(Object owner, String name) throws NoSuchFieldException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    static double[] array(List<Double> x) {
        return x.stream().mapToDouble(Double::doubleValue).toArray();
    }

    static List<Double> list(double[] x) {
        return Arrays.stream(x).boxed().toList();
    }

    double[] answer(double[] x, double f) {
        double[] answer = Arrays.copyOf(x, dim + 1);
        answer[dim] = f;
        return answer;
    }

    private static void send(String word, double... numbers) {
        ByteBuffer bytes = ByteBuffer.allocate(8 * numbers.length);
        bytes.asDoubleBuffer().put(numbers);
        String line = MARKER + word + " " + HEX.formatHex(bytes.array()) + "\n";
        try {
            OUTPUT.write(line.getBytes(StandardCharsets.US_ASCII));
            OUTPUT.flush();
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private static String line() {
        try {
            String line = INPUT.readLine();
            if (line == null) System.exit(0);
            if (line.equals("stop")) throw new Stop();
            return line;
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private static double[] decode(String digits) {
        double[] numbers = new double[digits.length() / 16];
        ByteBuffer.wrap(HEX.parseHex(digits)).asDoubleBuffer().get(numbers);
        return numbers;
    }

    public static void main(String[] arguments) throws Throwable {
        System.setOut(System.err);
        Class<?> adapter = Class.forName("Adapter");
        while (true) {
            Run run = new Run();
            double[] answer = {};
            try {
                answer = (double[]) adapter.getDeclaredMethod(run.algorithm, Run.class).invoke(null, run);
            } catch (InvocationTargetException raised) {
                if (!(raised.getCause() instanceof Stop)) {
                    raised.getCause().printStackTrace();
                    System.exit(1);
                }
            }
            send("done", answer);
        }
    }
}
