package io.catamount.otlp.internal.decode;

/** How many of a request's spans, points or lines were rejected for good, and why the first was. */
public record PartialSuccess(long rejected, String reason) {}
