package com.dianping.cat.message.internal;

import com.dianping.cat.message.ForkedTransaction;
import com.dianping.cat.message.spi.MessageManager;
import io.catamount.client.internal.bridge.RawCalls;
import io.catamount.compat.internal.Client;

/** A forked transaction. It is timed from its creation, and starts as a tree of its own when it is forked. */
final class Forked extends DefaultTransaction implements ForkedTransaction {
    private final String id = RawCalls.newId(Client.get());
    private final String parentId;
    private final String rootId;

    Forked(String type, String name, MessageManager manager, Tree origin) {
        super(type, name, manager);
        parentId = origin.ownId();
        rootId = origin.traceRootId();
    }

    @Override
    public void fork() {
        if (call == null) {
            Tree.startApart(this, id, parentId, rootId);
        }
    }

    @Override
    public void complete() {
        fork();
        super.complete();
    }

    @Override
    public String getForkedMessageId() {
        return id;
    }
}
