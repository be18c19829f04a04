package io.catamount.server.internal.accounts;

import io.netty.handler.codec.http.cookie.ServerCookieDecoder;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** One of our cookies. It has no Path, so when a top-level route sets it, it covers just a proxy's sub-path. */
record SessionCookie(String name) {
    /** A browser that has reached the server under two paths sends both. */
    private static final int MAX_VALUES = 4;

    List<String> values(HttpServerRequest request) {
        return request.headers().getAll("Cookie").stream()
                .flatMap(header -> ServerCookieDecoder.LAX.decodeAll(header).stream())
                .filter(cookie -> cookie.name().equals(name))
                .map(cookie -> cookie.value())
                .limit(MAX_VALUES)
                .toList();
    }

    void set(HttpServerRequest request, String value, Duration life) {
        // A caller who lies in this header only changes their own cookie.
        String forwarded = String.valueOf(request.getHeader("X-Forwarded-Proto"));
        boolean secure = request.isSSL() || forwarded.toLowerCase(Locale.ROOT).startsWith("https");
        request.response()
                .headers()
                .add(
                        "Set-Cookie",
                        name + "=" + value + "; Max-Age=" + life.toSeconds() + "; HttpOnly; SameSite=Lax"
                                + (secure ? "; Secure" : ""));
    }

    void clear(HttpServerRequest request) {
        set(request, "", Duration.ZERO);
    }
}
