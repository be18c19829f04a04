package io.catamount.consumer.report;

import java.util.List;

/** Answers questions from what is stored and what the open periods hold. Safe for any thread. */
public interface Reports {
    /** The analyzers' names, sorted. */
    List<String> names();

    /** Whether the report can be asked about {@link ReportQuery#ALL_DOMAINS}. */
    boolean isAcrossDomains(String analyzer);

    /** What the report can be filtered and grouped by. */
    List<String> dimensions(String analyzer);

    /** The domains that have reports, sorted. */
    List<String> domains();

    /** Throws {@link BadQueryException} for an unknown analyzer or dimension. */
    ReportResult query(String analyzer, ReportQuery query);
}
