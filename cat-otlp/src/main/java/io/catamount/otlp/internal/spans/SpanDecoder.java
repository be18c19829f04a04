package io.catamount.otlp.internal.spans;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.message.SpanKind;
import io.catamount.otlp.internal.decode.AttributeKey;
import io.catamount.otlp.internal.decode.ExportRequest;
import io.catamount.otlp.internal.decode.OtlpAttributes;
import io.catamount.otlp.internal.decode.ProtobufReader;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reads the spans of a request into rows. */
public final class SpanDecoder {
    private static final int REMOTE_PARENT = 0x200;
    private static final long MAX_SPAN_MILLIS = Duration.ofDays(365).toMillis();

    /** A sampler's threshold in the trace state. Zero means that all is kept. */
    private static final Pattern THRESHOLD = Pattern.compile("(?:^|,)\\s*ot=(?:[^,]*;)?th:0*[1-9a-f]");

    final List<SpanRow> rows = new ArrayList<>();
    final ByteSink text;
    private final ExportRequest export;
    private final OtlpAttributes attributes;
    private final SpanConventions conventions;

    public SpanDecoder(ExportRequest export, ByteSink text) {
        this.export = export;
        this.text = text;
        attributes = new OtlpAttributes(export.masker);
        this.conventions = new SpanConventions(attributes, text);
    }

    public void read() {
        while (export.request.next(ExportRequest.RESOURCES)) {
            ProtobufReader part = export.request.message();
            ExportRequest.Source source = export.sourceOf(part);
            while (part.next(ExportRequest.SCOPES)) {
                for (ProtobufReader scope = part.message(); scope.next(ExportRequest.ITEMS); ) {
                    export.count(1);
                    read(scope.message(), new SpanRow(source, SpanKind.TRANSACTION));
                }
            }
        }
    }

    private void read(ProtobufReader span, SpanRow row) {
        attributes.clear();
        int kind = 0;
        int nameFrom = 0;
        int nameTo = 0;
        long endNanos = 0;
        long status = Status.StatusCode.STATUS_CODE_UNSET_VALUE;
        String message = "";
        boolean hasEvents = false;
        while (span.next()) {
            switch (span.field) {
                case Span.TRACE_ID_FIELD_NUMBER -> {
                    row.traceIdHigh = span.idWord(16, 0);
                    row.traceIdLow = span.idWord(16, 8);
                }
                case Span.SPAN_ID_FIELD_NUMBER -> row.spanId = span.idWord(8, 0);
                case Span.PARENT_SPAN_ID_FIELD_NUMBER -> row.parentSpanId = span.idWord(8, 0);
                case Span.TRACE_STATE_FIELD_NUMBER ->
                    row.sampled = span.to > span.from
                            && THRESHOLD.matcher(span.text()).find();
                case Span.FLAGS_FIELD_NUMBER -> row.entry = (span.number & REMOTE_PARENT) != 0;
                case Span.NAME_FIELD_NUMBER -> {
                    nameFrom = span.from;
                    nameTo = span.to;
                }
                case Span.KIND_FIELD_NUMBER -> kind = (int) span.number;
                case Span.START_TIME_UNIX_NANO_FIELD_NUMBER -> row.startNanos = span.number;
                case Span.END_TIME_UNIX_NANO_FIELD_NUMBER -> endNanos = span.number;
                case Span.ATTRIBUTES_FIELD_NUMBER -> attributes.add(span);
                case Span.EVENTS_FIELD_NUMBER -> hasEvents = true;
                case Span.STATUS_FIELD_NUMBER -> {
                    for (ProtobufReader fields = span.message(); fields.next(); ) {
                        status = fields.field == Status.CODE_FIELD_NUMBER ? fields.number : status;
                        message = fields.field == Status.MESSAGE_FIELD_NUMBER ? fields.text() : message;
                    }
                }
                default -> {}
            }
        }
        if (row.spanId == 0 || (row.traceIdHigh | row.traceIdLow) == 0) {
            export.reject(
                    row.source.origin(),
                    new MalformedException("a span needs a trace id of 16 bytes and a span id of 8, neither all zeros"),
                    1);
            return;
        }
        if (Math.abs(ExportRequest.millis(endNanos) - ExportRequest.millis(row.startNanos)) > MAX_SPAN_MILLIS
                && row.startNanos != 0) {
            export.reject(
                    row.source.origin(),
                    new MalformedException(
                            "a span's end is missing, or over a year from its start; both are in nanoseconds"),
                    1);
            return;
        }
        attributes.finish();
        row.durationMicros = endNanos > row.startNanos && row.startNanos > 0 ? (endNanos - row.startNanos) / 1_000 : 0;
        row.sampled |= row.source.sampled() || attributes.indicateSampling();
        conventions.describe(row, kind, span.bytes, nameFrom, nameTo);
        row.statusAt = text.size();
        conventions.writeStatus(status, kind);
        if (!message.isEmpty()) {
            attributes.write((attributes.text.size() > 0 ? "&" : "") + "otel.status_description=" + message);
        }
        finish(row);
        for (ProtobufReader events = span.again(); hasEvents && events.next(Span.EVENTS_FIELD_NUMBER); ) {
            export.count(1);
            readEvent(events.message(), row);
        }
    }

    private void readEvent(ProtobufReader event, SpanRow span) {
        SpanRow row = new SpanRow(span.source, SpanKind.EVENT);
        row.parent = span;
        ProtobufReader time = event.again();
        row.startNanos =
                time.next(Span.Event.TIME_UNIX_NANO_FIELD_NUMBER) && time.number != 0 ? time.number : span.startNanos;
        attributes.readAll(event, Span.Event.ATTRIBUTES_FIELD_NUMBER);
        String name = event.find(Span.Event.NAME_FIELD_NUMBER).wholeText();
        boolean exception = name.equals("exception");
        row.labelAt = text.size();
        text.writeString(exception ? "Exception" : "Event");
        text.writeString(
                exception && attributes.has(AttributeKey.EXCEPTION_TYPE)
                        ? attributes.get(AttributeKey.EXCEPTION_TYPE)
                        : name);
        row.detailAt = text.size();
        row.statusAt = text.size();
        conventions.writeStatus(exception);
        if (exception) {
            String stack = attributes.exception();
            attributes.clear();
            attributes.write(stack);
        }
        finish(row);
    }

    private void finish(SpanRow row) {
        row.dataAt = text.size();
        text.write(attributes.text.array(), 0, attributes.text.size());
        row.endAt = text.size();
        rows.add(row);
    }
}
