package com.dianping.cat.message;

/** A node of a tree. Its status is {@code unset}, a failure, until it is set, and it is recorded when completed. */
public interface Message {
    String SUCCESS = "0";

    void addData(String keyValuePairs);

    void addData(String key, Object value);

    void complete();

    Object getData();

    String getName();

    String getStatus();

    long getTimestamp();

    String getType();

    boolean isCompleted();

    boolean isSuccess();

    void setStatus(String status);

    /** Takes the class's name as the status, and records no stack. */
    void setStatus(Throwable error);

    void setSuccessStatus();

    void setTimestamp(long epochMillis);
}
