package io.catamount.client;

import static java.util.Objects.requireNonNull;

import io.catamount.common.message.W3cIds;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads and writes the headers that join two services' trees: W3C's trace context, and CAT's three ids. */
final class Propagation {
    private static final String TRACEPARENT = "traceparent";
    private static final String TRACESTATE = "tracestate";
    private static final String CAT_ROOT = "_catRootMessageId";
    private static final String CAT_PARENT = "_catParentMessageId";
    private static final String CAT_CHILD = "_catChildMessageId";

    /** A later version may add fields; version ff is forbidden. */
    private static final Pattern TRACEPARENT_FORM =
            Pattern.compile("(?!ff)([0-9a-f]{2})-([0-9a-f]{16})([0-9a-f]{16})-([0-9a-f]{16})-([0-9a-f]{2})(-.*)?");

    /** What comes in goes out again in headers, so only bounded, printable text is believed. */
    private static final Pattern PRINTABLE = Pattern.compile("[ -~]{1,512}");

    private Propagation() {}

    static void inject(Call call, BiConsumer<String, String> headers) {
        Part first = call.part.first;
        Tracer tracer = first.tracer;
        String childId = tracer.identity.nextId(tracer.clock.millis());
        W3cIds trace = requireNonNull(first.w3cIds(true));
        long spanId = randomId();

        // The link from this side, in the form that CAT's clients give it.
        Call link = tracer.start(call, false, "RemoteCall", "");
        link.append(childId);
        link.extras().w3cSpanId = spanId;
        link.finish(0);

        headers.accept(
                TRACEPARENT,
                "00-" + hex(trace.traceIdHigh()) + hex(trace.traceIdLow()) + "-" + hex(spanId)
                        + (first.sampled ? "-01" : "-00"));
        if (first.caller != null && !first.caller.traceState.isEmpty()) {
            headers.accept(TRACESTATE, first.caller.traceState);
        }
        headers.accept(CAT_ROOT, first.rootId());
        headers.accept(CAT_PARENT, link.part.id());
        headers.accept(CAT_CHILD, childId);
    }

    /** Headers that are malformed count as absent. */
    static Caller extract(Function<String, @Nullable String> headers) {
        Caller caller = new Caller();
        caller.rootId = printable(headers.apply(CAT_ROOT));
        caller.parentId = printable(headers.apply(CAT_PARENT));
        caller.childId = printable(headers.apply(CAT_CHILD));
        Matcher form = TRACEPARENT_FORM.matcher(printable(headers.apply(TRACEPARENT)));
        if (form.matches() && (form.group(6) == null || !form.group(1).equals("00"))) {
            caller.traceIdHigh = Long.parseUnsignedLong(form.group(2), 16);
            caller.traceIdLow = Long.parseUnsignedLong(form.group(3), 16);
            if ((caller.traceIdHigh | caller.traceIdLow) != 0) {
                caller.parentSpanId = Long.parseUnsignedLong(form.group(4), 16);
                caller.sampled = (Integer.parseInt(form.group(5), 16) & 1) != 0;
            }
        }
        caller.traceState = caller.parentSpanId == 0 ? "" : printable(headers.apply(TRACESTATE));
        return caller;
    }

    /** Never zero, which W3C reserves. */
    static long randomId() {
        long id = ThreadLocalRandom.current().nextLong();
        return id == 0 ? 1 : id;
    }

    private static String printable(@Nullable String value) {
        return value != null && PRINTABLE.matcher(value).matches() ? value.trim() : "";
    }

    private static String hex(long value) {
        String digits = Long.toHexString(value);
        return "0000000000000000".substring(digits.length()) + digits;
    }
}
