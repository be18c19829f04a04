package io.catamount.common.internal.input;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * One value of a document is refused. The API answers 400 with the field and the rule that it breaks, from which the
 * console words the error in the user's units and language. Bounds are in the API's units and have JSON Schema's names.
 */
public class BadFieldException extends RuntimeException {
    private final String field;
    private final String complaint;
    private final Map<String, Object> constraints = new LinkedHashMap<>();

    /**
     * @param field its path in the request's body, as in {@code conditions[0].minutes}
     * @param complaint what is wrong, with no path in it
     */
    public BadFieldException(String field, String complaint) {
        this(field, complaint, field + ": " + complaint);
    }

    /** The message is for scripts and logs, so it should name the field. */
    public BadFieldException(String field, String complaint, String message) {
        super(message, null, false, false);
        this.field = field;
        this.complaint = complaint;
    }

    public BadFieldException atLeast(Number minimum) {
        return with("minimum", minimum);
    }

    public BadFieldException atMost(Number maximum) {
        return with("maximum", maximum);
    }

    public BadFieldException above(Number bound) {
        return with("exclusiveMinimum", bound);
    }

    public BadFieldException below(Number bound) {
        return with("exclusiveMaximum", bound);
    }

    public BadFieldException maxLength(int characters) {
        return with("maxLength", characters);
    }

    public BadFieldException maxItems(int items) {
        return with("maxItems", items);
    }

    /** The reason is a word such as {@code required}, {@code duplicate} or {@code unknown}. */
    public BadFieldException because(String reason) {
        return with("reason", reason);
    }

    private BadFieldException with(String name, Object value) {
        constraints.put(name, value);
        return this;
    }

    public String field() {
        return field;
    }

    public String complaint() {
        return complaint;
    }

    /** The bounds and the reason, by their names in the API. */
    public Map<String, Object> constraints() {
        return Collections.unmodifiableMap(constraints);
    }
}
