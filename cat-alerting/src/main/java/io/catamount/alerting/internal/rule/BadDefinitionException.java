package io.catamount.alerting.internal.rule;

import io.catamount.common.internal.input.BadFieldException;

/** A definition makes no sense. */
public final class BadDefinitionException extends BadFieldException {
    /** The path leads to the field at fault, as in {@code rules[2].conditions[0].minutes}. */
    public BadDefinitionException(String path, String complaint) {
        super(path, complaint);
    }
}
