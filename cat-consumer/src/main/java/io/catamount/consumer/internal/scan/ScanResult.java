package io.catamount.consumer.internal.scan;

import io.catamount.consumer.report.Caveat;
import java.util.List;

/**
 * What a scan found.
 *
 * @param parts an answer from each server
 * @param finished false if it ran out of its budget, and so read only some of the blocks
 * @param expiredBeforeMillis some trees received before this are gone. Zero if none is
 */
public record ScanResult<A>(List<A> parts, boolean finished, long expiredBeforeMillis, List<Caveat> caveats) {}
