package io.catamount.consumer.store;

import java.util.List;

/** Parts of one slice, and the one that they have been merged into. */
public record Replacement(List<Long> partIds, ReportPart merged) {}
