package io.catamount.server.internal.web;

/** A feature's routes and the mapping of its exceptions. Wiring lists every one. */
@FunctionalInterface
public interface Api {
    /** Called once, at the start. */
    void mount(RouteRegistry routes);
}
