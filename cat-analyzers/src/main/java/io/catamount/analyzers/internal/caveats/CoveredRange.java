package io.catamount.analyzers.internal.caveats;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.catamount.common.internal.input.Doc;

/** The fields common to every answer about a range of time. */
@Doc(value = "The range that an answer really covers.", name = "Covered")
public record CoveredRange(
        @Doc(Doc.TIME) @JsonProperty("from") long fromMillis,
        @Doc(Doc.TIME) @JsonProperty("to") long toMillis,
        Completeness completeness) {}
