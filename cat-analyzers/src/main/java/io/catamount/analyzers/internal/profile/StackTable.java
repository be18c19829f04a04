package io.catamount.analyzers.internal.profile;

import io.catamount.analyzers.internal.cells.ReportMath;
import io.catamount.common.internal.profile.SpanName;
import io.catamount.common.internal.profile.StackProfile;
import io.catamount.common.internal.profile.StackSample;
import io.catamount.common.internal.profile.ThreadStack;
import io.catamount.consumer.report.ReportLimits;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Time by stack, in bounded memory. When it is full its lightest stacks are cut down to the application's innermost method, so
 * the total stays exact, and so do the methods' while there is room for those. For one thread.
 */
public final class StackTable {
    static final int MAX_STACKS = StackProfile.MAX_SAMPLES;
    static final String OTHER = ReportLimits.OVERFLOW;

    private static final int MAX_FRAMES = 1_000_000;
    private static final int MAX_TEXTS = 50_000;
    private static final SpanName UNNAMED = new SpanName("", "");
    private static final Pattern DIGITS = Pattern.compile("\\d+");

    private final Map<ThreadStack, Amount> stacks = new HashMap<>();

    /** The one copy of each frame's method. */
    private final Map<String, String> methods = new HashMap<>();

    private int frames;

    static final class Amount {
        long micros;
        long count;
    }

    /** Only the application's innermost frame keeps its line. With {@code byPool}, the threads of a pool are one owner of locks. */
    public void add(StackSample sample, boolean byPool) {
        ThreadStack stack = sample.stack;
        int own = Frames.ownIn(stack.frames);
        String[] kept = new String[stack.frames.size()];
        Arrays.setAll(
                kept,
                at -> at == own
                        ? stack.frames.get(at)
                        : methods.computeIfAbsent(stack.frames.get(at), Frames::methodOf));
        add(
                new ThreadStack(
                        stack.state,
                        List.of(kept),
                        stack.lock,
                        byPool ? DIGITS.matcher(stack.owner).replaceAll("*") : stack.owner),
                sample.micros,
                sample.count);
        if (stacks.size() >= MAX_STACKS || frames >= MAX_FRAMES || methods.size() >= MAX_TEXTS) {
            trim();
        }
    }

    private void add(ThreadStack stack, long micros, long count) {
        Amount amount = stacks.computeIfAbsent(stack, added -> {
            frames += added.frames.size();
            return new Amount();
        });
        amount.micros = ReportMath.add(amount.micros, micros);
        amount.count = ReportMath.add(amount.count, count);
    }

    private void trim() {
        List<Map.Entry<ThreadStack, Amount>> all = heaviestFirst();
        stacks.clear();
        frames = 0;
        Set<String> used = new HashSet<>();
        for (Map.Entry<ThreadStack, Amount> entry : all) {
            ThreadStack stack = entry.getKey();
            if (stacks.size() < MAX_STACKS / 2 && frames < MAX_FRAMES / 2 && used.size() < MAX_TEXTS / 2) {
                used.addAll(stack.frames);
            } else {
                List<String> own = stack.frames.isEmpty()
                        ? List.of(OTHER)
                        : List.of(OTHER, stack.frames.get(Frames.ownIn(stack.frames)));
                stack = new ThreadStack(stack.state, own, stack.lock, stack.owner);
                stack = stacks.size() < MAX_STACKS * 3 / 4 || stacks.containsKey(stack)
                        ? stack
                        : new ThreadStack(stack.state, List.of(OTHER), "", "");
            }
            add(stack, entry.getValue().micros, entry.getValue().count);
        }
        methods.clear();
        used.forEach(method -> methods.put(method, Frames.methodOf(method)));
    }

    List<Map.Entry<ThreadStack, Amount>> heaviestFirst() {
        return stacks.entrySet().stream()
                .map(entry -> Map.entry(entry.getKey(), entry.getValue()))
                .sorted(Comparator.comparingLong((Map.Entry<ThreadStack, Amount> entry) -> -entry.getValue().micros)
                        .thenComparing(entry -> entry.getKey().frames.hashCode()))
                .toList();
    }

    boolean isCapped() {
        return stacks.keySet().stream().anyMatch(stack -> stack.frames.indexOf(OTHER) == 0);
    }

    byte[] toBytes() {
        return new StackProfile(
                        StackProfile.Kind.MERGED,
                        0,
                        stacks.entrySet().stream()
                                .map(entry -> new StackSample(
                                        UNNAMED,
                                        UNNAMED,
                                        0,
                                        false,
                                        entry.getKey(),
                                        entry.getValue().micros,
                                        entry.getValue().count))
                                .toList())
                .toBytes();
    }

    void merge(byte[] table) {
        StackProfile.fromBytes(table).samples.forEach(sample -> add(sample, false));
    }
}
