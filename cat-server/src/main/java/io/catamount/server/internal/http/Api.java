package io.catamount.server.internal.http;

/** One feature's routes. All of them are behind the token. */
public abstract class Api {
    Api() {}

    abstract void mount(Mount routes);
}
