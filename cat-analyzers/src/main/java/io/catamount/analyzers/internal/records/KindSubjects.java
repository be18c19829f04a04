package io.catamount.analyzers.internal.records;

import io.catamount.consumer.analyzer.Cell;
import io.catamount.consumer.internal.records.CodeMap;
import io.catamount.consumer.internal.records.Recorder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The subjects that each kind of call has in some reports. They are worked out once for all instances of a version. For one thread. */
final class KindSubjects {
    private static final int MAX_KEPT_KINDS = 4_096;

    private final CallKind[] kinds;
    private final String version;
    private final List<? extends Recorder.Target<?>> targets;
    private final CodeMap places = new CodeMap();
    private final List<Subject<?>[]> ofKinds = new ArrayList<>();
    private final Map<List<Object>, Subject<?>> distinct = new HashMap<>();

    /** Kinds that have the same subject in a report share one of these, and so its number. */
    record Subject<C extends Cell<C>>(
            int number, CallReport<C> report, Recorder.Target<C> target, List<String> values) {}

    KindSubjects(CallKind[] kinds, String version, List<? extends Recorder.Target<?>> targets) {
        this.kinds = kinds;
        this.version = version;
        this.targets = targets;
    }

    static <C extends Cell<C>> CallReport<C> reportOf(Recorder.Target<C> target) {
        return (CallReport<C>) target.definition();
    }

    /** Call it between instances. In a flood of names they share few kinds, which are then not worth their heap. */
    void forgetIfMany() {
        if (ofKinds.size() > MAX_KEPT_KINDS) {
            places.clear();
            ofKinds.clear();
            distinct.clear();
        }
    }

    /** One for each report that counts the kind. */
    Subject<?>[] of(int kind) {
        int place = places.get(kind);
        return place != CodeMap.ABSENT ? ofKinds.get(place) : newKind(kind);
    }

    private Subject<?>[] newKind(int kind) {
        List<Subject<?>> subjects = new ArrayList<>();
        for (Recorder.Target<?> target : targets) {
            addSubject(target, kinds[kind], subjects);
        }
        places.add(kind, ofKinds.size());
        ofKinds.add(subjects.toArray(new Subject<?>[0]));
        return of(kind);
    }

    private <C extends Cell<C>> void addSubject(Recorder.Target<C> target, CallKind kind, List<Subject<?>> subjects) {
        CallReport<C> report = reportOf(target);
        List<String> values = report.subjectOf(kind, version);
        if (values != null) {
            subjects.add(distinct.computeIfAbsent(
                    List.of(target, values), absent -> new Subject<>(distinct.size(), report, target, values)));
        }
    }
}
