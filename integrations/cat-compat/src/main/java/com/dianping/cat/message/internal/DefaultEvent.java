package com.dianping.cat.message.internal;

import com.dianping.cat.message.Event;
import com.dianping.cat.message.spi.MessageManager;
import org.jspecify.annotations.Nullable;

/** An event. Without a manager, it is recorded only by being added to a transaction. */
public class DefaultEvent extends AbstractMessage implements Event {
    public DefaultEvent(String type, String name) {
        this(type, name, null);
    }

    public DefaultEvent(String type, String name, @Nullable MessageManager manager) {
        super(type, name, manager);
    }
}
