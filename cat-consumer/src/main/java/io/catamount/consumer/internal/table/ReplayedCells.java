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
    private final Map<Long, Map<List<String>, C>> byMinute = new HashMap<>();
    private final List<CellChange<C>> changes = new ArrayList<>();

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
        if (!filer.scope.covers(minuteMillis)) {
            return null;
        }
        Map<List<String>, C> cells = byMinute.computeIfAbsent(minuteMillis, added -> new HashMap<>());
        C known = cells.get(subject);
        if (known != null) {
            return known;
        }
        CellChange<C> change = filer.changeOf(run.domain(), run.host(), subject, minuteMillis, filer.shape.newCell());
        if (!filer.wants(change)) {
            return null;
        }
        changes.add(change);
        cells.put(subject, change.cell());
        return change.cell();
    }

    public void file() {
        changes.forEach(filer::file);
    }
}
