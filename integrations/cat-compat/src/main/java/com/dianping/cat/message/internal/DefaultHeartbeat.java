package com.dianping.cat.message.internal;

import com.dianping.cat.message.Heartbeat;
import com.dianping.cat.message.spi.MessageManager;
import org.jspecify.annotations.Nullable;

/** A heartbeat. Without a manager, it is recorded only by being added to a transaction. */
public class DefaultHeartbeat extends AbstractMessage implements Heartbeat {
    public DefaultHeartbeat(String type, String name) {
        this(type, name, null);
    }

    public DefaultHeartbeat(String type, String name, @Nullable MessageManager manager) {
        super(type, name, manager);
    }
}
