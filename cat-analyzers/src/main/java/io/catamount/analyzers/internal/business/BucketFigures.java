package io.catamount.analyzers.internal.business;

import io.catamount.common.histogram.BucketCounts;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a metric's buckets add to its row. */
final class BucketFigures {
    private BucketFigures() {}

    /** Each percentile, with the least and the most that the buckets allow it to be. A bound that they leave open is null. */
    static Map<String, @Nullable Object> percentile(
            BucketCounts buckets, int rankPerMillion, @Nullable Double min, @Nullable Double max) {
        double least = min == null ? Double.NaN : min;
        double most = max == null ? Double.NaN : max;
        double lowest = buckets.lowest(rankPerMillion);
        double highest = buckets.highest(rankPerMillion);
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("value", rounded(buckets.percentile(rankPerMillion, least, most)));
        fields.put("atLeast", rounded(least > lowest ? least : lowest));
        fields.put("atMost", rounded(most < highest ? most : highest));
        return fields;
    }

    private static @Nullable Double rounded(double value) {
        return Double.isFinite(value) ? new BigDecimal(value, new MathContext(9)).doubleValue() : null;
    }

    /** Each bucket as its lower bound, its upper bound and its count. */
    static List<List<@Nullable Number>> list(BucketCounts buckets) {
        List<List<@Nullable Number>> list = new ArrayList<>();
        buckets.forEach((lower, upper, count) -> list.add(Arrays.<@Nullable Number>asList(
                Double.isFinite(lower) ? lower : null, Double.isFinite(upper) ? upper : null, count)));
        return list;
    }
}
