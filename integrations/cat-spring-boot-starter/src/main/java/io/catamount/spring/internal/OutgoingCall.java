package io.catamount.spring.internal;

import io.catamount.client.Catamount;
import io.catamount.client.Transaction;
import io.catamount.client.internal.bridge.RawCalls;
import io.catamount.client.internal.peer.AppHeader;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;

/** A {@code Call} by any of Spring's HTTP clients. */
final class OutgoingCall {
    private static final Pattern PATH_OF_TEMPLATE = Pattern.compile("(?:[^/?#]*+//[^/?#]*+)?([^?#]*+)");

    private static final Pattern LONG_SEGMENT = Pattern.compile("(?<=/)[^/{}]{16,}+(?=/|$)");

    /** Digits in two places or a long run of them, or capitals that no word would have. */
    private static final Pattern NO_WORDS = Pattern.compile("\\d\\D++\\d|\\d{5}|[A-Z][a-z]?[A-Z][a-z]?[A-Z]");

    final Transaction transaction;

    /** Begins under the thread's current transaction, and writes the headers that carry the trace on. */
    OutgoingCall(Catamount cat, HttpMethod method, URI uri, @Nullable Object template, HttpHeaders headers) {
        String host = hostOf(uri);
        String name = name(method, host, template);
        String path = Objects.toString(uri.getRawPath(), "");
        transaction = cat.transaction("Call", name).detach().host(host);
        Map<String, String> added = new HashMap<>();
        transaction.context().inject(host, added::put);
        added.forEach(headers::set);
        if (!added.containsKey(AppHeader.NAME)) {
            transaction.name(withoutKeys(name));
            path = withoutKeys(path);
        }
        RawCalls.httpMethod(transaction, method.name());
        transaction.data("method", method.name()).data("path", path);
    }

    /** A third party's ids cannot be told from the API keys that it takes in a path, so neither is recorded. */
    private static String withoutKeys(String path) {
        return LONG_SEGMENT
                .matcher(path)
                .replaceAll(segment -> NO_WORDS.matcher(segment.group()).find() ? "***" : "$0");
    }

    /** The template's path alone, which is also the name of the callee's transaction. */
    private static String name(HttpMethod method, String host, @Nullable Object template) {
        Matcher path = PATH_OF_TEMPLATE.matcher(Objects.toString(template, ""));
        return path.lookingAt() && path.group(1).contains("/")
                ? path.group(1)
                : method.name() + " " + host.replaceFirst(":\\d+$", "");
    }

    /** {@link URI#getHost} has nothing for a name with an underscore, as containers have. */
    private static String hostOf(URI uri) {
        String authority = Objects.toString(uri.getRawAuthority(), "");
        return authority.substring(authority.lastIndexOf('@') + 1);
    }

    /** From 400 on the status is the failure, whatever exception the client has made of it. */
    void answered(int status, HttpHeaders headers, @Nullable Throwable error) {
        transaction.peer(AppHeader.decode(headers.getFirst(AppHeader.NAME))).data("status", status);
        RawCalls.httpStatus(transaction, status);
        if (status >= 400) {
            transaction.status(Integer.toString(status)).close();
        } else {
            MethodCalls.end(transaction, error);
        }
    }
}
