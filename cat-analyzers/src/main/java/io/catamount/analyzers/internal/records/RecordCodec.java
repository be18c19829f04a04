package io.catamount.analyzers.internal.records;

import com.google.protobuf.InvalidProtocolBufferException;
import io.catamount.analyzers.internal.cells.CallRecord;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.schema.Aggregate;

/**
 * The bytes of records in memory. They are never stored. Numbers are varints, and times are steps from the tree before, within
 * one chunk.
 *
 * <pre>
 * tree   = flags millis receivedMillis idNumber [idPrefix] [weight] record* 0
 * record = head offsetMillis [rare] body                head: the kind's number plus one, its sort, failed, has rare
 * body   = nothing                                      of an event
 *        | micros coveredMicros+1                       of a transaction; 0 if its self time is not known
 *        | micros (calls micros)*3 repeats [statement]  of a request's costs
 * rare   = flags blocked [aggregate]
 * </pre>
 */
final class RecordCodec {
    private static final int NEW_PREFIX = 1;
    private static final int WEIGHTED = 2;

    private static final int HAS_RARE = 1;
    private static final int FAILED = 2;
    private static final int TIMED = 4;
    private static final int HAS_COSTS = 8;
    private static final int KIND_SHIFT = 4;

    private static final int AGGREGATE = 1;
    private static final int MAY_BE_REPEATED = 2;
    private static final int LOOSE = 4;

    private long millis;
    private long receivedMillis;
    private long idNumber;
    private String idPrefix = "";

    /** Is shown each record, with the number of its kind. */
    interface Visitor {
        void visit(int kind, CallRecord record);
    }

    void beginTree(long treeMillis, CallRecord record, ByteSink out) {
        boolean newPrefix = !record.idPrefix.equals(idPrefix);
        out.writeByte((newPrefix ? NEW_PREFIX : 0) | (record.weight != 1 ? WEIGHTED : 0));
        out.writeSigned(treeMillis - millis);
        out.writeSigned(record.receivedMillis - receivedMillis);
        out.writeSigned(record.idNumber - idNumber);
        millis = treeMillis;
        receivedMillis = record.receivedMillis;
        idNumber = record.idNumber;
        if (newPrefix) {
            idPrefix = record.idPrefix;
            // No report links to a longer one.
            out.writeString(
                    idPrefix.length() > KeyLength.MAX_CHARS
                            ? idPrefix.substring(0, KeyLength.MAX_CHARS + 1)
                            : idPrefix);
        }
        if (record.weight != 1) {
            out.writeVarint(record.weight);
        }
    }

    void endTree(ByteSink out) {
        out.writeByte(0);
    }

    void writeEvent(int kind, CallRecord record, ByteSink out) {
        writeHead(kind, 0, record, out);
    }

    void writeTransaction(int kind, CallRecord record, ByteSink out) {
        writeHead(kind, TIMED, record, out);
        out.writeDuration(record.micros);
        out.writeDuration(record.selfMicros < 0 ? 0 : record.micros - record.selfMicros + 1);
    }

    void writeCosts(int kind, CallRecord record, ByteSink out) {
        writeHead(kind, HAS_COSTS, record, out);
        out.writeDuration(record.micros);
        for (int cost = 0; cost < record.costCalls.length; cost++) {
            out.writeVarint(record.costCalls[cost]);
            out.writeDuration(record.costMicros[cost]);
        }
        out.writeVarint(record.repeats);
        if (record.repeats > 1) {
            out.writeString(record.repeatedStatement);
        }
    }

    private void writeHead(int kind, int sort, CallRecord record, ByteSink out) {
        boolean rare = record.aggregate != null || record.mayBeRepeated || record.loose;
        out.writeDuration((kind + 1L) << KIND_SHIFT | sort | (record.failed ? FAILED : 0) | (rare ? HAS_RARE : 0));
        out.writeSigned(record.millis - millis);
        if (rare) {
            writeRare(record, out);
        }
    }

    private static void writeRare(CallRecord record, ByteSink out) {
        Aggregate aggregate = record.aggregate;
        out.writeByte((aggregate != null ? AGGREGATE : 0)
                | (record.mayBeRepeated ? MAY_BE_REPEATED : 0)
                | (record.loose ? LOOSE : 0));
        out.writeVarint(record.blocked);
        if (aggregate != null) {
            byte[] bytes = aggregate.toByteArray();
            out.writeSized(bytes, 0, bytes.length);
        }
    }

    /** Reads a whole chunk into the one record. */
    static void read(byte[] chunk, int length, CallRecord record, Visitor visitor) {
        ByteSource in = new ByteSource(chunk, 0, length);
        record.receivedMillis = 0;
        record.idNumber = 0;
        record.idPrefix = "";
        for (long treeMillis = 0; in.remaining() > 0; ) {
            int flags = in.readByte();
            treeMillis += in.readSigned();
            record.receivedMillis += in.readSigned();
            record.idNumber += in.readSigned();
            if ((flags & NEW_PREFIX) != 0) {
                record.idPrefix = in.readString();
            }
            record.weight = (flags & WEIGHTED) != 0 ? in.readVarint() : 1;
            for (long head; (head = in.readDuration()) != 0; ) {
                readRecord(chunk, in, (int) head, treeMillis, record);
                visitor.visit((int) (head >>> KIND_SHIFT) - 1, record);
            }
        }
    }

    private static void readRecord(byte[] chunk, ByteSource in, int head, long treeMillis, CallRecord record) {
        record.millis = treeMillis + in.readSigned();
        record.failed = (head & FAILED) != 0;
        int rare = (head & HAS_RARE) == 0 ? 0 : in.readByte();
        record.mayBeRepeated = (rare & MAY_BE_REPEATED) != 0;
        record.loose = (rare & LOOSE) != 0;
        record.blocked = rare == 0 ? 0 : in.readVarint();
        record.aggregate = (rare & AGGREGATE) == 0 ? null : newAggregate(chunk, in);
        if ((head & TIMED) != 0) {
            record.micros = in.readDuration();
            long covered = in.readDuration();
            record.selfMicros = covered == 0 ? CallRecord.UNKNOWN_SELF_TIME : record.micros - covered + 1;
        } else if ((head & HAS_COSTS) != 0) {
            record.micros = in.readDuration();
            for (int cost = 0; cost < record.costCalls.length; cost++) {
                record.costCalls[cost] = in.readVarint();
                record.costMicros[cost] = in.readDuration();
            }
            record.repeats = (int) in.readVarint();
            if (record.repeats > 1) {
                record.repeatedStatement = in.readString();
            }
        }
    }

    private static Aggregate newAggregate(byte[] chunk, ByteSource in) {
        int from = in.skipSized();
        try {
            return Aggregate.parser().parseFrom(chunk, from, in.position() - from);
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalStateException(e);
        }
    }
}
