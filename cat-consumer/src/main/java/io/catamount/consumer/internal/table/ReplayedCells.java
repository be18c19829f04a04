package io.catamount.consumer.internal.table;

import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.internal.records.RecordedDefinition;
import io.catamount.consumer.internal.records.Recorder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The cells that one instance's records make in one report. They live only until they are filed. For one thread. */
public final class ReplayedCells<C extends Cell<C>> implements Recorder.Target<C> {
    private final RecordedDefinition<C> definition;
    private final ChangeFiler<C> filer;
    private final Recorder.Run run;
    private final Map<Key, C> cells = new HashMap<>();
    private final List<CellChange<C>> changes = new ArrayList<>();

    private record Key(long minuteMillis, List<String> subject) {}

    public ReplayedCells(RecordedDefinition<C> definition, ChangeFiler<C> filer, Recorder.Run run) {
        this.definition = definition;
        this.filer = filer;
        this.run = run;
    }

    @Override
    public RecordedDefinition<C> definition() {
        return definition;
    }

    @Override
    public @Nullable C cell(long minuteMillis, List<String> subject) {
        return filer.scope.covers(minuteMillis)
                ? cells.computeIfAbsent(new Key(minuteMillis, subject), this::newCell)
                : null;
    }

    private @Nullable C newCell(Key key) {
        CellChange<C> change =
                filer.changeOf(run.domain(), run.host(), key.subject, key.minuteMillis, filer.shape.newCell());
        if (!filer.wants(change)) {
            return null;
        }
        changes.add(change);
        return change.cell();
    }

    public void file() {
        changes.forEach(filer::file);
    }
}
