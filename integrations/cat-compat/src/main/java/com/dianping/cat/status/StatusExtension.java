package com.dianping.cat.status;

import java.util.Map;

/** A group of figures in each heartbeat. */
public interface StatusExtension {
    String getDescription();

    /** The group's name. */
    String getId();

    /** Numbers, by name. */
    Map<String, String> getProperties();
}
