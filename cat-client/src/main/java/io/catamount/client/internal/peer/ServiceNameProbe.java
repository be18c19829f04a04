package io.catamount.client.internal.peer;

import io.catamount.common.internal.Traceparent;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets a caller that sends only {@code traceparent} ask for the callee's name, so that the service map can name a company's
 * own service whose host looks public. The probe is a checksum in the span id, which reveals nothing about the caller.
 */
public final class ServiceNameProbe {
    private static final int CHECK_BITS = 24;
    private static final long MIX = 0x9E3779B97F4A7C15L;

    private ServiceNameProbe() {}

    /** Never zero, which W3C reserves. */
    public static long probingSpanId(long random) {
        long drawn = (random >>> CHECK_BITS) | 1;
        return drawn << CHECK_BITS | (drawn * MIX) >>> (Long.SIZE - CHECK_BITS);
    }

    /** Another company's client probes in the same way, so only a request that has not crossed the internet is answered. */
    public static boolean shouldAnswer(
            Function<String, @Nullable String> headers, Supplier<@Nullable String> remoteAddress) {
        Traceparent parent = Traceparent.parse(headers.apply(Traceparent.HEADER));
        if (parent == null || parent.spanId != probingSpanId(parent.spanId)) {
            return false;
        }
        String forwarded = headers.apply("X-Forwarded-For");
        String hops = forwarded != null ? forwarded : headers.apply("X-Real-IP");
        return isPrivate(remoteAddress.get())
                && (hops == null
                        ? headers.apply("Forwarded") == null
                        : Arrays.stream(hops.split(",", -1)).allMatch(ServiceNameProbe::isPrivate));
    }

    /** A proxy may write a word such as "unknown" in place of an address. */
    private static boolean isPrivate(@Nullable String address) {
        return address != null && (address.contains(".") || address.contains(":")) && OwnHosts.PRIVATE.has(address);
    }
}
