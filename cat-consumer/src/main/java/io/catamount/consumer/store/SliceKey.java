package io.catamount.consumer.store;

/**
 * Names one minute or hour of one domain's report.
 *
 * @param view the dimensions that the slice keeps, such as {@code type,name}
 */
public record SliceKey(String analyzer, String domain, Resolution resolution, String view, long startMillis) {}
