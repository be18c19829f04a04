package io.catamount.consumer.trace;

import io.catamount.consumer.report.BadQueryException;

/**
 * A condition on a span: its value for a key is exactly this one, or is not. The key is that of a span's or its resource's
 * attribute, or one of {@code domain}, {@code host}, {@code version}, {@code type}, {@code name}, {@code status},
 * {@code failed}, {@code httpMethod} and {@code httpStatus}.
 *
 * @param value the empty one stands for a span that has none
 */
public record AttributeFilter(String key, String value, boolean negated) {
    public AttributeFilter {
        if (key.isEmpty()) {
            throw new BadQueryException("a filter needs a key");
        }
    }
}
