package com.dianping.cat.message.spi;

import com.dianping.cat.message.Message;

/** A tree's header. Ids that are set before its first transaction are kept for it. */
public interface MessageTree extends Cloneable {
    String getDomain();

    String getHostName();

    String getIpAddress();

    /** The outermost transaction that was made through this API, or null. */
    Message getMessage();

    String getMessageId();

    String getParentMessageId();

    String getRootMessageId();

    String getThreadGroupName();

    String getThreadId();

    String getThreadName();

    void setMessageId(String id);

    void setParentMessageId(String id);

    void setRootMessageId(String id);
}
