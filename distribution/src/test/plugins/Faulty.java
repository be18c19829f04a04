import io.catamount.common.bytes.ByteSink;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.analyzer.Dimension;
import io.catamount.consumer.analyzer.MessageAnalyzer;
import io.catamount.consumer.analyzer.ReportShape;
import io.catamount.consumer.analyzer.ReportWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Semaphore;

/** Analyzers that count trees, each with the fault that its class is named for. */
public abstract class Faulty implements AnalyzerDefinition<Faulty.Count> {
    public static class ThrowsInName extends Faulty {}

    public static class ThrowsInShape extends Faulty {}

    public static class ThrowsInAnalyze extends Faulty {}

    public static class ThrowsInMerge extends Faulty {}

    public static class ThrowsInWriteTo extends Faulty {}

    public static class ThrowsInDescribe extends Faulty {}

    public static class HangsInName extends Faulty {}

    public static class HangsInAnalyze extends Faulty {}

    public static class HangsInMerge extends Faulty {}

    public static class HangsInWriteTo extends Faulty {}

    public static class HangsInDescribe extends Faulty {}

    public static class ThrowsInInitializer extends Faulty {
        static final int NUMBER = Integer.parseInt("none");
    }

    public static class Event extends Faulty {}

    public static class Bad_Name extends Faulty {}

    public static class Sound extends Faulty {}

    void reach(String method) {
        if (getClass().getSimpleName().equals("ThrowsIn" + method)) {
            throw new AssertionError("fault in " + method);
        }
        if (getClass().getSimpleName().equals("HangsIn" + method)) {
            System.out.println("hanging in " + method);
            new Semaphore(0).acquireUninterruptibly();
        }
    }

    @Override
    public String name() {
        reach("Name");
        return getClass().getSimpleName().toLowerCase(Locale.ROOT);
    }

    @Override
    public ReportShape<Count> shape() {
        reach("Shape");
        return ReportShape.of(List.of(Dimension.NAME), () -> new Count(0), source -> new Count(source.readVarint()));
    }

    @Override
    public MessageAnalyzer newAnalyzer(ReportWriter<Count> report) {
        return tree -> {
            reach("Analyze");
            report.cell(tree, tree.timeOf(tree.root()), List.of("trees")).trees++;
        };
    }

    final class Count implements Cell<Count> {
        long trees;

        Count(long trees) {
            this.trees = trees;
        }

        @Override
        public void merge(Count other) {
            reach("Merge");
            trees += other.trees;
        }

        @Override
        public void writeTo(ByteSink sink) {
            reach("WriteTo");
            sink.writeVarint(trees);
        }

        @Override
        public long calls() {
            return trees;
        }

        @Override
        public void describe(Map<String, Object> row, double seconds) {
            reach("Describe");
            row.put("count", trees);
        }
    }
}
