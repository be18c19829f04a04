package io.catamount.otlp.internal.spans;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.common.block.TreeWriter;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.MalformedException;
import io.catamount.common.message.Origin;
import io.catamount.common.message.SpanKind;
import io.catamount.common.message.W3cIds;
import io.catamount.otlp.internal.decode.AttributeKey;
import io.catamount.otlp.internal.decode.BytesHash;
import io.catamount.otlp.internal.decode.ExportRequest;
import io.catamount.otlp.internal.decode.OtlpAttributes;
import io.catamount.otlp.internal.decode.ProtobufReader;
import io.catamount.otlp.internal.decode.SampleWeight;
import io.catamount.otlp.internal.repeats.RecentExceptions;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Reads the spans of a request into rows. It needs no lock. */
public final class SpanDecoder {
    private static final int KNOWS_PARENT = 0x100;
    private static final int REMOTE_PARENT = 0x200;
    private static final long MAX_SPAN_MILLIS = Duration.ofDays(365).toMillis();
    private static final int ROW_HEAP_BYTES = 200;

    final List<SpanRow> rows = new ArrayList<>();
    final List<SpanRow> exceptions = new ArrayList<>();

    private final ExportRequest export;
    private final ByteSink text;
    private final OtlpAttributes attributes;
    private final SpanConventions conventions;
    private String lastTraceState = "";
    private double lastWeight;

    SpanDecoder(ExportRequest export) {
        this.export = export;
        text = export.text;
        attributes = export.attributes;
        conventions = new SpanConventions(attributes, text);
    }

    /** What a span is known by when it comes again. Zipkin's clients give a call and its callee one id. */
    public static long keyOf(long traceIdHigh, long traceIdLow, long spanId, String domain, long startMillis) {
        return BytesHash.mix(
                BytesHash.mix(BytesHash.mix(traceIdHigh, traceIdLow), spanId), 31 * startMillis + domain.hashCode());
    }

    void read() {
        while (export.nextResource()) {
            ProtobufReader part = export.request.message();
            ExportRequest.Source source = export.sourceOf(part);
            while (part.next(ExportRequest.SCOPES)) {
                for (ProtobufReader scope = part.message(); scope.next(ExportRequest.ITEMS); ) {
                    if (hasRoomForRow(source.origin())) {
                        read(scope.message(), new SpanRow(source, SpanKind.TRANSACTION));
                    }
                }
            }
        }
    }

    private boolean hasRoomForRow(Origin origin) {
        return export.hasRoomFor(origin, rows.size() < SpanNesting.MAX_ROWS ? ROW_HEAP_BYTES : Integer.MAX_VALUE);
    }

    private void read(ProtobufReader span, SpanRow row) {
        attributes.clear();
        row.firstAttribute = attributes.list.size();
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
                case Span.TRACE_STATE_FIELD_NUMBER -> row.weight = weightOf(span.text());
                case Span.FLAGS_FIELD_NUMBER -> {
                    row.remoteParent = (span.number & REMOTE_PARENT) != 0;
                    row.localParent = (span.number & (KNOWS_PARENT | REMOTE_PARENT)) == KNOWS_PARENT;
                }
                case Span.NAME_FIELD_NUMBER -> {
                    nameFrom = span.from;
                    nameTo = span.to;
                }
                case Span.KIND_FIELD_NUMBER -> kind = (int) span.number;
                case Span.START_TIME_UNIX_NANO_FIELD_NUMBER -> row.startNanos = span.number;
                case Span.END_TIME_UNIX_NANO_FIELD_NUMBER -> endNanos = span.number;
                case Span.ATTRIBUTES_FIELD_NUMBER -> attributes.add(span);
                case Span.EVENTS_FIELD_NUMBER -> hasEvents = true;
                case Span.LINKS_FIELD_NUMBER -> readLink(span.message(), row);
                case Span.STATUS_FIELD_NUMBER -> {
                    for (ProtobufReader fields = span.message(); fields.next(); ) {
                        status = fields.field == Status.CODE_FIELD_NUMBER ? fields.number : status;
                        message = fields.field == Status.MESSAGE_FIELD_NUMBER ? fields.text() : message;
                    }
                }
                default -> {}
            }
        }
        if (!isSound(row, endNanos)) {
            return;
        }
        attributes.finish();
        row.key = keyOf(
                row.traceIdHigh,
                row.traceIdLow,
                row.spanId,
                row.source.origin().domain(),
                ExportRequest.millis(row.startNanos));
        row.durationMicros = endNanos > row.startNanos && row.startNanos > 0 ? (endNanos - row.startNanos) / 1_000 : 0;
        row.weight = row.weight > 0 ? row.weight : SampleWeight.of(attributes);
        row.entry = row.remoteParent;
        conventions.describe(row, kind, span.bytes, nameFrom, nameTo);
        row.statusAt = text.size();
        conventions.writeStatus(status, kind);
        if (!message.isEmpty()) {
            attributes.list.add("otel.status_description", message);
        }
        finish(row, "");
        for (ProtobufReader events = span.again(); hasEvents && events.next(Span.EVENTS_FIELD_NUMBER); ) {
            if (hasRoomForRow(row.source.origin())) {
                readEvent(events.message(), row);
            }
        }
    }

    private boolean isSound(SpanRow row, long endNanos) {
        String fault = null;
        if (row.spanId == 0 || (row.traceIdHigh | row.traceIdLow) == 0) {
            fault = "a span needs a trace id of 16 bytes and a span id of 8, neither all zeros";
        } else if (Math.abs(ExportRequest.millis(endNanos) - ExportRequest.millis(row.startNanos)) > MAX_SPAN_MILLIS
                && row.startNanos != 0) {
            fault = "a span's end is missing, or over a year from its start; both are in nanoseconds";
        }
        if (fault != null) {
            export.reject(row.source.origin(), new MalformedException(fault), 1);
        }
        return fault == null;
    }

    /** A request's spans mostly have the same state. */
    private double weightOf(String traceState) {
        if (!traceState.equals(lastTraceState)) {
            lastTraceState = traceState;
            lastWeight = SampleWeight.ofTraceState(traceState);
        }
        return lastWeight;
    }

    private static void readLink(ProtobufReader link, SpanRow row) {
        long high = 0;
        long low = 0;
        long id = 0;
        while (link.next()) {
            if (link.field == Span.Link.TRACE_ID_FIELD_NUMBER) {
                high = link.idWord(16, 0);
                low = link.idWord(16, 8);
            } else if (link.field == Span.Link.SPAN_ID_FIELD_NUMBER) {
                id = link.idWord(8, 0);
            }
        }
        if ((high | low) != 0 && row.links.size() < TreeWriter.MAX_LINKS) {
            row.links = row.links.isEmpty() ? new ArrayList<>() : row.links;
            row.links.add(new W3cIds(high, low, id, 0));
        }
    }

    private void readEvent(ProtobufReader event, SpanRow span) {
        SpanRow row = new SpanRow(span.source, SpanKind.EVENT);
        row.parent = span;
        ProtobufReader time = event.again();
        row.startNanos =
                time.next(Span.Event.TIME_UNIX_NANO_FIELD_NUMBER) && time.number != 0 ? time.number : span.startNanos;
        row.firstAttribute = attributes.readAll(event, Span.Event.ATTRIBUTES_FIELD_NUMBER);
        String name = event.find(Span.Event.NAME_FIELD_NUMBER).wholeText();
        boolean exception = name.equals("exception");
        String type = attributes.get(AttributeKey.EXCEPTION_TYPE);
        row.labelAt = text.size();
        text.writeString(exception ? "Exception" : "Event");
        text.writeString(exception && !type.isEmpty() ? type : name);
        row.labelEnd = text.size();
        row.detailAt = text.size();
        row.statusAt = text.size();
        conventions.writeStatus(exception);
        if (exception) {
            attributes.list.truncate(row.firstAttribute);
            row.key = RecentExceptions.keyOf(
                    span.traceIdHigh,
                    span.traceIdLow,
                    span.source.origin().domain(),
                    type,
                    attributes.get(AttributeKey.EXCEPTION_MESSAGE));
            exceptions.add(row);
        }
        finish(row, exception ? attributes.exception() : "");
    }

    private void finish(SpanRow row, String data) {
        row.dataAt = text.size();
        if (!data.isEmpty()) {
            byte[] bytes = data.getBytes(UTF_8);
            text.write(bytes, 0, bytes.length);
        }
        row.endAt = text.size();
        row.endOfAttributes = attributes.list.size();
        rows.add(row);
    }
}
