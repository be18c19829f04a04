package io.catamount.catctl;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** Stands in for a running CAT on loopback. */
final class MockCat implements AutoCloseable {
    /** The parameters of each request, with its page under {@code page}. */
    final List<Map<String, String>> requests = new CopyOnWriteArrayList<>();

    private final HttpServer http;

    /** An empty answer is sent as a 500. */
    MockCat(Function<Map<String, String>, String> pages) throws IOException {
        http = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
        http.createContext("/cat/r/", exchange -> {
            Map<String, String> request = new HashMap<>();
            for (String pair : exchange.getRequestURI().getRawQuery().split("&", -1)) {
                String[] parts = pair.split("=", 2);
                request.put(parts[0], URLDecoder.decode(parts[1], UTF_8));
            }
            request.put("page", exchange.getRequestURI().getPath().substring("/cat/r/".length()));
            requests.add(request);
            boolean proper = "xml".equals(request.get("forceDownload"))
                    && !exchange.getRequestHeaders().containsKey("Authorization");
            byte[] body = (proper ? pages.apply(request) : "").getBytes(UTF_8);
            exchange.getResponseHeaders().add("Connection", "close");
            exchange.sendResponseHeaders(body.length == 0 ? 500 : 200, 0);
            try (OutputStream out = exchange.getResponseBody()) {
                out.write(body);
            }
        });
        http.start();
    }

    String url() {
        return "http://127.0.0.1:" + http.getAddress().getPort();
    }

    @Override
    public void close() {
        http.stop(0);
    }
}
