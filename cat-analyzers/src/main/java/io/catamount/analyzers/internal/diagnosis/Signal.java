package io.catamount.analyzers.internal.diagnosis;

import io.catamount.analyzers.internal.sample.SpanOperation;
import org.jspecify.annotations.Nullable;

/** One thing that got worse at one site. Its spans are of the later range, one for each request. For one thread. */
final class Signal {
    final Evidence.Kind kind;
    final Site site;

    /** As {@link TwoSampleStatistics} gives it. */
    final double strength;

    /** {@link Harm} a second, beyond that of the earlier range. */
    double harm;

    /** In the unit of its kind. */
    final double before;

    final double after;

    /** The quantile that those two are of, or zero for means. */
    double tail;

    int[] bad = {};
    int[] good = {};

    /** The site's spans in the earlier range. */
    int[] earlier = {};

    /** For a change in calls, the one that changed. The site is the span that makes it. */
    @Nullable
    SpanOperation call;

    /** The other end of the site's spans, if most have the same. */
    @Nullable
    Party peer;

    /** Whether it is worth listing only beside another. */
    boolean minor;

    /** Whether it repeats another signal, to name a second culprit that cannot be ruled out. */
    boolean suspicion;

    Party culprit;

    /** The signal that this one is a symptom of. */
    @Nullable
    Signal cause;

    Signal(Evidence.Kind kind, Site site, double strength, double harm, double before, double after) {
        this.kind = kind;
        this.site = site;
        this.strength = strength;
        this.harm = harm;
        this.before = before;
        this.after = after;
        culprit = Party.service(site.domain());
    }

    Signal root() {
        return cause == null ? this : cause.root();
    }
}
