package io.catamount.analyzers.internal.statistics;

/** An attribute of a span or of its resource. */
public record KeyValue(String key, String value) {}
