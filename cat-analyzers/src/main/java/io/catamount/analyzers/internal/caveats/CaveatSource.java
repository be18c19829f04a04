package io.catamount.analyzers.internal.caveats;

import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportQuery;
import java.util.List;

/** Knows of trouble that a report cannot see in its own figures. */
@FunctionalInterface
public interface CaveatSource {
    /** The domain may be {@link ReportQuery#ALL_DOMAINS}. */
    List<Caveat> caveats(String analyzer, String domain, long fromMillis, long toMillis);
}
