package io.catamount.analyzers.internal.matrix;

import io.catamount.analyzers.internal.cells.CallRecord;
import io.catamount.common.bytes.ByteSink;
import io.catamount.common.bytes.ByteSource;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.message.MessageId;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A statement that one request ran several times: the mark of an N+1 query. */
record RepeatedStatement(int times, String name, String traceId) {
    private static final Comparator<RepeatedStatement> ORDER = Comparator.comparingInt(RepeatedStatement::times)
            .thenComparing(RepeatedStatement::name)
            .thenComparing(RepeatedStatement::traceId);

    static RepeatedStatement in(CallRecord request) {
        String id = new MessageId(request.idPrefix, request.idNumber).toString();
        return new RepeatedStatement(
                request.repeats, request.repeatedStatement, id.length() > KeyLength.MAX_CHARS ? "" : id);
    }

    static RepeatedStatement worse(@Nullable RepeatedStatement known, RepeatedStatement other) {
        return known == null || ORDER.compare(other, known) > 0 ? other : known;
    }

    static void write(@Nullable RepeatedStatement repeat, ByteSink sink) {
        sink.writeVarint(repeat == null ? 0 : repeat.times);
        if (repeat != null) {
            sink.writeString(repeat.name);
            sink.writeString(repeat.traceId);
        }
    }

    static @Nullable RepeatedStatement read(ByteSource source) {
        int times = source.readBelow(Integer.MAX_VALUE);
        return times == 0 ? null : new RepeatedStatement(times, source.readString(), source.readString());
    }

    Map<String, @Nullable Object> describe() {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("name", name);
        fields.put("times", times);
        fields.put("traceId", traceId.isEmpty() ? null : traceId);
        return fields;
    }
}
