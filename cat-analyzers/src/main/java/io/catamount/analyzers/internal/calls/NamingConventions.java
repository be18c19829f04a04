package io.catamount.analyzers.internal.calls;

import io.catamount.analyzers.internal.calls.CallTarget.Field;
import io.catamount.common.block.Label;
import io.catamount.common.block.Spans;
import io.catamount.common.internal.HttpCodes;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.message.Tags;
import io.catamount.consumer.report.ReportLimits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads CAT's naming conventions: what a label says about its own span, or an event's about its parent. For one thread. */
public final class NamingConventions {
    public static final String METHOD_EVENT = "URL.Method";
    public static final Set<String> ERROR_TYPES = Set.of("Error", "RuntimeException", "Exception");

    private static final Pattern VERB = Pattern.compile(
            "(?:[\\s(]++|/\\*.*?\\*/|--\\s[^\\n]*+)*+((?i:select|insert|update|delete|replace|merge|call))\\s",
            Pattern.DOTALL);

    final List<String> texts = new ArrayList<>(List.of(CallMap.UNKNOWN));
    private final Map<String, Integer> numbers = new HashMap<>();

    long ofTransaction(Label label) {
        SpanRole role = SpanRole.ofTransaction(label.type());
        String name = label.name();
        return CallTarget.of(role)
                | switch (role) {
                    case CALL, SERVICE -> field(Field.OPERATION, name);
                    case SQL -> {
                        Matcher verb = VERB.matcher(name);
                        yield verb.lookingAt() ? verb(verb.group(1)) : 0;
                    }
                    case CACHE ->
                        field(Field.PEER, label.type().substring(label.type().indexOf('.') + 1))
                                | field(Field.OPERATION, name.substring(name.lastIndexOf(':') + 1));
                    case SEND, RECEIVE -> field(Field.PEER, name);
                    default -> 0;
                };
    }

    /** An event's value is its name. The role in the result is that of the parent which it describes, or {@link SpanRole#ERROR}. */
    long ofEvent(Label label) {
        if (ERROR_TYPES.contains(label.type())) {
            return CallTarget.of(SpanRole.ERROR);
        }
        String value = label.name();
        return switch (label.type()) {
            case "Call.app", "PigeonCall.app" -> CallTarget.of(SpanRole.CALL) | field(Field.PEER, value);
            case "Call.server", "PigeonCall.server" -> CallTarget.of(SpanRole.CALL) | host(value);
            case "Service.app", "PigeonService.app" -> CallTarget.of(SpanRole.SERVICE) | field(Field.PEER, value);
            case "Service.client", "PigeonService.client" -> CallTarget.of(SpanRole.SERVICE) | host(value);
            case METHOD_EVENT -> CallTarget.of(SpanRole.URL);
            case "URL" -> CallTarget.of(value.equals(METHOD_EVENT) ? SpanRole.URL : SpanRole.NONE);
            case "SQL.Method" -> CallTarget.of(SpanRole.SQL) | verb(value);
            case "SQL.Database" -> CallTarget.of(SpanRole.SQL) | database(value);
            default ->
                label.type().endsWith(".server")
                        ? CallTarget.of(SpanRole.CACHE) | host(value)
                        : CallTarget.of(SpanRole.NONE);
        };
    }

    /** The number of the method in a request's event: its name, or as CAT's filter has it, data such as {@code HTTP/GET /pay}. */
    static int methodIn(Spans spans, int event) {
        String name = spans.label(event).name();
        String line = name.equals(METHOD_EVENT) ? spans.text(event) : name;
        int end = line.indexOf(' ') < 0 ? line.length() : line.indexOf(' ');
        return HttpCodes.methodNumber(line.substring(line.lastIndexOf('/', end) + 1, end));
    }

    /** Tags name the other end of a call, whatever type the client gave the call. */
    long withTags(long target, Label label, Map<String, String> tags) {
        SpanRole side = switch (tags.getOrDefault(Tags.QUEUE, "")) {
            case Tags.SEND -> SpanRole.SEND;
            case Tags.RECEIVE -> SpanRole.RECEIVE;
            case Tags.POLL -> SpanRole.POLL;
            case Tags.SETTLE -> SpanRole.SETTLE;
            default -> SpanRole.NONE;
        };
        if (CallTarget.role(target) == SpanRole.OTHER && side != SpanRole.NONE) {
            return CallTarget.of(side) | field(Field.PEER, label.name());
        }
        long named = withNames(target, label, tags);
        String host = tags.getOrDefault(Tags.HOST, "");
        SpanRole role = CallTarget.role(named);
        if (host.isEmpty() || role == SpanRole.WRAPPER || role == SpanRole.SEND || role == SpanRole.RECEIVE) {
            return named;
        }
        if (role == SpanRole.SQL || role == SpanRole.CACHE) {
            return CallTarget.withHint(named, host(host));
        }
        return CallTarget.withHint(
                role == SpanRole.OTHER ? CallTarget.of(SpanRole.CALL) : named,
                host(host) | field(Field.OPERATION, label.name()));
    }

    private long withNames(long target, Label label, Map<String, String> tags) {
        SpanRole role = CallTarget.role(target);
        String database = tags.getOrDefault(Tags.DATABASE, "");
        String peer = tags.getOrDefault(Tags.PEER, "");
        if (!database.isEmpty() && (role == SpanRole.OTHER || role == SpanRole.SQL || role == SpanRole.CACHE)) {
            return CallTarget.withHint(
                    role == SpanRole.OTHER ? CallTarget.of(SpanRole.SQL) : target, database(database));
        }
        if (peer.isEmpty() || role == SpanRole.WRAPPER || role == SpanRole.SEND || role == SpanRole.RECEIVE) {
            return target;
        }
        if (role == SpanRole.SQL || role == SpanRole.CACHE) {
            return CallTarget.withHint(target, host(peer));
        }
        return CallTarget.withHint(
                role == SpanRole.OTHER ? CallTarget.of(SpanRole.CALL) : target,
                field(Field.PEER, peer) | field(Field.OPERATION, label.name()));
    }

    private long verb(String verb) {
        return field(Field.OPERATION, verb.toLowerCase(Locale.ROOT));
    }

    private long host(String address) {
        return field(Field.ADDRESS, PeerAddresses.host(address));
    }

    private long database(String url) {
        PeerAddresses.Database database = PeerAddresses.database(url);
        return field(Field.PEER, database.name()) | field(Field.ADDRESS, database.host());
    }

    private long field(Field field, String text) {
        if (text.isEmpty()) {
            return 0;
        }
        String key = texts.size() < CallTarget.MAX_TEXTS ? KeyLength.shorten(text) : ReportLimits.OVERFLOW;
        return field.holding(numbers.computeIfAbsent(key, added -> {
            texts.add(added);
            return texts.size() - 1;
        }));
    }
}
