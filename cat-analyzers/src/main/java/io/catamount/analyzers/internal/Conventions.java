package io.catamount.analyzers.internal;

import io.catamount.common.block.Label;
import io.catamount.common.internal.Keys;
import io.catamount.common.message.Tags;
import io.catamount.consumer.report.ReportLimits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads CAT's naming conventions: what a label says about its own span, or an event's about its parent. For one thread. */
final class Conventions {
    private static final int MAX_INTERNED = 1_000;
    private static final Pattern VERB = Pattern.compile(
            "(?:[\\s(]++|/\\*.*?\\*/|--\\s[^\\n]*+)*+((?i:select|insert|update|delete|replace|merge|call))\\s",
            Pattern.DOTALL);

    final List<String> texts = new ArrayList<>(List.of(CallMap.UNKNOWN));
    private final Map<String, Integer> numbers = new HashMap<>();

    long ofTransaction(Label label) {
        Role role = Role.ofTransaction(label.type());
        String name = label.name();
        return Route.of(role)
                | switch (role) {
                    case CALL, SERVICE -> field(Route.Field.OPERATION, name);
                    case SQL -> {
                        Matcher verb = VERB.matcher(name);
                        yield verb.lookingAt() ? verb(verb.group(1)) : 0;
                    }
                    case CACHE ->
                        field(
                                        Route.Field.PEER,
                                        label.type().substring(label.type().indexOf('.') + 1))
                                | field(Route.Field.OPERATION, name.substring(name.lastIndexOf(':') + 1));
                    case SEND, RECEIVE -> field(Route.Field.PEER, name);
                    default -> 0;
                };
    }

    /** An event's value is its name. The role in the result is that of the parent which it describes, or {@link Role#ERROR}. */
    long ofEvent(Label label) {
        String value = label.name();
        return switch (label.type()) {
            case "Error", "RuntimeException", "Exception" -> Route.of(Role.ERROR);
            case "Call.app", "PigeonCall.app" -> Route.of(Role.CALL) | field(Route.Field.PEER, value);
            case "Call.server", "PigeonCall.server" -> Route.of(Role.CALL) | host(value);
            case "Service.app", "PigeonService.app" -> Route.of(Role.SERVICE) | field(Route.Field.PEER, value);
            case "Service.client", "PigeonService.client" -> Route.of(Role.SERVICE) | host(value);
            case "SQL.Method" -> Route.of(Role.SQL) | verb(value);
            case "SQL.Database" -> Route.of(Role.SQL) | database(value);
            default -> label.type().endsWith(".server") ? Route.of(Role.CACHE) | host(value) : Route.of(Role.NONE);
        };
    }

    /** A client that has tags names the other end there, whatever type it gives the call. */
    long withTags(long route, Label label, Map<String, String> tags) {
        String side = tags.getOrDefault(Tags.QUEUE, "");
        if (Route.role(route) == Role.OTHER && (side.equals(Tags.SEND) || side.equals(Tags.RECEIVE))) {
            return Route.of(side.equals(Tags.SEND) ? Role.SEND : Role.RECEIVE) | field(Route.Field.PEER, label.name());
        }
        long named = withNames(route, label, tags);
        String host = tags.getOrDefault(Tags.HOST, "");
        Role role = Route.role(named);
        if (host.isEmpty() || role == Role.WRAPPER || role == Role.SEND || role == Role.RECEIVE) {
            return named;
        }
        if (role == Role.SQL || role == Role.CACHE) {
            return Route.withHint(named, host(host));
        }
        return Route.withHint(
                role == Role.OTHER ? Route.of(Role.CALL) : named,
                host(host) | field(Route.Field.OPERATION, label.name()));
    }

    private long withNames(long route, Label label, Map<String, String> tags) {
        Role role = Route.role(route);
        String database = tags.getOrDefault(Tags.DATABASE, "");
        String peer = tags.getOrDefault(Tags.PEER, "");
        if (!database.isEmpty() && (role == Role.OTHER || role == Role.SQL || role == Role.CACHE)) {
            return Route.withHint(role == Role.OTHER ? Route.of(Role.SQL) : route, database(database));
        }
        if (peer.isEmpty() || role == Role.WRAPPER || role == Role.SEND || role == Role.RECEIVE) {
            return route;
        }
        if (role == Role.SQL || role == Role.CACHE) {
            return Route.withHint(route, host(peer));
        }
        return Route.withHint(
                role == Role.OTHER ? Route.of(Role.CALL) : route,
                field(Route.Field.PEER, peer) | field(Route.Field.OPERATION, label.name()));
    }

    private long verb(String verb) {
        return field(Route.Field.OPERATION, verb.toLowerCase(Locale.ROOT));
    }

    private long host(String address) {
        return field(Route.Field.ADDRESS, Addresses.host(address));
    }

    private long database(String url) {
        Addresses.Database database = Addresses.database(url);
        return field(Route.Field.PEER, database.name()) | field(Route.Field.ADDRESS, database.host());
    }

    private long field(Route.Field field, String text) {
        if (text.isEmpty()) {
            return 0;
        }
        String key = texts.size() < Route.MAX_TEXTS ? Keys.shorten(text) : ReportLimits.OVERFLOW;
        return field.holding(numbers.computeIfAbsent(key, added -> {
            // The same object from block to block is compared at a glance.
            texts.add(texts.size() < MAX_INTERNED ? added.intern() : added);
            return texts.size() - 1;
        }));
    }
}
