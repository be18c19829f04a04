package io.catamount.server.internal.web;

/** Records a change that a route has made. It runs on the route's worker thread, and may block. */
@FunctionalInterface
public interface AuditHook {
    void record(String actor, String address, String action, String target, String detail);
}
