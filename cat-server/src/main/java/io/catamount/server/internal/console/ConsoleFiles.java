package io.catamount.server.internal.console;

import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.GzipEncoder;
import io.catamount.server.internal.web.HandlerPool;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.RouteBuilder;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.server.internal.web.openapi.Param;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import java.util.zip.Deflater;

/** {@code /} and {@code /console/…}, from the class path. They hold no data, so anyone may have them. */
public final class ConsoleFiles implements Api {
    private static final Pattern NAME = Pattern.compile("\\w[\\w-]{0,99}\\.(\\w+)");
    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "svg", "image/svg+xml");

    @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
    private record File(String type, String tag, byte[] plain, byte[] gzipped) {}

    /** Only files that exist get in, so it is no larger than the console. */
    private final Map<String, File> loaded = new ConcurrentHashMap<>();

    @Override
    public void mount(RouteRegistry routes) {
        cached(routes.get("/", Access.OPEN, "console", "The console's page"))
                .produces("text/html")
                .handle(request -> serve(request.context(), "index.html"));
        cached(routes.get("/console/:name", Access.OPEN, "consoleFile", "One of the console's files"))
                .params(Param.text("name", "").example("icon.svg"))
                .produces("text/html")
                .produces("text/javascript")
                .produces("text/css")
                .produces("image/svg+xml")
                .handle(request -> serve(request.context(), request.pathParam("name")));
    }

    /** It keeps off the query threads: the page must load while they are busy, and strangers must not fill them. */
    private static RouteBuilder cached(RouteBuilder route) {
        return route.on(HandlerPool.EVENT_LOOP)
                .returns("With an ETag.")
                .extend("responses: {'304': {description: The ETag still holds.}}");
    }

    private void serve(RoutingContext call, String name) {
        File known = loaded.get(name);
        Future<File> file =
                known != null ? Future.succeededFuture(known) : call.vertx().executeBlocking(() -> load(name), false);
        file.onSuccess(found -> send(call, found)).onFailure(call::fail);
    }

    private File load(String name) throws IOException {
        Matcher parts = NAME.matcher(name);
        String type = parts.matches() ? TYPES.get(parts.group(1)) : null;
        try (InputStream in = type == null ? null : ConsoleFiles.class.getResourceAsStream("/console/" + name)) {
            if (type == null || in == null) {
                throw new ProblemException(404, "The console has no file \"" + name + "\".");
            }
            byte[] plain = in.readAllBytes();
            CRC32C checksum = new CRC32C();
            checksum.update(plain);
            String tag = "\"" + Long.toHexString(checksum.getValue()) + "-" + plain.length + "\"";
            File file = new File(type, tag, plain, GzipEncoder.compress(plain, Deflater.BEST_COMPRESSION));
            loaded.put(name, file);
            return file;
        }
    }

    private static void send(RoutingContext call, File file) {
        // The tag is weak, as both encodings share it.
        HttpServerResponse response = call.response()
                .putHeader("ETag", "W/" + file.tag())
                .putHeader("Cache-Control", "no-cache")
                .putHeader("Vary", "Accept-Encoding");
        if (String.valueOf(call.request().getHeader("If-None-Match")).contains(file.tag())) {
            response.setStatusCode(304).end();
            return;
        }
        boolean gzip = GzipEncoder.isAccepted(call.request());
        if (gzip) {
            response.putHeader("Content-Encoding", "gzip");
        }
        response.putHeader("Content-Type", file.type()).end(Buffer.buffer(gzip ? file.gzipped() : file.plain()));
    }
}
