package io.catamount.server.internal.web;

import static java.util.Objects.requireNonNull;

import io.catamount.server.internal.accounts.AuditLog;
import io.catamount.server.internal.accounts.Principal;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import org.jspecify.annotations.Nullable;

/** A POST, PUT or DELETE that has been let in. Its handler may wait. */
public final class ChangeRequest {
    private final RoutingContext call;
    private final @Nullable Principal caller;
    private final Authenticator gate;

    ChangeRequest(RoutingContext call, @Nullable Principal caller, Authenticator gate) {
        this.call = call;
        this.caller = caller;
        this.gate = gate;
    }

    public Principal caller() {
        return requireNonNull(caller, "an open route has no caller");
    }

    public String pathParam(String name) {
        return call.pathParam(name);
    }

    public HttpServerRequest request() {
        return call.request();
    }

    public String address() {
        return gate.address(call.request());
    }

    /** Call it once the change is made, with an action such as {@code user.create}, and never with a secret. */
    public void audit(String action, String target, String detail) {
        gate.accounts.audit().record(AuditLog.Trail.CHANGES, caller().name(), address(), action, target, detail);
    }
}
