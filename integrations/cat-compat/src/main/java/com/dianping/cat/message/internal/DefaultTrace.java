package com.dianping.cat.message.internal;

import com.dianping.cat.message.Trace;
import com.dianping.cat.message.spi.MessageManager;
import org.jspecify.annotations.Nullable;

/** A trace line. Without a manager, it is recorded only by being added to a transaction. */
public class DefaultTrace extends AbstractMessage implements Trace {
    public DefaultTrace(String type, String name) {
        this(type, name, null);
    }

    public DefaultTrace(String type, String name, @Nullable MessageManager manager) {
        super(type, name, manager);
    }
}
