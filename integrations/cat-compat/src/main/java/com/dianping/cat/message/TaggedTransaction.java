package com.dianping.cat.message;

/** A transaction to which other threads link their trees by its tag. It ends with its parent, if not before. */
public interface TaggedTransaction extends Transaction {
    void bind(String tag, String childMessageId, String title);

    String getParentMessageId();

    String getRootMessageId();

    String getTag();

    /** Makes this thread's tree a child of the one that holds this transaction. */
    void start();
}
