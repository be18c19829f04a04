package io.catamount.analyzers.internal.explore;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.catamount.analyzers.internal.caveats.CoveredRange;
import io.catamount.analyzers.internal.statistics.AttributeContrast;
import io.catamount.common.internal.input.Doc;
import java.util.List;

/** The keys that some spans have, and what sets those of a region apart. It rests on an even sample. */
@Doc(name = "SurveyedAttributes")
public record AttributeSurvey(
        @JsonUnwrapped CoveredRange range,
        @Doc("The selected spans in the region.") long inside,
        long outside,
        @Doc("The commonest first.") List<KeyUse> keys,

        @Doc("The most telling first. An attribute is compared within each name.")
        List<AttributeContrast.Difference> differences) {
    /** A key, and the share of the spans that have it. */
    public record KeyUse(String key, double share) {}
}
