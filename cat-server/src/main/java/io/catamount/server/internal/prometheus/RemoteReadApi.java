package io.catamount.server.internal.prometheus;

import com.google.protobuf.InvalidProtocolBufferException;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.common.internal.MemoryPlan;
import io.catamount.common.time.Clock;
import io.catamount.consumer.internal.engine.HistoryImporter;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import io.catamount.consumer.report.BadQueryException;
import io.catamount.consumer.store.Resolution;
import io.catamount.server.internal.prometheus.schema.Query;
import io.catamount.server.internal.prometheus.schema.ReadRequest;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.HandlerPool;
import io.catamount.server.internal.web.Response;
import io.catamount.server.internal.web.RouteRegistry;

/** {@code POST /api/v1/prometheus/read}. */
public final class RemoteReadApi implements Api {
    private static final String PROTOBUF = "application/x-protobuf";
    private static final int MAX_REQUEST_BYTES = 1 << 20;
    private static final int MAX_QUERIES = 100;

    private final ServiceReports reports;
    private final HistoryImporter importer;
    private final RetentionWatermarks watermarks;
    private final MemoryPlan memory;
    private final Clock clock;

    public RemoteReadApi(
            ServiceReports reports,
            HistoryImporter importer,
            RetentionWatermarks watermarks,
            MemoryPlan memory,
            Clock clock) {
        this.reports = reports;
        this.importer = importer;
        this.watermarks = watermarks;
        this.memory = memory;
        this.clock = clock;
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.post("/api/v1/prometheus/read", Access.VIEWER, "prometheusRead", "The reports as series, for Prometheus")
                .describe(
                        "Prometheus's remote read. The body is a ReadRequest in Snappy's block format. It changes nothing.")
                .returns("A ReadResponse of samples, in Snappy's block format.")
                .produces(PROTOBUF)
                .readOnly(HandlerPool.REMOTE_READS)
                .respondToBytes(PROTOBUF, (request, body) -> {
                    request.parameters().refuseOthers();
                    return Response.of(PROTOBUF, answer(parse(body))).withHeader("Content-Encoding", "snappy");
                });
    }

    private static ReadRequest parse(byte[] body) {
        ReadRequest request;
        try {
            request = ReadRequest.parseFrom(SnappyBlock.decompress(body, MAX_REQUEST_BYTES));
        } catch (InvalidProtocolBufferException e) {
            throw new BadQueryException("the body is no ReadRequest of Prometheus's remote read");
        }
        if (request.getAcceptedResponseTypesCount() > 0
                && !request.getAcceptedResponseTypesList().contains(ReadRequest.ResponseType.SAMPLES)) {
            throw new BadQueryException("the request must accept the response type SAMPLES");
        }
        if (request.getQueriesCount() > MAX_QUERIES) {
            throw new BadQueryException("a request has at most " + MAX_QUERIES + " queries");
        }
        return request;
    }

    private byte[] answer(ReadRequest request) {
        ReadBudget budget = new ReadBudget(memory.remoteReadBytes(), clock);
        ReadResponseWriter response = new ReadResponseWriter();
        ReadTimeline.Kept kept =
                new ReadTimeline.Kept(watermarks.of(Resolution.HOUR), watermarks.of(Resolution.MINUTE), clock.millis());
        for (Query query : request.getQueriesList()) {
            new SeriesFinder(reports, importer, query, kept, budget).find(response::add);
            response.endResult();
        }
        return response.finish();
    }
}
