package io.catamount.client.internal.bridge;

import io.catamount.client.Catamount;

/** A service that starts the facade's instance from settings of its own. */
public interface InstanceSource {
    /** Throws {@link IllegalArgumentException} for a setting that is wrong or missing. */
    Catamount start();
}
