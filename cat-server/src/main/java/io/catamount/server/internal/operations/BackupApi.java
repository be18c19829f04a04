package io.catamount.server.internal.operations;

import io.catamount.consumer.store.StoreException;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.HandlerPool;
import io.catamount.server.internal.web.HttpListener;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.RouteRegistry;
import io.catamount.store.internal.PortableStore;
import io.catamount.store.internal.backup.BackupStream;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.BooleanSupplier;

/** {@code /api/v1/backup}. The checkpoint returns whether all that has been counted is now in the store. */
record BackupApi(PortableStore store, BooleanSupplier checkpoint) implements Api {
    private static final long STALL_SECONDS = 60;

    @Override
    public void mount(RouteRegistry routes) {
        routes.get("/api/v1/backup", Access.ADMIN, "backup", "The whole store at one moment, for catctl restore")
                .returns("The backup. One that fails midway ends with a broken connection.")
                .on(HandlerPool.DOWNLOADS)
                .produces("application/octet-stream")
                .handle(this::send);
    }

    private void send(ApiRequest call) {
        call.parameters().refuseOthers();
        HttpServerResponse response = call.request()
                .response()
                .putHeader("Content-Type", "application/octet-stream")
                .putHeader("Cache-Control", "no-store");
        if (!call.request().method().equals(HttpMethod.HEAD)) {
            if (!checkpoint.getAsBoolean()) {
                throw new ProblemException(
                        503,
                        "store",
                        "The latest counts could not be saved, or a server of the cluster does not answer, so no backup was made. See /api/v1/state.");
            }
            // Audited, as a backup holds senders' secrets and passwords' hashes.
            call.audit("store.backup", "", "");
            try {
                BackupStream.write(store, new ResponseStream(response));
            } catch (IOException | StoreException e) {
                if (!response.headWritten()) {
                    throw new ProblemException(503, "store", "No backup was made: " + e.getMessage());
                }
                response.reset();
                return;
            }
        }
        response.end();
    }

    /** Each write waits for the socket, so a slow reader holds only one buffer. */
    private static final class ResponseStream extends OutputStream {
        private final HttpServerResponse response;

        ResponseStream(HttpServerResponse response) {
            this.response = response;
        }

        @Override
        public void write(int one) throws IOException {
            write(new byte[] {(byte) one}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int from, int length) throws IOException {
            if (!response.headWritten()) {
                response.setChunked(true);
            }
            HttpListener.await(response.write(Buffer.buffer(length).appendBytes(bytes, from, length)), STALL_SECONDS);
        }
    }
}
