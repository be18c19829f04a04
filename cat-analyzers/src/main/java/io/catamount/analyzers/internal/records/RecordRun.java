package io.catamount.analyzers.internal.records;

import io.catamount.analyzers.internal.calls.SlowCallDetector;
import io.catamount.analyzers.internal.cells.CallRecord;
import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.internal.records.CodeMap;
import io.catamount.consumer.internal.records.Recorder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One instance's records at one moment. Immutable. */
@SuppressWarnings("ArrayRecordComponent") // Nobody compares the arrays, or changes the part that is in use.
record RecordRun(String domain, String host, String version, CallKind[] kinds, List<Chunk> chunks)
        implements Recorder.Run {
    private static final long MINUTE_MILLIS = 60_000;

    /** Both ends of its range of time are included. */
    record Chunk(byte[] bytes, int length, long firstMillis, long lastMillis) {}

    @Override
    public void replay(List<? extends Recorder.Target<?>> targets) {
        Replay replay = new Replay(this, targets);
        CallRecord record = new CallRecord();
        record.domain = domain;
        chunks.forEach(chunk -> RecordCodec.read(chunk.bytes, chunk.length, record, replay));
    }

    /** Finds the cells of a kind once for each minute. A record then costs one lookup, however many reports count it. */
    private static final class Replay implements RecordCodec.Visitor {
        private final RecordRun run;
        private final List<Projector<?>> projectors = new ArrayList<>();
        private final CodeMap places = new CodeMap();

        /** Those of each kind and minute in turn, and after each group a null. */
        private final List<@Nullable Consumer<CallRecord>> counters = new ArrayList<>();

        Replay(RecordRun run, List<? extends Recorder.Target<?>> targets) {
            this.run = run;
            targets.forEach(target -> projectors.add(Projector.of(target)));
        }

        @Override
        public void visit(int kind, CallRecord record) {
            long minute = Math.floorDiv(record.millis, MINUTE_MILLIS);
            int place = places.get(minute << Integer.SIZE | kind);
            place = place != CodeMap.ABSENT ? place : newCounters(kind, minute);
            for (Consumer<CallRecord> counter; (counter = counters.get(place)) != null; place++) {
                counter.accept(record);
            }
        }

        private int newCounters(int kind, long minute) {
            int place = counters.size();
            places.add(minute << Integer.SIZE | kind, place);
            for (Projector<?> projector : projectors) {
                Consumer<CallRecord> counter =
                        projector.counterOf(run.kinds[kind], run.version, minute * MINUTE_MILLIS);
                if (counter != null) {
                    counters.add(counter);
                }
            }
            counters.add(null);
            return place;
        }
    }

    private record Projector<C extends Cell<C>>(CallReport<C> report, Recorder.Target<C> cells, SlowCallDetector slow) {
        static <C extends Cell<C>> Projector<C> of(Recorder.Target<C> cells) {
            CallReport<C> report = (CallReport<C>) cells.definition();
            return new Projector<>(report, cells, new SlowCallDetector(report.thresholds()));
        }

        @Nullable
        Consumer<CallRecord> counterOf(CallKind kind, String version, long minuteMillis) {
            List<String> subject = report.subjectOf(kind, version);
            C cell = subject == null ? null : cells.cell(minuteMillis, subject);
            return cell == null ? null : report.counterOf(cell, kind, slow);
        }
    }
}
