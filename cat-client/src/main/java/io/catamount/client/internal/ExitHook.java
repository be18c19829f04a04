package io.catamount.client.internal;

import io.catamount.client.Catamount;

/** The close at the JVM's exit. This is for the integrations, and is no API. */
public interface ExitHook {
    ExitHook INSTANCE = Hidden.create(ExitHook.class, "ExitHookRemover");

    /** For a framework that closes the instance itself, once the requests that were running at the exit have ended. */
    void remove(Catamount cat);
}
