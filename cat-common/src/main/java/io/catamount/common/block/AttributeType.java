package io.catamount.common.block;

/** The types of attribute values. A block holds every value as text, which its type reads back. */
public enum AttributeType {
    STRING(0),
    INTEGER(1),
    DOUBLE(2),
    BOOLEAN(3);

    static final int BITS = 3;

    private static final AttributeType[] BY_CODE = values();

    final int code;

    AttributeType(int code) {
        this.code = code;
    }

    /** A code of a later release reads as a string. */
    static AttributeType ofCode(int code) {
        return code < BY_CODE.length ? BY_CODE[code] : STRING;
    }

    public static AttributeType of(Object value) {
        if (value instanceof Long || value instanceof Integer || value instanceof Short || value instanceof Byte) {
            return INTEGER;
        }
        return value instanceof Double || value instanceof Float ? DOUBLE : value instanceof Boolean ? BOOLEAN : STRING;
    }

    /** A {@code Long}, {@code Double}, {@code Boolean} or {@code String}. A value that was masked stays text. */
    public Object parse(String text) {
        try {
            switch (this) {
                case INTEGER:
                    return Long.valueOf(text);
                case DOUBLE:
                    return Double.valueOf(text);
                case BOOLEAN:
                    return text.equals("true") || text.equals("false") ? Boolean.valueOf(text) : text;
                default:
                    return text;
            }
        } catch (NumberFormatException masked) {
            return text;
        }
    }
}
