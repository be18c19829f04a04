package io.catamount.consumer.report;

import io.catamount.common.internal.MemoryPlan;

/**
 * The caps on what clients can make a report hold. Past one, calls fold into a row named {@link #OVERFLOW}.
 *
 * @param types for each domain
 * @param names for each type
 * @param hosts for each name
 * @param sliceHeapBytes for one minute or hour of one domain; the widest of the caps above tightens to fit
 */
public record ReportLimits(int domains, int types, int names, int hosts, long sliceHeapBytes) {
    public static final String OVERFLOW = "(other)";

    /** Stands in for a domain that is empty, or that a refused frame named and no accepted one has. */
    public static final String UNKNOWN_DOMAIN = "(unknown)";

    public static ReportLimits defaults() {
        return new ReportLimits(
                10_000, 1_000, 10_000, 2_000, MemoryPlan.ofThisJvm().sliceBytes());
    }
}
