package com.dianping.cat.configuration;

import io.catamount.client.internal.bridge.RawCalls;
import io.catamount.compat.internal.Client;

/** What reports call this instance. Asking does not start the client, as applications ask while they configure it. */
public enum NetworkInterfaceManager {
    INSTANCE;

    public String getLocalHostAddress() {
        return RawCalls.address(Client.isRunning() ? Client.get() : null);
    }

    public String getLocalHostName() {
        return RawCalls.hostName(Client.isRunning() ? Client.get() : null);
    }
}
