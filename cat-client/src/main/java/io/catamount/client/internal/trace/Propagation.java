package io.catamount.client.internal.trace;

import static java.util.Objects.requireNonNull;

import io.catamount.client.internal.peer.AppHeader;
import io.catamount.client.internal.peer.ServiceNameProbe;
import io.catamount.common.internal.Traceparent;
import io.catamount.common.message.W3cIds;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads and writes the headers that join two services' trees: W3C's trace context, and CAT's three ids. */
public final class Propagation {

    private static final String TRACESTATE = "tracestate";

    // Each set names the root, the parent and the child.
    private static final String[] CONTEXT_IDS = {"_catRootMessageId", "_catParentMessageId", "_catChildMessageId"};
    private static final String[] FILTER_IDS = {"X-CAT-ROOT-ID", "X-CAT-PARENT-ID", "X-CAT-ID"};
    private static final String[] SAMPLE_IDS = {"X-CAT-ROOT-MESSAGE-ID", "X-CAT-ROOT-PARENT-ID", "X-CAT-ROOT-CHILD-ID"};
    private static final String[][] WRITTEN_IDS = {CONTEXT_IDS, FILTER_IDS};
    /** In lower case too, for carriers that are plain maps. */
    private static final String[][] READ_IDS = {
        CONTEXT_IDS, FILTER_IDS, SAMPLE_IDS, lowerCase(CONTEXT_IDS), lowerCase(FILTER_IDS), lowerCase(SAMPLE_IDS)
    };

    /** Without this, CAT's servlet filter reads the ids and then ignores them. */
    private static final String TRACE_MODE = "X-CAT-TRACE-MODE";

    private static final String LOWER_CASE_APP = AppHeader.NAME.toLowerCase(Locale.ROOT);

    /** Incoming values go out again in headers, so only bounded, printable text is accepted. */
    private static final Pattern PRINTABLE = Pattern.compile("[ -~]{1,512}");

    private Propagation() {}

    /** CAT's ids spell out the service's name and address, so only the company's own hosts get more than {@code traceparent}. */
    public static void inject(Call call, boolean toOwnHost, BiConsumer<String, String> headers) {
        TracePart first = call.part.first;
        Tracer tracer = first.tracer;
        String childId = toOwnHost ? tracer.identity.nextId(tracer.clock.millis()) : "";
        W3cIds trace = requireNonNull(first.w3cIds(true));
        first.calledOut = true;
        long spanId = toOwnHost ? randomId() : ServiceNameProbe.probingSpanId(randomId());

        // The link from this side, in the form that CAT's clients give it.
        Call link = tracer.start(call, false, "RemoteCall", "");
        link.append(childId);
        link.extras().w3cSpanId = spanId;
        link.finish(0);

        headers.accept(
                Traceparent.HEADER, Traceparent.format(trace.traceIdHigh(), trace.traceIdLow(), spanId, first.sampled));
        if (!toOwnHost) {
            return;
        }
        if (first.caller != null && !first.caller.traceState.isEmpty()) {
            headers.accept(TRACESTATE, first.caller.traceState);
        }
        for (String[] ids : WRITTEN_IDS) {
            headers.accept(ids[0], first.rootId());
            headers.accept(ids[1], link.part.id());
            headers.accept(ids[2], childId);
        }
        headers.accept(TRACE_MODE, "true");
        if (!tracer.identity.appHeader.isEmpty()) {
            headers.accept(AppHeader.NAME, tracer.identity.appHeader);
        }
    }

    /** Headers that are malformed count as absent. */
    public static CallerContext extract(Function<String, @Nullable String> headers) {
        CallerContext caller = new CallerContext();
        readCatIds(headers, caller);
        String app = headers.apply(AppHeader.NAME);
        caller.domain = AppHeader.decode(app != null ? app : headers.apply(LOWER_CASE_APP));
        caller.traceparent = Traceparent.parse(printable(headers.apply(Traceparent.HEADER)));
        caller.traceState = caller.traceparent == null ? "" : printable(headers.apply(TRACESTATE));
        return caller;
    }

    /** Takes the first set that is there, and never mixes two. */
    private static void readCatIds(Function<String, @Nullable String> headers, CallerContext caller) {
        for (String[] ids : READ_IDS) {
            caller.rootId = printable(headers.apply(ids[0]));
            caller.childId = printable(headers.apply(ids[2]));
            if (!caller.rootId.isEmpty() || !caller.childId.isEmpty()) {
                caller.parentId = printable(headers.apply(ids[1]));
                return;
            }
        }
    }

    private static String[] lowerCase(String[] names) {
        return Arrays.stream(names).map(name -> name.toLowerCase(Locale.ROOT)).toArray(String[]::new);
    }

    /** Never zero, which W3C reserves. */
    public static long randomId() {
        long id = ThreadLocalRandom.current().nextLong();
        return id == 0 ? 1 : id;
    }

    public static String printable(@Nullable String value) {
        return value != null && PRINTABLE.matcher(value).matches() ? value.trim() : "";
    }
}
