package io.catamount.testkit.receivers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.LongSupplier;

/** A vendor's receiver on loopback, which checks signatures, sizes and rates, and misbehaves when told to. */
public final class StandIn implements AutoCloseable {
    /** The part of the URL that a real one would keep secret. */
    public static final String TOKEN = "t0ken-9f3a7c1e";

    public static final String SECRET = "SECexample";

    private interface Behaviour {
        void answer(Request request, HttpExchange exchange) throws IOException;
    }

    private final Vendor vendor;
    private final LongSupplier nowMillis;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Request> requests = new CopyOnWriteArrayList<>();
    private final List<Request> accepted = new CopyOnWriteArrayList<>();
    private final List<String> objections = new CopyOnWriteArrayList<>();
    private final List<HttpExchange> held = new CopyOnWriteArrayList<>();
    private volatile Behaviour behaviour = this::judge;

    public StandIn(Vendor vendor) throws IOException {
        this(vendor, System::currentTimeMillis);
    }

    /** It judges signatures' times and rates by this clock. */
    public StandIn(Vendor vendor, LongSupplier nowMillis) throws IOException {
        this.vendor = vendor;
        this.nowMillis = nowMillis;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::handle);
        server.setExecutor(threads);
        server.start();
    }

    public String type() {
        return vendor.type();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + vendor.path;
    }

    /** What a sender needs in order to reach it. */
    public Map<String, String> settings() {
        return vendor.signed ? Map.of("url", url(), "secret", SECRET) : Map.of("url", url());
    }

    /** The body of a {@code PUT /api/v1/senders/{name}}. */
    public String senderJson() {
        return new ObjectMapper()
                .valueToTree(Map.of("type", type(), "settings", settings()))
                .toString();
    }

    /** From now on it reads each request and never answers. */
    public void hang() {
        behaviour = (request, exchange) -> held.add(exchange);
    }

    /** From now on it begins each answer and never ends it. */
    public void hangMidAnswer() {
        behaviour = (request, exchange) -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write('{');
            exchange.getResponseBody().flush();
            held.add(exchange);
        };
    }

    /** From now on it answers with its vendor's passing error, which for some is inside an HTTP 200. */
    public void answerErrors() {
        answer(vendor.busy().status(), Map.of(), request -> vendor.busy().body());
    }

    public void answer(int status, Map<String, String> headers, Function<Request, String> body) {
        behaviour = (request, exchange) -> {
            headers.forEach(exchange.getResponseHeaders()::set);
            reply(exchange, new Vendor.Answer(status, body.apply(request)));
        };
    }

    /** Behaves again, and hangs up on the requests that it was holding. */
    public void recover() {
        behaviour = this::judge;
        held.forEach(HttpExchange::close);
        held.clear();
    }

    /** All that came, whatever became of it. */
    public List<Request> requests() {
        return List.copyOf(requests);
    }

    /** Those that a real one would have shown. */
    public List<Request> accepted() {
        return List.copyOf(accepted);
    }

    /** Its answers to the requests that broke the vendor's rules. */
    public List<String> objections() {
        return List.copyOf(objections);
    }

    private void handle(HttpExchange exchange) throws IOException {
        Map<String, String> headers = new HashMap<>();
        exchange.getRequestHeaders()
                .forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values.get(0)));
        // The decoder throws on a character that was cut in two.
        String body = UTF_8.newDecoder()
                .decode(ByteBuffer.wrap(exchange.getRequestBody().readAllBytes()))
                .toString();
        Request request = new Request(nowMillis.getAsLong(), exchange.getRequestURI(), headers, body);
        // Chosen first, so that a test which has seen the request can no longer change its fate.
        Behaviour chosen = behaviour;
        requests.add(request);
        chosen.answer(request, exchange);
    }

    private synchronized void judge(Request request, HttpExchange exchange) throws IOException {
        Optional<Vendor.Answer> objection = vendor.objection(request, accepted);
        objection.ifPresentOrElse(answer -> objections.add(answer.body()), () -> accepted.add(request));
        if (objection.isPresent() && objection.get().status() == 429) {
            exchange.getResponseHeaders().set("Retry-After", "1");
        }
        reply(exchange, objection.orElse(vendor.success()));
    }

    private static void reply(HttpExchange exchange, Vendor.Answer answer) throws IOException {
        try (exchange) {
            byte[] body = answer.body().getBytes(UTF_8);
            exchange.getResponseHeaders().set("Connection", "close");
            exchange.sendResponseHeaders(answer.status(), body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
