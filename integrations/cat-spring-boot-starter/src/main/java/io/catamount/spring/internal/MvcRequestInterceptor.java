package io.catamount.spring.internal;

import io.catamount.client.internal.http.IncomingRequest;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.context.ServletContextAware;
import org.springframework.web.servlet.DispatcherServlet;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.config.annotation.AsyncSupportConfigurer;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Gives the request that the servlet filter began its route, and applies that route's rules. */
final class MvcRequestInterceptor implements WebMvcConfigurer, HandlerInterceptor, ServletContextAware {
    static final String REQUEST = IncomingRequest.class.getName();

    private final Supplier<Set<String>> dispatchers;

    MvcRequestInterceptor(ObjectProvider<ServletRegistrationBean<?>> servlets) {
        dispatchers = SingletonSupplier.of(() -> servlets.stream()
                .filter(servlet -> servlet.getServlet() instanceof DispatcherServlet)
                .map(ServletRegistrationBean::getServletName)
                .collect(Collectors.toSet()));
    }

    /** A request for any other servlet never comes to {@link #preHandle}. */
    @Override
    public void setServletContext(ServletContext context) {
        Predicate<HttpServletRequest> routed = request ->
                dispatchers.get().contains(request.getHttpServletMapping().getServletName());
        context.setAttribute(IncomingRequest.ADMITS_AFTER_ROUTING, routed);
    }

    @Override
    public void configureAsyncSupport(AsyncSupportConfigurer async) {
        async.registerCallableInterceptors(new MvcCallableInterceptor());
    }

    /** The filter would learn the route only at the end, too late for the calls that a long request sends ahead. */
    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (request.getDispatcherType() != DispatcherType.ERROR
                && request.getAttribute(REQUEST) instanceof IncomingRequest incoming) {
            incoming.route(
                    request.getServletContext().getContextPath(),
                    request.getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE));
            if (request.getDispatcherType() == DispatcherType.REQUEST && !incoming.await(incoming.admitRouted())) {
                response.setStatus(incoming.refuse(response::setHeader));
                return false;
            }
        }
        return true;
    }
}
