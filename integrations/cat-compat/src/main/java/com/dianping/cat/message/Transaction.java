package com.dianping.cat.message;

import java.util.List;

/** A timed call. */
public interface Transaction extends Message {
    /** Records a message under this one, as it is when this completes. */
    Transaction addChild(Message message);

    /** Those that have completed or been added, up to 2,000 in a tree. */
    List<Message> getChildren();

    long getDurationInMicros();

    long getDurationInMillis();

    boolean hasChildren();

    boolean isStandalone();

    /** Takes the place of the measured duration. */
    void setDurationInMillis(long millis);
}
