package io.catamount.consumer.internal.table;

import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.internal.records.RecordedDefinition;
import io.catamount.consumer.internal.records.Recorder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The cells that a domain's records make in one report. They live only until they are filed. For one thread. */
public final class ReplayedCells<C extends Cell<C>> implements Recorder.Target<C> {
    private final RecordedDefinition<C> definition;
    private final ChangeFiler<C> filer;
    private final String domain;
    private final List<CellChange<C>> changes = new ArrayList<>();

    public ReplayedCells(RecordedDefinition<C> definition, ChangeFiler<C> filer, String domain) {
        this.definition = definition;
        this.filer = filer;
        this.domain = domain;
    }

    @Override
    public RecordedDefinition<C> definition() {
        return definition;
    }

    @Override
    public @Nullable C newCell(String host, long minuteMillis, List<String> subject) {
        if (!filer.scope.covers(minuteMillis)) {
            return null;
        }
        CellChange<C> change = filer.changeOf(domain, host, subject, minuteMillis, filer.shape.newCell(), true);
        if (!filer.wants(change)) {
            return null;
        }
        changes.add(change);
        return change.cell();
    }

    public void file() {
        changes.forEach(filer::file);
        changes.clear();
    }
}
