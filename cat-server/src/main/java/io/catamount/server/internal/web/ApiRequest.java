package io.catamount.server.internal.web;

import static java.util.Objects.requireNonNull;

import io.catamount.consumer.internal.access.Teams;
import io.catamount.consumer.internal.access.Visibility;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A request that has been admitted to its route. */
public final class ApiRequest {
    private final RoutingContext context;
    private final AccessControl accessControl;
    private final @Nullable Principal caller;
    private final InnerCalls.@Nullable Target inner;

    /** Throws a {@link ProblemException} if the caller lacks this access. */
    ApiRequest(RoutingContext context, AccessControl accessControl, Access access) {
        this(context, accessControl, access, null);
    }

    /** With a target, it is an inner call, which has only its caller from the request on the wire. */
    ApiRequest(RoutingContext context, AccessControl accessControl, Access access, InnerCalls.@Nullable Target inner) {
        this.inner = inner;
        this.context = context;
        this.accessControl = accessControl;
        this.caller = accessControl.admit(context.request(), access).orElse(null);
    }

    public Principal caller() {
        return requireNonNull(caller, "an open route has no caller");
    }

    public Teams teams() {
        return accessControl.teams().get();
    }

    /** It is the thread's while the route's handler runs. An open route sees no service. */
    public Visibility visibility() {
        return caller == null ? new Visibility(List.of()) : caller.restriction().among(teams());
    }

    /** For work on another thread or at a later time, such as a stream's. It goes by the caller's rights as they are then. */
    public <T> T asCaller(Supplier<T> work) {
        return accessControl
                .caller(request())
                .map(now -> now.restriction().among(teams()))
                .orElseGet(() -> new Visibility(List.of()))
                .call(work);
    }

    public String pathParam(String name) {
        return inner == null
                ? context.pathParam(name)
                : requireNonNull(inner.segments().get(name));
    }

    /** Parses the query anew at each call. */
    public QueryParameters parameters() {
        return new QueryParameters(inner == null ? request().uri() : inner.uri());
    }

    /** Whether its Accept header names this very type. An inner call's names none. */
    public boolean accepts(String mediaType) {
        return inner == null
                && context.parsedHeaders().accept().stream()
                        .anyMatch(type -> type.value().equals(mediaType));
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
