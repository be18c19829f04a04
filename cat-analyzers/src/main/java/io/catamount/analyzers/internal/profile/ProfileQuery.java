package io.catamount.analyzers.internal.profile;

import io.catamount.analyzers.internal.calls.SpanRole;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.internal.profile.SpanName;
import io.catamount.common.internal.profile.StackSample;
import io.catamount.common.internal.profile.ThreadStack;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.names.FoldedLabels;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which samples to merge. A filter that is null takes all.
 *
 * @param type with the name, of the request or of the innermost span
 * @param ownTime leaves out the time in other spans than the one named, or with no type that in outgoing calls
 */
public record ProfileQuery(
        String domain,
        long fromMillis,
        long toMillis,
        @Nullable String type,
        @Nullable String name,
        @Nullable String host,
        @Nullable String version,
        ThreadStack.@Nullable State state,
        @Nullable Boolean slow,
        boolean ownTime) {

    /** Takes its filters from the keys type, name, host and version. */
    public static ProfileQuery of(
            ServiceKey service, long fromMillis, long toMillis, Map<String, String> filters, boolean ownTime) {
        return new ProfileQuery(
                service.toString(),
                fromMillis,
                toMillis,
                filters.get("type"),
                filters.get("name"),
                filters.get("host"),
                filters.get("version"),
                null,
                null,
                ownTime);
    }

    public ProfileQuery over(long otherFromMillis, long otherToMillis, @Nullable String otherVersion) {
        return new ProfileQuery(
                domain, otherFromMillis, otherToMillis, type, name, host, otherVersion, state, slow, ownTime);
    }

    boolean takes(StackSample sample, FoldedLabels labels) {
        return (state == null || state == sample.stack.state)
                && (slow == null || slow == sample.slow)
                && (ownTime
                        ? names(sample.span, labels) && (type != null || !isOutgoing(sample.span.type))
                        : names(sample.request, labels) || names(sample.span, labels));
    }

    boolean names(SpanName span, FoldedLabels labels) {
        return is(type, span.type)
                && (is(name, span.name)
                        || is(name, labels.fold(span.type, span.name).name()));
    }

    private static boolean isOutgoing(String type) {
        return SpanRole.ofTransaction(type).isOutgoing() || type.equals("MQ.send");
    }

    static boolean is(@Nullable String wanted, String value) {
        return wanted == null || wanted.equals(value) || wanted.equals(KeyLength.shorten(value));
    }
}
