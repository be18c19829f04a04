package io.catamount.common.message;

/** The thread on which a tree ran. Any part may be empty. */
public final class ThreadInfo {
    public static final ThreadInfo UNKNOWN = new ThreadInfo("", "", "");

    private final String group;
    private final String id;
    private final String name;

    public ThreadInfo(String group, String id, String name) {
        this.group = group;
        this.id = id;
        this.name = name;
    }

    public String group() {
        return group;
    }

    public String id() {
        return id;
    }

    public String name() {
        return name;
    }
}
