package com.dianping.cat.status;

import io.catamount.compat.internal.Client;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The extensions that each heartbeat reads. Safe for any thread. */
public class StatusExtensionRegister {
    private static final StatusExtensionRegister INSTANCE = new StatusExtensionRegister();

    private final List<StatusExtension> extensions = new CopyOnWriteArrayList<>();

    private StatusExtensionRegister() {}

    public static StatusExtensionRegister getInstance() {
        return INSTANCE;
    }

    public List<StatusExtension> getStatusExtension() {
        return extensions;
    }

    public void register(StatusExtension extension) {
        extensions.add(extension);
        // An instance that a framework started learns of the extensions when this API first uses it.
        if (Client.isRunning()) {
            Client.get();
        }
    }

    public void unregister(StatusExtension extension) {
        extensions.remove(extension);
    }
}
