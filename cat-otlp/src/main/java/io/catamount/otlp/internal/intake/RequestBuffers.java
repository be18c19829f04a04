package io.catamount.otlp.internal.intake;

import static java.util.Objects.requireNonNullElseGet;

import io.catamount.otlp.internal.decode.ExportRequest;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;

/** Lends out the arrays in which requests are decoded. Safe for any thread. */
public final class RequestBuffers {
    /** A larger request leaves no buffers behind, and is decoded alone, which bounds the heap however many cores there are. */
    private static final int LARGE_REQUEST_BYTES = 2 << 20;

    private final Object largeRequest = new Object();
    private final Deque<ExportRequest.Buffers> spare = new ConcurrentLinkedDeque<>();

    <T> T lend(int requestBytes, Function<ExportRequest.Buffers, T> decode) {
        if (requestBytes > LARGE_REQUEST_BYTES) {
            synchronized (largeRequest) {
                return decode.apply(new ExportRequest.Buffers());
            }
        }
        ExportRequest.Buffers buffers = requireNonNullElseGet(spare.poll(), ExportRequest.Buffers::new);
        T result = decode.apply(buffers);
        // Buffers that a failure left half written are not used again.
        spare.push(buffers);
        return result;
    }
}
