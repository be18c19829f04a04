package io.catamount.common.internal.profile;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.schema.SpanDetail;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The samples that a process sends at one time. In a block they are a tree of their own, whose root is a group of the type
 * {@link #TYPE}, named for the {@link Kind}, with the request's age as its duration. Its children are log spans that only bear
 * the names of the sampled spans, so that those are masked and folded like any other. The root's detail has:
 *
 * <pre>
 * samples = textCount text* sampleCount sample*
 * sample  = request span spanId slow state lock owner micros count frameCount frame*
 * </pre>
 *
 * A request or span is the number of a child, and a lock, owner or frame that of a text.
 */
@SuppressWarnings("EnumOrdinal") // The orders are stored, and say so.
public final class StackProfile {
    public static final String TYPE = "Profile";

    /** The scope of the OTLP log records whose body is {@link #toBytes} in base 64. */
    public static final String LOG_SCOPE = "io.catamount.profile";

    public static final int MAX_SAMPLES = 10_000;
    private static final int MAX_TEXT_CHARS = 500;
    private static final long MAX_MICROS = 1L << 50;
    private static final ThreadStack.State[] STATES = ThreadStack.State.values();

    /** In collapsed stacks these would end a frame or a line. */
    private static final Pattern SEPARATORS = Pattern.compile("[;\\p{Cc}\\p{Zl}\\p{Zp}]");

    /** Some libraries name a thread for the URL that it fetches, and that may hold a secret. */
    private static final Pattern REST_OF_A_THREAD_NAME = Pattern.compile("[:/?=@].*", Pattern.DOTALL);

    /** The order is stored. */
    public enum Kind {
        /** Of many requests, and in no trace. */
        MERGED,
        /** Of one request that has ended. */
        REQUEST,
        /** Of one request that has run for long, and still does. The last sample is the latest. */
        HANGING,
        /** The rest of the samples of a request that was reported as hanging, and has ended. */
        RELEASED;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public final Kind kind;
    public final long ageMicros;
    public final List<StackSample> samples;

    public StackProfile(Kind kind, long ageMicros, List<StackSample> samples) {
        this.kind = kind;
        this.ageMicros = ageMicros;
        this.samples = samples;
    }

    public static boolean isIn(@Nullable SpanDetail root) {
        return root != null && !root.getStackSamples().isEmpty();
    }

    public static String shortThreadName(String name) {
        return REST_OF_A_THREAD_NAME.matcher(name).replaceFirst("");
    }

    public Span toSpan(long startMillis) {
        Map<SpanName, Integer> names = new LinkedHashMap<>();
        ByteSink sink = writeSamples(names);
        Span.Builder root = Span.builder(SpanKind.GROUP, TYPE, kind.label(), startMillis)
                .durationMicros(ageMicros)
                .detail(SpanDetail.newBuilder()
                        .setStackSamples(ByteString.copyFrom(sink.array(), 0, sink.size()))
                        .build());
        names.keySet()
                .forEach(one -> root.child(Span.builder(SpanKind.LOG, one.type, one.name, startMillis)
                        .build()));
        return root.build();
    }

    /** Reads what {@link #toSpan} made, or throws {@link MalformedException}. */
    public static StackProfile of(Span root) {
        Kind kind = Stream.of(Kind.values())
                .filter(one -> one.label().equals(root.name()) && root.type().equals(TYPE))
                .findFirst()
                .orElseThrow(() -> new MalformedException("a span that is no profile has stack samples"));
        List<SpanName> names = root.children().stream()
                .map(child -> new SpanName(child.type(), child.name()))
                .collect(Collectors.toList());
        return new StackProfile(
                kind,
                root.durationMicros(),
                readSamples(
                        new ByteSource(
                                requireNonNull(root.detail()).getStackSamples().toByteArray()),
                        names));
    }

    /** The kind, the age, the names and the samples, for where there is no tree. */
    public byte[] toBytes() {
        Map<SpanName, Integer> names = new LinkedHashMap<>();
        ByteSink written = writeSamples(names);
        ByteSink sink = new ByteSink();
        sink.writeVarint(kind.ordinal());
        sink.writeVarint(ageMicros);
        sink.writeVarint(names.size());
        for (SpanName one : names.keySet()) {
            sink.writeString(one.type);
            sink.writeString(one.name);
        }
        sink.write(written.array(), 0, written.size());
        return sink.toByteArray();
    }

    /** Throws {@link MalformedException}. */
    public static StackProfile fromBytes(byte[] bytes) {
        ByteSource source = new ByteSource(bytes);
        Kind kind = Kind.values()[source.readBelow(Kind.values().length)];
        long age = readAmount(source);
        List<SpanName> names = new ArrayList<>();
        for (int left = source.readBelow(2 * MAX_SAMPLES + 1); left > 0; left--) {
            names.add(new SpanName(source.readString(), source.readString()));
        }
        return new StackProfile(kind, age, readSamples(source, names));
    }

    private ByteSink writeSamples(Map<SpanName, Integer> names) {
        Map<String, Integer> texts = new LinkedHashMap<>();
        ByteSink rows = new ByteSink();
        rows.writeVarint(samples.size());
        for (StackSample sample : samples) {
            rows.writeVarint(numberOf(sample.request, names));
            rows.writeVarint(numberOf(sample.span, names));
            rows.writeLong(sample.spanId);
            rows.writeVarint(sample.slow ? 1 : 0);
            rows.writeVarint(sample.stack.state.ordinal());
            rows.writeVarint(numberOf(sample.stack.lock, texts));
            rows.writeVarint(numberOf(sample.stack.owner, texts));
            rows.writeVarint(Math.min(sample.micros, MAX_MICROS));
            rows.writeVarint(sample.count);
            rows.writeVarint(sample.stack.frames.size());
            sample.stack.frames.forEach(frame -> rows.writeVarint(numberOf(frame, texts)));
        }
        ByteSink sink = new ByteSink();
        sink.writeVarint(texts.size());
        texts.keySet().forEach(sink::writeString);
        sink.write(rows.array(), 0, rows.size());
        return sink;
    }

    private static <T> int numberOf(T value, Map<T, Integer> numbers) {
        return numbers.computeIfAbsent(value, absent -> numbers.size());
    }

    private static List<StackSample> readSamples(ByteSource source, List<SpanName> names) {
        List<String> texts = new ArrayList<>();
        for (int left = source.readBelow(source.remaining()); left > 0; left--) {
            texts.add(SEPARATORS
                    .matcher(KeyLength.shorten(source.readString(), MAX_TEXT_CHARS))
                    .replaceAll("_"));
        }
        List<StackSample> samples = new ArrayList<>();
        for (int left = source.readBelow(MAX_SAMPLES + 1); left > 0; left--) {
            SpanName request = names.get(source.readBelow(names.size()));
            SpanName span = names.get(source.readBelow(names.size()));
            long spanId = source.readLong();
            boolean slow = source.readBelow(2) == 1;
            ThreadStack.State state = STATES[source.readBelow(STATES.length)];
            String lock = texts.get(source.readBelow(texts.size()));
            String owner = shortThreadName(texts.get(source.readBelow(texts.size())));
            long micros = readAmount(source);
            long count = readAmount(source);
            String[] frames = new String[source.readBelow(ThreadStack.MAX_FRAMES + 1)];
            for (int at = 0; at < frames.length; at++) {
                frames[at] = texts.get(source.readBelow(texts.size()));
            }
            samples.add(new StackSample(
                    request,
                    span,
                    spanId,
                    slow,
                    new ThreadStack(state, Arrays.asList(frames), lock, owner),
                    micros,
                    count));
        }
        return samples;
    }

    private static long readAmount(ByteSource source) {
        long amount = source.readVarint();
        if (amount < 0 || amount > MAX_MICROS) {
            throw new MalformedException("a profile has the time or count " + Long.toUnsignedString(amount));
        }
        return amount;
    }
}
