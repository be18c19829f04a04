package io.catamount.servlet.jakarta;

import io.catamount.client.internal.http.IncomingRequest;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;

/** Ends a request that outlives its first dispatch. */
final class AsyncRequestListener implements AsyncListener {
    private final IncomingRequest incoming;
    private final HttpServletResponse response;

    private AsyncRequestListener(IncomingRequest incoming, HttpServletResponse response) {
        this.incoming = incoming;
        this.response = response;
    }

    /** False if the request is not asynchronous, so that the caller must end it. */
    static boolean follow(IncomingRequest incoming, HttpServletRequest request, HttpServletResponse response) {
        try {
            if (request.isAsyncStarted()) {
                request.getAsyncContext().addListener(new AsyncRequestListener(incoming, response));
                return true;
            }
            return false;
        } catch (IllegalStateException alreadyOver) {
            return false;
        }
    }

    /** A new cycle forgets the listeners of the last. */
    @Override
    public void onStartAsync(AsyncEvent event) {
        event.getAsyncContext().addListener(this);
    }

    /** A long poll may end so by design, so the status decides whether it failed. */
    @Override
    public void onTimeout(AsyncEvent event) {
        incoming.transaction().data("timedOut", true);
    }

    /** This is also how a caller that hangs up is announced, so here too the status decides. */
    @Override
    public void onError(AsyncEvent event) {
        incoming.handled(event.getThrowable());
    }

    @Override
    public void onComplete(AsyncEvent event) {
        incoming.end(response.getStatus());
    }
}
