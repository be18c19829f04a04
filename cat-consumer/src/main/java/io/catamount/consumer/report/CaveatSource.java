package io.catamount.consumer.report;

import java.util.List;

/** Knows of trouble that touches every report of a domain. */
@FunctionalInterface
public interface CaveatSource {
    List<Caveat> caveats(String domain, long fromMillis, long toMillis);
}
