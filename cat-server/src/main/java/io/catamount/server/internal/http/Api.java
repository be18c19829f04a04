package io.catamount.server.internal.http;

/** One feature's routes. */
public abstract class Api {
    Api() {}

    abstract void mount(Mount routes);
}
