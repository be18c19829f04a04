package com.dianping.cat.message.internal;

import com.dianping.cat.message.TaggedTransaction;
import com.dianping.cat.message.spi.MessageManager;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A tagged transaction. The latest thousand or so can be found by their tags. */
final class Tagged extends DefaultTransaction implements TaggedTransaction {
    private static final int MAX_FINDABLE = 1_024;
    private static final Map<String, Tagged> BY_TAG = new LinkedHashMap<>();

    private final String tag;
    private final String parentId;
    private final @Nullable String rootId;

    Tagged(String type, String name, String tag, MessageManager manager, Tree origin) {
        super(type, name, manager);
        setStandalone(false);
        this.tag = tag;
        parentId = origin.ownId();
        rootId = origin.getRootMessageId();
    }

    void publish() {
        synchronized (BY_TAG) {
            BY_TAG.remove(tag);
            BY_TAG.put(tag, this);
            if (BY_TAG.size() > MAX_FINDABLE) {
                BY_TAG.remove(BY_TAG.keySet().iterator().next());
            }
        }
    }

    static @Nullable Tagged find(String tag) {
        synchronized (BY_TAG) {
            return BY_TAG.get(tag);
        }
    }

    @Override
    public void start() {
        Tree own = Tree.current();
        if (own.getRootMessageId() == null) {
            own.setParentMessageId(parentId);
            own.setRootMessageId(rootId == null ? parentId : rootId);
        }
    }

    @Override
    public void bind(String boundTag, String childId, @Nullable String title) {
        addChild(Finished.event(
                "RemoteCall",
                "Tagged",
                SUCCESS,
                childId + "=" + (title == null ? getType() + ":" + getName() : title)));
    }

    @Override
    public String getParentMessageId() {
        return parentId;
    }

    @Override
    public @Nullable String getRootMessageId() {
        return rootId;
    }

    @Override
    public String getTag() {
        return tag;
    }
}
