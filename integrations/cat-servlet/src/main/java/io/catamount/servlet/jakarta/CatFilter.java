package io.catamount.servlet.jakarta;

import static java.util.Objects.requireNonNull;

import io.catamount.client.Cat;
import io.catamount.client.Catamount;
import io.catamount.client.TraceContext;
import io.catamount.client.internal.http.HttpServerHandler;
import io.catamount.client.internal.http.IncomingRequest;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;
import java.util.function.Predicate;

/**
 * Records each request to a {@code jakarta.servlet} application as a {@code URL} transaction, and enforces its limits. Map it first, to every
 * path, with asynchronous support, for the dispatches {@code REQUEST}, {@code ASYNC} and {@code ERROR}.
 */
public final class CatFilter implements Filter {
    /** The request attribute in which an application can give the route's template, such as {@code /orders/{id}}. */
    public static final String ROUTE = "io.catamount.route";

    private static final String SPRING_ROUTE = "org.springframework.web.servlet.HandlerMapping.bestMatchingPattern";
    private static final String SPRING_ERROR = "org.springframework.web.servlet.DispatcherServlet.EXCEPTION";
    private static final String STATE = IncomingRequest.class.getName();

    private final HttpServerHandler handler;

    /** Uses the instance behind {@link Cat}. */
    public CatFilter() {
        this(Cat.get());
    }

    public CatFilter(Catamount cat) {
        handler = new HttpServerHandler(requireNonNull(cat, "cat"));
    }

    // Before Servlet 4 these two have no defaults.
    @Override
    public void init(FilterConfig config) {}

    @Override
    public void destroy() {}

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        Object begun = request.getAttribute(STATE);
        DispatcherType dispatch = request.getDispatcherType();
        if (!(request instanceof HttpServletRequest && response instanceof HttpServletResponse)) {
            chain.doFilter(request, response);
        } else if (begun == null && dispatch == DispatcherType.REQUEST) {
            serve((HttpServletRequest) request, (HttpServletResponse) response, chain);
        } else if (begun instanceof IncomingRequest
                && (dispatch == DispatcherType.ASYNC || dispatch == DispatcherType.ERROR)) {
            dispatch((IncomingRequest) begun, (HttpServletRequest) request, response, chain);
        } else {
            chain.doFilter(request, response);
        }
    }

    private void serve(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        String path = contextPath(request) + request.getServletPath() + Objects.toString(request.getPathInfo(), "");
        IncomingRequest incoming = handler.begin(
                request.getMethod(), path, request::getRemoteAddr, request::getHeader, response::setHeader);
        request.setAttribute(STATE, incoming);
        boolean returned = false;
        try {
            if (incoming.await(incoming.admit(path, request.getQueryString(), routerFollows(request)))) {
                dispatch(incoming, request, response, chain);
            } else {
                response.setStatus(incoming.refuse(response::setHeader));
            }
            returned = true;
        } finally {
            if (!AsyncRequestListener.follow(incoming, request, response)) {
                // The container sets the status for an exception only later.
                incoming.end(
                        returned || response.isCommitted()
                                ? response.getStatus()
                                : HttpServletResponse.SC_INTERNAL_SERVER_ERROR);
            }
        }
    }

    @SuppressWarnings("unchecked") // Only the starter sets it.
    private static boolean routerFollows(HttpServletRequest request) {
        Object router = request.getServletContext().getAttribute(IncomingRequest.ADMITS_AFTER_ROUTING);
        return router instanceof Predicate && ((Predicate<HttpServletRequest>) router).test(request);
    }

    private static void dispatch(
            IncomingRequest incoming, HttpServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        try (TraceContext.Scope scope = incoming.transaction().context().makeCurrent()) {
            chain.doFilter(request, response);
        } catch (IOException | ServletException | RuntimeException | Error e) {
            incoming.fail(e instanceof ServletException && e.getCause() != null ? e.getCause() : e);
            throw e;
        } finally {
            if (request.getDispatcherType() != DispatcherType.ERROR) {
                readAttributes(incoming, request);
            }
        }
    }

    /** From the servlet context, since the request's own context path is spelled as the caller sent it. */
    private static String contextPath(HttpServletRequest request) {
        return request.getServletContext().getContextPath();
    }

    private static void readAttributes(IncomingRequest incoming, HttpServletRequest request) {
        String contextPath = contextPath(request);
        incoming.route(contextPath, request.getAttribute(ROUTE));
        incoming.route(contextPath, request.getAttribute(SPRING_ROUTE));
        Object handled = request.getAttribute(SPRING_ERROR);
        if (handled instanceof Throwable) {
            incoming.handled((Throwable) handled);
        }
    }
}
