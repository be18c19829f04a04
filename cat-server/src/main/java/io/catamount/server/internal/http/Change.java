package io.catamount.server.internal.http;

import static java.util.Objects.requireNonNull;

import io.catamount.server.internal.accounts.Audit;
import io.catamount.server.internal.accounts.Caller;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import org.jspecify.annotations.Nullable;

/** A POST, PUT or DELETE that has been let in. Its handler may wait. */
final class Change {
    private final RoutingContext call;
    private final @Nullable Caller caller;
    private final Gate gate;

    Change(RoutingContext call, @Nullable Caller caller, Gate gate) {
        this.call = call;
        this.caller = caller;
        this.gate = gate;
    }

    Caller caller() {
        return requireNonNull(caller, "an open route has no caller");
    }

    String pathParam(String name) {
        return call.pathParam(name);
    }

    HttpServerRequest request() {
        return call.request();
    }

    String address() {
        return gate.address(call.request());
    }

    /** Call it once the change is made, with an action such as {@code user.create}, and never with a secret. */
    void audit(String action, String target, String detail) {
        gate.accounts.audit().record(Audit.Trail.CHANGES, caller().name(), address(), action, target, detail);
    }
}
