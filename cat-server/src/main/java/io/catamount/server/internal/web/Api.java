package io.catamount.server.internal.web;

/** One feature's routes. */
public interface Api {
    void mount(RouteRegistry routes);
}
