package io.catamount.otlp.internal.spans;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.catamount.common.bytes.ByteSink;
import io.catamount.common.internal.AddressCredentials;
import io.catamount.common.internal.DetailBytes;
import io.catamount.common.internal.HttpCodes;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.internal.Probes;
import io.catamount.common.internal.QuotingDialect;
import io.catamount.common.internal.SqlLiterals;
import io.catamount.common.message.Tags;
import io.catamount.otlp.internal.decode.AttributeKey;
import io.catamount.otlp.internal.decode.OtlpAttributes;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import java.net.URL;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/** Turns a span's attributes into a transaction's type, name, tags and status, by OpenTelemetry's old and new conventions. */
final class SpanConventions {
    private static final int SERVER = Span.SpanKind.SPAN_KIND_SERVER_VALUE;
    private static final int CLIENT = Span.SpanKind.SPAN_KIND_CLIENT_VALUE;
    private static final int PRODUCER = Span.SpanKind.SPAN_KIND_PRODUCER_VALUE;
    private static final int CONSUMER = Span.SpanKind.SPAN_KIND_CONSUMER_VALUE;
    private static final int MAX_TAG_BYTES = 1_024;

    private static final byte[] URL = bytes("URL");
    private static final byte[] SERVICE = bytes("Service");
    private static final byte[] CALL = bytes("Call");
    private static final byte[] SQL = bytes("SQL");
    private static final byte[] MQ = bytes("MQ");
    private static final byte[] MQ_SEND = bytes("MQ.send");
    private static final byte[] MQ_RECEIVE = bytes("MQ.receive");
    private static final byte[] MQ_OTHER = bytes("MQ.settle");
    static final byte[] INTERNAL = bytes("Internal");
    private static final byte[] ERROR = bytes("ERROR");
    private static final byte[] SUCCESS = bytes("0");
    private static final List<Cache> CACHES = Stream.of(
                    "redis", "memcached", "valkey", "hazelcast", "geode", "coherence")
            .map(system -> new Cache(bytes(system), bytes("Cache." + system)))
            .toList();

    @SuppressWarnings("ArrayRecordComponent") // They are never compared.
    private record Cache(byte[] system, byte[] type) {}

    private final OtlpAttributes attributes;
    private final ByteSink out;
    private final ByteSink name = new ByteSink();
    private byte[] request = new byte[0];
    private int spanNameFrom;
    private int spanNameTo;

    SpanConventions(OtlpAttributes attributes, ByteSink out) {
        this.attributes = attributes;
        this.out = out;
    }

    /** Writes the label and then the tags. */
    void describe(SpanRow row, int kind, byte[] bytes, int nameFrom, int nameTo) {
        request = bytes;
        spanNameFrom = nameFrom;
        spanNameTo = nameTo;
        name.truncate(0);
        if ((attributes.has(AttributeKey.DB_SYSTEM) || (kind == CLIENT && attributes.has(AttributeKey.DB_STATEMENT)))
                && kind != SERVER) {
            describeDatabaseCall(row);
        } else if (attributes.has(AttributeKey.JDBC_ONLY)) {
            // Micrometer's spans for a connection and for reading a result.
            writeLabel(row, INTERNAL);
        } else if (attributes.has(AttributeKey.MESSAGING_SYSTEM) || kind == PRODUCER || kind == CONSUMER) {
            describeMessage(row, kind);
        } else if (kind == SERVER) {
            boolean web = attributes.has(AttributeKey.HTTP_METHOD) && !attributes.has(AttributeKey.RPC_SYSTEM);
            if (web) {
                append(AttributeKey.HTTP_ROUTE);
            } else {
                appendRpcMethod();
            }
            row.server = true;
            row.routed = name.size() > 0;
            row.http = web ? httpCodes() : 0;
            row.probe = isProbe(row);
            writeLabel(row, web ? URL : SERVICE);
            row.entry = true;
        } else if (kind == CLIENT) {
            describeCall(row);
        } else {
            writeLabel(row, INTERNAL);
        }
    }

    /** Reports know a probe by its name too, so the path matters only where there is no route. */
    private boolean isProbe(SpanRow row) {
        return Probes.isUserAgent(
                        attributes.text.array(),
                        attributes.start(AttributeKey.USER_AGENT),
                        attributes.end(AttributeKey.USER_AGENT))
                || (!row.routed
                        && attributes.has(AttributeKey.URL_PATH)
                        && Probes.isName(attributes.get(AttributeKey.URL_PATH)));
    }

    private void describeDatabaseCall(SpanRow row) {
        row.outgoing = true;
        for (int i = 0; i < CACHES.size(); i++) {
            if (attributes.is(AttributeKey.DB_SYSTEM, CACHES.get(i).system)) {
                append(AttributeKey.DB_OPERATION);
                writeLabel(row, CACHES.get(i).type);
                writeTag(Tags.HOST, AttributeKey.ADDRESS);
                return;
            }
        }
        if (attributes.has(AttributeKey.DB_SUMMARY)) {
            append(AttributeKey.DB_SUMMARY);
        } else if (attributes.has(AttributeKey.DB_OPERATION) && attributes.has(AttributeKey.DB_COLLECTION)) {
            append(AttributeKey.DB_OPERATION, ' ', AttributeKey.DB_COLLECTION);
        } else {
            append(AttributeKey.DB_STATEMENT);
        }
        if (name.size() == 0 && SqlLiterals.isStatement(request, spanNameFrom, spanNameTo)) {
            SqlLiterals.fold(
                    request,
                    spanNameFrom,
                    spanNameTo,
                    QuotingDialect.of(
                            attributes.text.array(),
                            attributes.start(AttributeKey.DB_SYSTEM),
                            attributes.end(AttributeKey.DB_SYSTEM)),
                    name);
        }
        int statementFrom = attributes.start(AttributeKey.DB_STATEMENT);
        int statementTo = attributes.end(AttributeKey.DB_STATEMENT);
        if (!Arrays.equals(name.array(), 0, name.size(), attributes.text.array(), statementFrom, statementTo)) {
            CRC32C hash = new CRC32C();
            hash.update(attributes.text.array(), statementFrom, statementTo - statementFrom);
            row.statement = (int) hash.getValue();
        }
        writeLabel(row, SQL);
        AttributeKey database = attributes.has(AttributeKey.DB_NAME)
                ? AttributeKey.DB_NAME
                : attributes.has(AttributeKey.ADDRESS) ? AttributeKey.ADDRESS : AttributeKey.DB_SYSTEM;
        // A schema may follow the database's name, after a bar.
        writeTag(
                Tags.DATABASE,
                attributes.start(database),
                attributes.indexOf('|', attributes.start(database), attributes.end(database)));
        writeTag(Tags.HOST, AttributeKey.ADDRESS);
    }

    /** Handling a message, sending one, fetching some, and settling them each have a type, so that no row mixes two. */
    private void describeMessage(SpanRow row, int kind) {
        append(AttributeKey.DESTINATION);
        String operation = attributes.get(AttributeKey.MESSAGING_OPERATION);
        String side = switch (operation) {
            case "send", "publish" -> Tags.SEND;
            case "process", "deliver" -> Tags.RECEIVE;
            // Spring's listeners call their handling "receive".
            case "receive", "poll" -> attributes.has(AttributeKey.SPRING_LISTENER) ? Tags.RECEIVE : Tags.POLL;
            case "" -> kind == PRODUCER ? Tags.SEND : kind == CONSUMER ? Tags.RECEIVE : "";
            default -> "";
        };
        writeLabel(
                row,
                switch (side) {
                    case Tags.SEND -> MQ_SEND;
                    case Tags.RECEIVE -> MQ;
                    case Tags.POLL -> MQ_RECEIVE;
                    default -> MQ_OTHER;
                });
        row.entry |= side.equals(Tags.RECEIVE) || kind == CONSUMER;
        row.outgoing = side.equals(Tags.SEND);
        boolean idle = side.isEmpty() || (side.equals(Tags.POLL) && attributes.is(AttributeKey.BATCH_SIZE, SUCCESS));
        byte[] tag = bytes(idle ? Tags.SETTLE : side);
        DetailBytes.writeTag(out, Tags.QUEUE, tag, 0, tag.length);
    }

    private void describeCall(SpanRow row) {
        int hostFrom = attributes.start(AttributeKey.ADDRESS);
        int hostTo = attributes.end(AttributeKey.ADDRESS);
        if (!attributes.has(AttributeKey.ADDRESS)) {
            int end = attributes.end(AttributeKey.URL);
            hostFrom = AddressCredentials.startOfHost(attributes.text.array(), attributes.start(AttributeKey.URL), end);
            hostTo = attributes.indexOf('?', hostFrom, attributes.indexOf('/', hostFrom, end));
        }
        if (attributes.has(AttributeKey.RPC_METHOD)) {
            appendRpcMethod();
        } else if (attributes.has(AttributeKey.URL_TEMPLATE)) {
            append(AttributeKey.URL_TEMPLATE);
        } else if (attributes.has(AttributeKey.HTTP_METHOD) && hostTo > hostFrom) {
            append(AttributeKey.HTTP_METHOD);
            name.writeByte(' ');
            name.write(attributes.text.array(), hostFrom, hostTo);
        }
        writeLabel(row, CALL);
        row.http = attributes.has(AttributeKey.RPC_METHOD) ? 0 : httpCodes();
        writeTag(Tags.PEER, AttributeKey.PEER);
        writeTag(Tags.HOST, hostFrom, hostTo);
        row.outgoing = true;
        row.deferred = !attributes.has(AttributeKey.PEER);
    }

    private int httpCodes() {
        byte[] text = attributes.text.array();
        int at = attributes.start(AttributeKey.HTTP_STATUS);
        int status = attributes.end(AttributeKey.HTTP_STATUS) - at == 3
                ? (text[at] - '0') * 100 + (text[at + 1] - '0') * 10 + text[at + 2] - '0'
                : 0;
        return HttpCodes.pack(
                HttpCodes.methodNumber(
                        text, attributes.start(AttributeKey.HTTP_METHOD), attributes.end(AttributeKey.HTTP_METHOD)),
                status);
    }

    private void appendRpcMethod() {
        int end = attributes.end(AttributeKey.RPC_METHOD);
        boolean qualified = attributes.indexOf('/', attributes.start(AttributeKey.RPC_METHOD), end) < end;
        if (attributes.has(AttributeKey.RPC_SERVICE) && attributes.has(AttributeKey.RPC_METHOD) && !qualified) {
            append(AttributeKey.RPC_SERVICE, '/', AttributeKey.RPC_METHOD);
        } else {
            append(AttributeKey.RPC_METHOD);
        }
    }

    private void append(AttributeKey first, char between, AttributeKey second) {
        append(first);
        name.writeByte(between);
        append(second);
    }

    private void append(AttributeKey key) {
        name.write(attributes.text.array(), attributes.start(key), attributes.end(key));
    }

    /** Where the attributes gave no name, the span's own serves. */
    private void writeLabel(SpanRow row, byte[] type) {
        row.labelAt = out.size();
        out.writeSized(type, 0, type.length);
        if (name.size() > 0) {
            out.writeSized(name.array(), 0, name.size());
        } else {
            out.writeSized(request, spanNameFrom, spanNameTo);
        }
        row.labelEnd = out.size();
        row.detailAt = out.size();
    }

    private void writeTag(String tag, AttributeKey key) {
        writeTag(tag, attributes.start(key), attributes.end(key));
    }

    private void writeTag(String tag, int from, int to) {
        byte[] text = attributes.text.array();
        int high = 0;
        for (int at = from; at < to; at++) {
            high |= text[at];
        }
        if (high >= 0 && to - from <= MAX_TAG_BYTES) {
            DetailBytes.writeTag(out, tag, text, from, to);
        } else {
            // Protobuf refuses a string that is not sound UTF-8.
            byte[] sound = bytes(KeyLength.shorten(new String(text, from, to - from, UTF_8)));
            DetailBytes.writeTag(out, tag, sound, 0, sound.length);
        }
    }

    /** An HTTP status decides where the span's own is not set: 5xx fails both sides, and 4xx the caller. */
    void writeStatus(long code, int kind) {
        int httpAt = attributes.start(AttributeKey.HTTP_STATUS);
        int hundreds = attributes.end(AttributeKey.HTTP_STATUS) - httpAt == 3
                ? attributes.text.array()[httpAt] - '0'
                : 0;
        boolean httpFailed = hundreds == 5 || (hundreds == 4 && kind == CLIENT);
        boolean failed = code == Status.StatusCode.STATUS_CODE_ERROR_VALUE
                || (code == Status.StatusCode.STATUS_CODE_UNSET_VALUE && httpFailed);
        AttributeKey cause = attributes.has(AttributeKey.ERROR_TYPE) || !httpFailed
                ? AttributeKey.ERROR_TYPE
                : AttributeKey.HTTP_STATUS;
        if (failed && attributes.has(cause) && !attributes.is(cause, SUCCESS)) {
            out.write(attributes.text.array(), attributes.start(cause), attributes.end(cause));
        } else {
            writeStatus(failed);
        }
    }

    void writeStatus(boolean failed) {
        byte[] status = failed ? ERROR : SUCCESS;
        out.write(status, 0, status.length);
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }
}
