package com.dianping.cat.servlet;

import com.dianping.cat.Cat;
import com.dianping.cat.CatConstants;
import com.dianping.cat.message.Message;
import com.dianping.cat.message.internal.DefaultTransaction;
import com.dianping.cat.message.spi.MessageTree;
import io.catamount.compat.internal.Client;
import java.io.IOException;
import java.text.MessageFormat;
import java.text.ParsePosition;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import javax.servlet.Filter;
import javax.servlet.FilterChain;
import javax.servlet.FilterConfig;
import javax.servlet.ServletException;
import javax.servlet.ServletRequest;
import javax.servlet.ServletResponse;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;

/**
 * Records each request as CAT's filter does: named by its path, and failed only by an exception or the attribute
 * {@code cat-state}. The parameter {@code pattern} renames paths, as in {@code /shop/{0}:/shop/any;/item/{0}:/item/any}.
 */
public class CatFilter implements Filter {
    private final Map<MessageFormat, String> patterns = new LinkedHashMap<>();

    @Override
    public void init(FilterConfig config) throws ServletException {
        for (String rule :
                Objects.toString(config.getInitParameter("pattern"), "").split(";", -1)) {
            String[] sides = rule.split(":", 2);
            try {
                if (sides.length == 2) {
                    patterns.put(new MessageFormat(sides[0].trim()), sides[1].trim());
                }
            } catch (IllegalArgumentException e) {
                Client.note("reading the pattern " + rule, e);
            }
        }
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (!(request instanceof HttpServletRequest && response instanceof HttpServletResponse)) {
            chain.doFilter(request, response);
            return;
        }
        DefaultTransaction transaction = begin((HttpServletRequest) request, (HttpServletResponse) response);
        try {
            chain.doFilter(request, response);
            transaction.setStatus(Objects.toString(request.getAttribute(CatConstants.CAT_STATE), Message.SUCCESS));
        } catch (Throwable e) {
            transaction.setStatus(e);
            Cat.logError(e);
            throw e;
        } finally {
            Object type = request.getAttribute(CatConstants.CAT_PAGE_TYPE);
            Object name = request.getAttribute(CatConstants.CAT_PAGE_URI);
            transaction.setType(type instanceof String ? (String) type : transaction.getType());
            transaction.setName(name instanceof String ? (String) name : transaction.getName());
            transaction.complete();
        }
    }

    private DefaultTransaction begin(HttpServletRequest request, HttpServletResponse response) {
        boolean outermost = !Cat.getManager().hasContext();
        String type = outermost ? CatConstants.TYPE_URL : CatConstants.TYPE_URL_FORWARD;
        DefaultTransaction transaction = (DefaultTransaction) Cat.newTransaction(type, nameOf(request.getRequestURI()));
        if (outermost) {
            continueTrace(request, response);
            String ends = "VirtualIP=" + request.getRemoteAddr() + "&Server=" + request.getServerName();
            Cat.logEvent(type, type + ".Server", Message.SUCCESS, ends);
        }
        String query = request.getQueryString() == null ? "" : "?" + request.getQueryString();
        String line = request.getScheme().toUpperCase(Locale.ROOT) + "/" + request.getMethod() + " "
                + request.getRequestURI();
        Cat.logEvent(type, type + ".Method", Message.SUCCESS, line + query);
        return transaction;
    }

    private static void continueTrace(HttpServletRequest request, HttpServletResponse response) {
        MessageTree tree = Cat.getManager().getThreadLocalMessageTree();
        tree.setMessageId(request.getHeader("X-CAT-ID"));
        tree.setParentMessageId(request.getHeader("X-CAT-PARENT-ID"));
        tree.setRootMessageId(request.getHeader("X-CAT-ROOT-ID"));
        if ("true".equals(request.getHeader("X-CAT-TRACE-MODE"))) {
            Cat.getManager().setTraceMode(true);
            response.setHeader("X-CAT-ROOT-ID", Objects.toString(tree.getRootMessageId(), tree.getMessageId()));
        }
    }

    private String nameOf(String path) {
        for (Map.Entry<MessageFormat, String> rule : patterns.entrySet()) {
            // A format is not safe for two threads.
            synchronized (rule.getKey()) {
                if (rule.getKey().parse(path, new ParsePosition(0)) != null) {
                    return rule.getValue();
                }
            }
        }
        return path;
    }

    @Override
    public void destroy() {}
}
