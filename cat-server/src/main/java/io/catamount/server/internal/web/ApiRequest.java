package io.catamount.server.internal.web;

import static java.util.Objects.requireNonNull;

import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import org.jspecify.annotations.Nullable;

/** A request that has been admitted to its route. */
public final class ApiRequest {
    private final RoutingContext context;
    private final AccessControl accessControl;
    private final @Nullable Principal caller;

    /** Throws a {@link ProblemException} if the caller lacks this access. */
    ApiRequest(RoutingContext context, AccessControl accessControl, Access access) {
        this.context = context;
        this.accessControl = accessControl;
        this.caller = accessControl.admit(context.request(), access).orElse(null);
    }

    public Principal caller() {
        return requireNonNull(caller, "an open route has no caller");
    }

    public String pathParam(String name) {
        return context.pathParam(name);
    }

    /** Parses the query anew at each call. */
    public QueryParameters parameters() {
        return new QueryParameters(request().uri());
    }

    public HttpServerRequest request() {
        return context.request();
    }

    public RoutingContext context() {
        return context;
    }

    public String address() {
        return accessControl.address(request());
    }

    /** Checks the credentials again, as a stream may outlast them. */
    public boolean stillAdmitted(Access access) {
        try {
            accessControl.admit(request(), access);
            return true;
        } catch (ProblemException refused) {
            return false;
        }
    }

    /** Call it once the change is made, with an action such as {@code user.create}, and never with a secret. */
    public void audit(String action, String target, String detail) {
        accessControl.audit().record(caller().name(), address(), action, target, detail);
    }
}
