package io.catamount.server.internal.rules;

/** A definition makes no sense. */
public final class BadDefinitionException extends RuntimeException {
    private final String path;

    /** The path leads to the field at fault, as in {@code rules[2].conditions[0].minutes}. */
    public BadDefinitionException(String path, String complaint) {
        super(path + ": " + complaint, null, false, false);
        this.path = path;
    }

    public String path() {
        return path;
    }
}
