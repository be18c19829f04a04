package com.dianping.cat.message.internal;

import com.dianping.cat.message.Metric;
import com.dianping.cat.message.spi.MessageManager;
import org.jspecify.annotations.Nullable;

/** A metric. Without a manager, it is recorded only by being added to a transaction. */
public class DefaultMetric extends AbstractMessage implements Metric {
    public DefaultMetric(String type, String name) {
        this(type, name, null);
    }

    public DefaultMetric(String type, String name, @Nullable MessageManager manager) {
        super(type, name, manager);
    }
}
