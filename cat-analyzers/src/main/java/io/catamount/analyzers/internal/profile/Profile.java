package io.catamount.analyzers.internal.profile;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.internal.profile.ThreadStack;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Where some requests spent their time, as far as it was sampled. */
public record Profile(
        @Doc("The time that the samples stand for.") double sampledMs,
        long samples,

        @Doc("The application's innermost method in each stack, the costliest first. At most 100.")
        List<Method> methods,

        List<Frame> frames,

        @Doc("The heaviest first. At most 10,000: light ones are cut down to their method, under the frame (other).")
        List<Stack> stacks) {
    private static final int MAX_METHODS = 100;

    @Doc(name = "ProfileFrame")
    public record Frame(
            String name,
            @Doc("Of the JDK or a well-known library.") boolean framework) {}

    @Doc(name = "ProfileStack")
    public record Stack(
            @Doc("Indexes in frames, the outermost first.") List<Integer> frames, ThreadStack.State state, double ms) {}

    /** Its line, state, lock and owner are those in which it spent most. */
    @Doc(name = "ProfileMethod")
    public record Method(
            String name,
            double ms,

            @Doc(value = "Of sampledMs.", schema = "minimum: 0, maximum: 1")
            double share,

            long samples,
            @Doc("Where it spent most.") @Nullable Integer line,
            ThreadStack.State state,

            @Doc("The class of the lock that it was blocked on.") @JsonInclude(JsonInclude.Include.NON_EMPTY)
            String lock,

            @Doc("The thread that held that lock. In a merged profile its numbers are stars.")
            @JsonInclude(JsonInclude.Include.NON_EMPTY)
            String owner) {

        /** Such as "com.shop.Cart.price, line 12, blocked on a java.lang.Object that worker-* holds". */
        public String describe() {
            return name
                    + (line == null ? "" : ", line " + line)
                    + switch (state) {
                        case RUNNING -> ", running";
                        case WAITING -> ", waiting";
                        case BLOCKED ->
                            ", blocked on a " + (lock.isEmpty() ? "lock" : lock)
                                    + (owner.isEmpty() ? "" : " that " + owner + " holds");
                    };
        }
    }

    private record Place(String frame, ThreadStack.State state, String lock, String owner) {}

    private record Shape(List<Integer> frames, ThreadStack.State state) {}

    public static Profile of(StackTable table) {
        Map<String, Integer> numbers = new LinkedHashMap<>();
        Map<Shape, Double> shapes = new LinkedHashMap<>();
        Map<String, Map<Place, Double>> places = new HashMap<>();
        Map<String, Long> counts = new HashMap<>();
        double micros = 0;
        long samples = 0;
        for (Map.Entry<ThreadStack, StackTable.Amount> entry : table.heaviestFirst()) {
            ThreadStack stack = entry.getKey();
            double own = (double) entry.getValue().micros;
            micros += own;
            samples += entry.getValue().count;
            shapes.merge(
                    new Shape(
                            stack.frames.stream()
                                    .map(frame ->
                                            numbers.computeIfAbsent(Frames.methodOf(frame), absent -> numbers.size()))
                                    .toList(),
                            stack.state),
                    own,
                    Double::sum);
            String frame = stack.frames.isEmpty() ? StackTable.OTHER : stack.frames.get(Frames.ownIn(stack.frames));
            places.computeIfAbsent(Frames.methodOf(frame), absent -> new LinkedHashMap<>())
                    .merge(new Place(frame, stack.state, stack.lock, stack.owner), own, Double::sum);
            counts.merge(Frames.methodOf(frame), entry.getValue().count, Long::sum);
        }
        double all = Math.max(1, micros);
        return new Profile(
                micros / 1_000,
                samples,
                places.entrySet().stream()
                        .map(method -> methodOf(
                                method.getKey(), method.getValue(), counts.getOrDefault(method.getKey(), 0L), all))
                        .sorted(Comparator.comparingDouble((Method method) -> -method.ms)
                                .thenComparing(Method::name))
                        .limit(MAX_METHODS)
                        .toList(),
                numbers.keySet().stream()
                        .map(name -> new Frame(name, Frames.isFramework(name)))
                        .toList(),
                shapes.entrySet().stream()
                        .map(shape -> new Stack(shape.getKey().frames, shape.getKey().state, shape.getValue() / 1_000))
                        .sorted(Comparator.comparingDouble(stack -> -stack.ms))
                        .toList());
    }

    private static Method methodOf(String name, Map<Place, Double> places, long samples, double allMicros) {
        Place most =
                Collections.max(places.entrySet(), Map.Entry.comparingByValue()).getKey();
        double micros =
                places.values().stream().mapToDouble(Double::doubleValue).sum();
        return new Method(
                name,
                micros / 1_000,
                Math.rint(10_000 * micros / allMicros) / 10_000,
                samples,
                Frames.lineOf(most.frame),
                most.state,
                most.lock,
                most.owner);
    }

    /** A line for each stack, as flame graph tools read them: its frames with semicolons between, a space, and its milliseconds. */
    public String collapsed() {
        Map<List<Integer>, Double> byFrames = new LinkedHashMap<>();
        stacks.forEach(stack -> byFrames.merge(stack.frames, stack.ms, Double::sum));
        StringBuilder text = new StringBuilder();
        byFrames.forEach((stack, ms) -> text.append(stack.stream()
                        .map(frame -> frames.get(frame).name.replace(' ', '_'))
                        .collect(Collectors.joining(";")))
                .append(' ')
                .append(Math.max(1, Math.round(ms)))
                .append('\n'));
        return text.toString();
    }
}
