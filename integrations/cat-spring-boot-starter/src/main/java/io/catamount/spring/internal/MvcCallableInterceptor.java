package io.catamount.spring.internal;

import io.catamount.client.TraceContext;
import io.catamount.client.internal.http.IncomingRequest;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.async.CallableProcessingInterceptor;

/** Runs the {@code Callable} that a controller returns in its request's trace. */
final class MvcCallableInterceptor implements CallableProcessingInterceptor {
    /** Not in the request, which may be over and reused before its task is. */
    private static final ThreadLocal<TraceContext.@Nullable Scope> SCOPE = new ThreadLocal<>();

    @Override
    public <T> void preProcess(NativeWebRequest request, Callable<T> task) {
        if (request.getAttribute(MvcRequestInterceptor.REQUEST, RequestAttributes.SCOPE_REQUEST)
                instanceof IncomingRequest incoming) {
            SCOPE.set(incoming.transaction().context().makeCurrent());
        }
    }

    @Override
    public <T> void postProcess(NativeWebRequest request, Callable<T> task, @Nullable Object result) {
        TraceContext.Scope scope = SCOPE.get();
        SCOPE.remove();
        if (scope != null) {
            scope.close();
        }
    }
}
