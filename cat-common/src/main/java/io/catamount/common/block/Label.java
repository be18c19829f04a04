package io.catamount.common.block;

/** A span's type and name. */
public final class Label {
    private final String type;
    private final String name;

    public Label(String type, String name) {
        this.type = type;
        this.name = name;
    }

    public String type() {
        return type;
    }

    public String name() {
        return name;
    }

    boolean is(String otherType, String otherName) {
        return type.equals(otherType) && name.equals(otherName);
    }
}
