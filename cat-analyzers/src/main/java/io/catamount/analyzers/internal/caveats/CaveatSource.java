package io.catamount.analyzers.internal.caveats;

import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportQuery;
import java.util.List;

/** Gives the caveats that a report cannot derive from its own figures. {@link AnswerCaveats} lists the sources. */
@FunctionalInterface
public interface CaveatSource {
    /** The domain may stand for {@linkplain ReportQuery#isAll all of an environment}. */
    List<Caveat> caveats(String analyzer, String domain, long fromMillis, long toMillis);
}
