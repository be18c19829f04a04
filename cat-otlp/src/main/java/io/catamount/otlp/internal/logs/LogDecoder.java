package io.catamount.otlp.internal.logs;

import io.catamount.common.internal.KeyLength;
import io.catamount.common.message.MessageTree;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import io.catamount.otlp.internal.decode.AttributeKey;
import io.catamount.otlp.internal.decode.BytesHash;
import io.catamount.otlp.internal.decode.ExportRequest;
import io.catamount.otlp.internal.decode.OtlpAttributes;
import io.catamount.otlp.internal.decode.ProtobufReader;
import io.opentelemetry.proto.logs.v1.LogRecord;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/** Turns log lines at error level into errors, and those of a trace into lines in it. Others are not kept. */
public final class LogDecoder {
    private static final List<String> LEVELS = List.of("TRACE", "DEBUG", "INFO", "WARN", "ERROR", "FATAL");
    private static final int SEVERITIES_IN_A_LEVEL = 4;
    private static final Pattern ERROR_LEVEL =
            Pattern.compile("(?i)ERR(OR)?\\d?|FATAL\\d?|CRIT(ICAL)?|SEVERE|ALERT|EMERG(ENCY)?");
    private static final int SAMPLED = 1;

    private final ExportRequest export;
    private final OtlpAttributes attributes;

    public LogDecoder(ExportRequest export) {
        this.export = export;
        attributes = new OtlpAttributes(export.masker);
    }

    public void read() {
        while (export.request.next(ExportRequest.RESOURCES)) {
            ProtobufReader part = export.request.message();
            Origin origin = export.sourceOf(part).origin();
            while (part.next(ExportRequest.SCOPES)) {
                ProtobufReader scope = part.message();
                String logger = KeyLength.shorten(ExportRequest.scopeName(scope));
                while (scope.next(ExportRequest.ITEMS)) {
                    export.count(1);
                    read(scope.message(), origin, logger);
                }
            }
        }
    }

    private void read(ProtobufReader line, Origin origin, String logger) {
        long nanos = 0;
        long observedNanos = 0;
        long severity = 0;
        String level = "";
        long traceIdHigh = 0;
        long traceIdLow = 0;
        long spanId = 0;
        boolean sampled = false;
        while (line.next()) {
            switch (line.field) {
                case LogRecord.TIME_UNIX_NANO_FIELD_NUMBER -> nanos = line.number;
                case LogRecord.OBSERVED_TIME_UNIX_NANO_FIELD_NUMBER -> observedNanos = line.number;
                case LogRecord.SEVERITY_NUMBER_FIELD_NUMBER -> severity = line.number;
                case LogRecord.SEVERITY_TEXT_FIELD_NUMBER -> level = KeyLength.shorten(line.text());
                case LogRecord.TRACE_ID_FIELD_NUMBER -> {
                    traceIdHigh = line.idWord(16, 0);
                    traceIdLow = line.idWord(16, 8);
                }
                case LogRecord.SPAN_ID_FIELD_NUMBER -> spanId = line.idWord(8, 0);
                case LogRecord.FLAGS_FIELD_NUMBER -> sampled = (line.number & SAMPLED) != 0;
                default -> {}
            }
        }
        if (severity > 0 && severity <= (long) LEVELS.size() * SEVERITIES_IN_A_LEVEL) {
            level = LEVELS.get((int) (severity - 1) / SEVERITIES_IN_A_LEVEL);
        }
        boolean error = ERROR_LEVEL.matcher(level).matches();
        W3cIds ids = (traceIdHigh | traceIdLow) == 0 ? null : new W3cIds(traceIdHigh, traceIdLow, 0, spanId);
        long millis = nanos != 0
                ? ExportRequest.millis(nanos)
                : observedNanos != 0 ? ExportRequest.millis(observedNanos) : export.nowMillis;
        if ((error || ids != null) && export.admits(origin, millis, 1)) {
            String message = attributes.textOf(line.find(LogRecord.BODY_FIELD_NUMBER));
            attributes.readAll(line, LogRecord.ATTRIBUTES_FIELD_NUMBER);
            boolean onItsSpan = ids != null && sampled && repeatsSpanException(logger, message);
            Span span = error && !onItsSpan ? error(message, logger, millis) : plain(message, level, millis);
            // An error outside any trace needs an id of its own, for its problem to link to.
            String id = ids == null
                    ? "log-"
                            + HexFormat.of()
                                    .toHexDigits(BytesHash.of(origin.host() + nanos + observedNanos + span.data()))
                    : "";
            export.block.add(
                    MessageTree.builder(origin, span).id(id).w3cIds(ids).build());
        }
    }

    /** Tomcat logs the exception that the request's span has already. */
    private static boolean repeatsSpanException(String logger, String message) {
        return logger.startsWith("org.apache.catalina.core.") && message.startsWith("Servlet.service()");
    }

    private Span error(String message, String logger, long millis) {
        String name = attributes.has(AttributeKey.EXCEPTION_TYPE)
                ? attributes.get(AttributeKey.EXCEPTION_TYPE)
                : logger.isEmpty() ? "(log)" : logger;
        boolean thrown = attributes.has(AttributeKey.EXCEPTION_STACK) || attributes.has(AttributeKey.EXCEPTION_MESSAGE);
        return Span.builder(SpanKind.EVENT, "Exception", name, millis)
                .status("ERROR")
                .data(lines(message, thrown ? attributes.exception() : attributes.toString()))
                .build();
    }

    private Span plain(String message, String level, long millis) {
        return Span.builder(SpanKind.LOG, "Log", level, millis)
                .data(lines(message, attributes.toString()))
                .build();
    }

    private static String lines(String first, String second) {
        return first.isEmpty() || second.isEmpty() ? first + second : first + "\n" + second;
    }
}
