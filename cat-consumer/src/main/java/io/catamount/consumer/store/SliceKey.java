package io.catamount.consumer.store;

/**
 * Names one minute or hour of one domain's report.
 *
 * @param view the dimensions that the slice keeps, such as {@code type,name}
 */
public record SliceKey(String analyzer, String domain, Resolution resolution, String view, long startMillis) {
    /** All but the start, as one text. Only the domain, which is last, can hold the separator. */
    public String series() {
        return String.join("\0", analyzer, resolution.name(), view, domain);
    }

    public static SliceKey of(String series, long startMillis) {
        String[] fields = series.split("\0", 4);
        return new SliceKey(fields[0], fields[3], Resolution.valueOf(fields[1]), fields[2], startMillis);
    }

    /** Another slice of the same series. */
    public SliceKey at(long otherStartMillis) {
        return new SliceKey(analyzer, domain, resolution, view, otherStartMillis);
    }
}
