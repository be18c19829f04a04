package com.dianping.cat.message.internal;

import com.dianping.cat.message.Message;
import com.dianping.cat.message.spi.MessageManager;
import io.catamount.compat.internal.Client;
import org.jspecify.annotations.Nullable;

/** What all messages have. One thread at a time may use it. */
public abstract class AbstractMessage implements Message {
    private static final int MAX_DATA_CHARS = 64 << 10;

    final @Nullable MessageManager manager;

    private String type;
    private String name;
    private String status = "unset";
    private long timestamp = System.currentTimeMillis();
    private @Nullable StringBuffer data;
    private volatile boolean completed;

    public AbstractMessage(String type, String name) {
        this(type, name, null);
    }

    AbstractMessage(String type, String name, @Nullable MessageManager manager) {
        this.type = String.valueOf(type);
        this.name = String.valueOf(name);
        this.manager = manager;
    }

    @Override
    public void complete() {
        completed = true;
        if (manager != null) {
            manager.add(this);
        }
    }

    @Override
    @SuppressWarnings("JdkObsolete") // Two threads that add at once must not make it throw.
    public void addData(@Nullable String pairs) {
        if (pairs == null) {
            return;
        }
        StringBuffer text = data == null ? new StringBuffer(0) : data;
        data = text;
        int room = MAX_DATA_CHARS - text.length();
        if (room > 0) {
            text.append(text.length() == 0 ? "" : "&").append(pairs, 0, Math.min(room, pairs.length()));
        }
    }

    @Override
    public void addData(String key, @Nullable Object value) {
        try {
            addData(key + "=" + value);
        } catch (Throwable e) {
            Client.note("making text of the data " + key, e);
        }
    }

    @Override
    public CharSequence getData() {
        return data == null ? "" : data.toString();
    }

    public void setData(String value) {
        data = null;
        addData(value);
    }

    @Override
    public String getName() {
        return name;
    }

    public void setName(String value) {
        name = String.valueOf(value);
    }

    @Override
    public String getType() {
        return type;
    }

    public void setType(String value) {
        type = String.valueOf(value);
    }

    @Override
    public String getStatus() {
        return status;
    }

    @Override
    public void setStatus(String value) {
        status = String.valueOf(value);
    }

    @Override
    public void setStatus(@Nullable Throwable error) {
        status = error == null ? "ERROR" : error.getClass().getName();
    }

    @Override
    public void setSuccessStatus() {
        status = SUCCESS;
    }

    @Override
    public boolean isSuccess() {
        return SUCCESS.equals(status);
    }

    @Override
    public long getTimestamp() {
        return timestamp;
    }

    @Override
    public void setTimestamp(long epochMillis) {
        timestamp = epochMillis;
    }

    @Override
    public boolean isCompleted() {
        return completed;
    }

    public void setCompleted(boolean value) {
        completed = value;
    }

    @Override
    public String toString() {
        return type + " " + name + " " + status + " " + getData();
    }
}
