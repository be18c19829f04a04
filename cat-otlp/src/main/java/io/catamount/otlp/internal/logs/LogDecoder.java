package io.catamount.otlp.internal.logs;

import io.catamount.common.block.AttributeType;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.internal.profile.StackProfile;
import io.catamount.common.message.Origin;
import io.catamount.common.message.Span;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import io.catamount.otlp.internal.decode.AttributeKey;
import io.catamount.otlp.internal.decode.BytesHash;
import io.catamount.otlp.internal.decode.ExportRequest;
import io.catamount.otlp.internal.decode.OtlpAttributes;
import io.catamount.otlp.internal.decode.ProtobufReader;
import io.catamount.otlp.internal.repeats.RecentExceptions;
import io.catamount.otlp.internal.repeats.RecentKeys;
import io.opentelemetry.proto.logs.v1.LogRecord;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Turns log lines at error level into errors, and those of a trace into lines in it. Others are not kept, but for the profiles of the agent's extension. */
public final class LogDecoder {
    private static final List<String> LEVELS = List.of("TRACE", "DEBUG", "INFO", "WARN", "ERROR", "FATAL");
    private static final int SEVERITIES_IN_A_LEVEL = 4;
    private static final Pattern ERROR_LEVEL =
            Pattern.compile("(?i)ERR(OR)?\\d?|FATAL\\d?|CRIT(ICAL)?|SEVERE|ALERT|EMERG(ENCY)?");
    private static final int SAMPLED = 1;

    private final ExportRequest export;
    private final OtlpAttributes attributes;
    private final RecentKeys seen;
    private final RecentExceptions exceptions;
    private final LongStream.Builder keys = LongStream.builder();
    private int lines;

    /** Its lines are compared with those of earlier requests, so it runs under the intake's lock. */
    public LogDecoder(ExportRequest export, RecentKeys seen, RecentExceptions exceptions) {
        this.export = export;
        this.seen = seen;
        this.exceptions = exceptions;
        attributes = export.attributes;
    }

    /** Returns the keys of the lines that it took. */
    public long[] read() {
        while (export.nextResource()) {
            ProtobufReader part = export.request.message();
            ExportRequest.Source source = export.sourceOf(part);
            while (part.next(ExportRequest.SCOPES)) {
                ProtobufReader scope = part.message();
                String logger = KeyLength.shorten(ExportRequest.scopeName(scope));
                while (scope.next(ExportRequest.ITEMS)) {
                    read(scope.message(), source, logger);
                }
            }
        }
        return keys.build().toArray();
    }

    private void read(ProtobufReader line, ExportRequest.Source source, String logger) {
        Origin origin = source.origin();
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
        boolean isProfile = logger.equals(StackProfile.LOG_SCOPE) && !error;
        if ((!error && ids == null && !isProfile)
                || !export.hasRoomFor(origin, Long.BYTES)
                || !export.admits(origin, millis, 1)) {
            return;
        }
        String message = attributes.textOf(line.find(LogRecord.BODY_FIELD_NUMBER));
        long place = BytesHash.of(logger + "\0" + message);
        long key = BytesHash.mix(
                BytesHash.mix(BytesHash.mix(source.identity(), place), BytesHash.mix(nanos, observedNanos)),
                traceIdLow ^ spanId);
        // Lines with no time cannot be told apart.
        if ((nanos | observedNanos) != 0 && seen.contains(key)) {
            export.addRepeat();
            return;
        }
        keys.add(key);
        if (isProfile) {
            addProfile(message, source, ids, millis);
            return;
        }
        Map<String, Object> own =
                attributes.list.take(attributes.readAll(line, LogRecord.ATTRIBUTES_FIELD_NUMBER), AttributeType::parse);
        own.keySet().removeIf(name -> name.startsWith("exception."));
        String text = joined(message, attributes.exception());
        Span.Builder span = error
                        && (ids == null
                                || counts(
                                        ids,
                                        origin,
                                        new RecentExceptions.InLog(key + lines++, place),
                                        sampled && repeatsSpanException(logger, message)))
                ? Span.builder(SpanKind.EVENT, "Exception", nameOfError(logger), millis)
                        .status("ERROR")
                : Span.builder(SpanKind.LOG, "Log", level, millis);
        // An error outside any trace needs an id of its own, for its problem to link to.
        String id = ids == null ? "log-" + HexFormat.of().toHexDigits(key) : "";
        export.sealIfFull();
        export.block()
                .add(source.tree(span.data(text).attributes(own).build())
                        .id(id)
                        .w3cIds(ids)
                        .build());
    }

    private void addProfile(String body, ExportRequest.Source source, @Nullable W3cIds request, long millis) {
        try {
            Span root = StackProfile.fromBytes(Base64.getDecoder().decode(body)).toSpan(millis);
            export.sealIfFull();
            export.block().add(source.tree(root).w3cIds(request).build());
        } catch (MalformedException | IllegalArgumentException e) {
            export.reject(source.origin(), new MalformedException("a profile cannot be read: " + e.getMessage()), 1);
        }
    }

    private boolean counts(W3cIds trace, Origin origin, RecentExceptions.InLog line, boolean isOnItsSpan) {
        String type = attributes.get(AttributeKey.EXCEPTION_TYPE);
        String message = attributes.get(AttributeKey.EXCEPTION_MESSAGE);
        return !isOnItsSpan
                && ((type.isEmpty() && message.isEmpty())
                        || exceptions.counts(
                                RecentExceptions.keyOf(
                                        trace.traceIdHigh(), trace.traceIdLow(), origin.domain(), type, message),
                                line));
    }

    /** Tomcat logs the exception that the request's span has already, sometimes in a wrapper. */
    private static boolean repeatsSpanException(String logger, String message) {
        return logger.startsWith("org.apache.catalina.core.") && message.startsWith("Servlet.service()");
    }

    private String nameOfError(String logger) {
        return attributes.has(AttributeKey.EXCEPTION_TYPE)
                ? attributes.get(AttributeKey.EXCEPTION_TYPE)
                : logger.isEmpty() ? "(log)" : logger;
    }

    private static String joined(String first, String second) {
        return first.isEmpty() || second.isEmpty() ? first + second : first + "\n" + second;
    }
}
