package io.catamount.server.internal.jaeger;

import static io.catamount.analyzers.internal.calls.NamingConventions.ERROR_TYPES;
import static io.catamount.analyzers.internal.calls.NamingConventions.METHOD_EVENT;

import io.catamount.analyzers.internal.calls.SpanRole;
import io.catamount.common.internal.HttpCodes;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.Tags;
import io.catamount.common.schema.SpanDetail;
import io.catamount.consumer.internal.scan.TextAttributes;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/** Turns a span's type, name, status and data into an operation, tags and the fields of a log, under OpenTelemetry's keys. */
final class JaegerConventions {
    /** Begins the keys of what OpenTelemetry has no word for. */
    static final String OWN = "cat.";

    static final String KIND = "span.kind";
    static final String ERROR = "error";
    static final String STATUS_CODE = "otel.status_code";

    private JaegerConventions() {}

    /** Reports keep a route apart from its method, which OpenTelemetry's name has in front. */
    static String operationOf(String method, String name) {
        return name.startsWith("/") && HttpCodes.isMethod(method) && !method.equals("_OTHER")
                ? method + " " + name
                : name;
    }

    /** Empty for none. CAT's clients give it in an event: as its name, or in data such as {@code HTTP/GET /pay}. */
    static String methodOf(Span span) {
        SpanDetail detail = span.detail();
        if (detail != null && detail.getHttpMethod() != 0) {
            return HttpCodes.methodText(HttpCodes.pack(detail.getHttpMethod(), 0));
        }
        return span.children().stream()
                .filter(child -> span.type().equals("URL") && child.kind() == SpanKind.EVENT)
                .map(event -> event.type().equals(METHOD_EVENT)
                        ? event.name()
                        : event.name().equals(METHOD_EVENT) ? event.text() : "")
                .filter(line -> !line.isEmpty())
                .map(line -> line.split(" ", 2)[0])
                .map(word -> word.substring(word.lastIndexOf('/') + 1))
                .findFirst()
                .orElse("");
    }

    /** OTLP's own kind is not stored, but it decides the type. */
    static String kindOf(String type) {
        return switch (type) {
            case "MQ.send" -> "producer";
            case "MQ", "MQ.receive" -> "consumer";
            case "MQ.settle" -> "client";
            default ->
                switch (SpanRole.ofTransaction(type)) {
                    case URL, SERVICE -> "server";
                    case CALL, SQL, CACHE -> "client";
                    case SEND -> "producer";
                    case RECEIVE -> "consumer";
                    default -> "internal";
                };
        };
    }

    /** The Java client may give a call any type, and name its other end in tags. */
    private static String kindOf(Span span, Map<String, String> ends) {
        String byType = kindOf(span.type());
        if (!byType.equals("internal")) {
            return byType;
        }
        return switch (ends.getOrDefault(Tags.QUEUE, "")) {
            case Tags.SEND -> "producer";
            case Tags.RECEIVE, Tags.POLL -> "consumer";
            default ->
                ends.containsKey(Tags.PEER) || ends.containsKey(Tags.HOST) || ends.containsKey(Tags.DATABASE)
                        ? "client"
                        : byType;
        };
    }

    static Map<String, Object> tagsOf(MessageTree tree, Span span, boolean isRoot) {
        SpanDetail detail = span.detail() == null ? SpanDetail.getDefaultInstance() : span.detail();
        Map<String, Object> tags = new LinkedHashMap<>(span.attributes());
        TextAttributes.forEach(span.text(), tags::putIfAbsent);
        tags.put(KIND, kindOf(span, detail.getTagsMap()));
        if (span.failed()) {
            tags.put(ERROR, true);
            tags.put(STATUS_CODE, "ERROR");
            tags.put(OWN + "status", span.status());
        }
        tags.put(OWN + "type", span.type());
        putUnlessEmpty(tags, OWN + "data", span.text());
        // A tree with no message id came by OTLP, and has the rest among its attributes.
        if (!tree.id().isEmpty()) {
            putUnlessEmpty(tags, OWN + "messageId", isRoot ? tree.id() : "");
            putUnlessEmpty(tags, OWN + "httpStatus", HttpCodes.statusText(HttpCodes.pack(0, detail.getHttpStatus())));
            putUnlessEmpty(tags, OWN + "peer", detail.getTagsOrDefault(Tags.PEER, ""));
            putUnlessEmpty(tags, OWN + "peerAddress", detail.getTagsOrDefault(Tags.HOST, ""));
            putUnlessEmpty(tags, OWN + "database", detail.getTagsOrDefault(Tags.DATABASE, ""));
        }
        return tags;
    }

    /** Of an event, a log line or anything else that has no duration. */
    static Map<String, Object> fieldsOf(Span span) {
        Map<String, Object> fields = new TreeMap<>(span.attributes());
        if (span.kind() == SpanKind.LOG) {
            putUnlessEmpty(fields, "level", span.name());
            putUnlessEmpty(fields, "message", span.text());
        } else if (ERROR_TYPES.contains(span.type())) {
            fields.put("event", "exception");
            fields.put("exception.type", span.name());
            putUnlessEmpty(
                    fields, span.text().contains("\n") ? "exception.stacktrace" : "exception.message", span.text());
        } else {
            fields.putIfAbsent("event", span.name());
            putUnlessEmpty(fields, OWN + "type", span.type().equals("Event") ? "" : span.type());
            putUnlessEmpty(fields, OWN + "status", span.failed() ? span.status() : "");
            putUnlessEmpty(fields, OWN + "data", span.text());
        }
        return fields;
    }

    static Map<String, Object> processTagsOf(MessageTree tree) {
        Map<String, Object> tags = new TreeMap<>(tree.resource());
        tags.remove("service.name");
        putUnlessEmpty(tags, OWN + "host", tree.origin().host());
        return tags;
    }

    private static void putUnlessEmpty(Map<String, Object> tags, String key, String value) {
        if (!value.isEmpty()) {
            tags.put(key, value);
        }
    }
}
