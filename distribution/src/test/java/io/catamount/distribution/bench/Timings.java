package io.catamount.distribution.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** How long each kind of query took, from the request to the parsed answer, and which answers were wrong. */
final class Timings {
    private final Map<String, List<Double>> millis = new TreeMap<>();
    private final Map<String, String> wrong = new TreeMap<>();

    <T> T time(String label, Supplier<T> query) {
        long start = System.nanoTime();
        T answer = query.get();
        millis.computeIfAbsent(label, first -> new ArrayList<>()).add((double) (System.nanoTime() - start) / 1e6);
        return answer;
    }

    /** Keeps the first complaint about each kind. */
    void check(String label, boolean right, Supplier<String> complaint) {
        if (!right) {
            wrong.computeIfAbsent(label, first -> complaint.get());
        }
    }

    Map<String, String> complaints() {
        return wrong;
    }

    void print() {
        Benchmark.print("%n%-62s %7s %8s %8s %8s", "query", "samples", "p50 ms", "p95 ms", "max ms");
        millis.forEach((label, times) -> {
            List<Double> sorted = times.stream().sorted().toList();
            Benchmark.print(
                    "%-62s %7d %8.1f %8.1f %8.1f",
                    label, sorted.size(), rank(sorted, 0.5), rank(sorted, 0.95), rank(sorted, 1));
        });
        wrong.forEach((label, complaint) -> Benchmark.print("WRONG: %s: %s", label, complaint));
    }

    private static double rank(List<Double> sorted, double share) {
        return sorted.get((int) Math.ceil(share * sorted.size()) - 1);
    }
}
