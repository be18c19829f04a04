package io.catamount.server.internal.bootstrap;

import io.catamount.analyzers.internal.caveats.CaveatSource;
import io.catamount.analyzers.internal.live.LiveSource;
import io.catamount.consumer.internal.engine.HistoryImporter;
import io.catamount.consumer.internal.retention.RetentionWatermarks;
import io.catamount.consumer.internal.scan.LogScanner;
import io.catamount.consumer.internal.trace.TraceSource;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.store.Store;
import io.catamount.otlp.internal.intake.OtlpSink;
import io.catamount.server.internal.accounts.AccountService;
import io.catamount.server.internal.cluster.ClusterLink;
import io.catamount.server.internal.flowcontrol.LimitPusher;
import io.catamount.server.internal.flowcontrol.LimitRepository;
import io.catamount.server.internal.ingest.IngestFeature;
import io.catamount.server.internal.operations.OperationsFeature;
import io.catamount.server.internal.outages.OutageHistory;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** The part of the {@link Wiring} that differs between one server and a cluster: the log, and who counts it. */
interface Backend extends IngestFeature.Destination, OperationsFeature.StateSource {
    /** The features that are made after the backend, and that it must call. */
    record Features(
            AccountService accounts,
            LimitRepository limits,
            LimitPusher pusher,
            IngestFeature ingest,
            LeaderServices.Parts leaderServices) {}

    /** The store, for what every server keeps in memory. */
    Store documents();

    RetentionWatermarks watermarks();

    @Override
    OutageHistory outages();

    /** Caveats for trees that were received and are not in the log yet. */
    default CaveatSource heldBack() {
        return (analyzer, domain, fromMillis, toMillis) -> List.of();
    }

    Reports reports();

    HistoryImporter newHistoryImporter();

    TraceSource traces();

    LogScanner scanner();

    LiveSource live();

    /** Empty for one server alone. */
    Optional<ClusterLink> link();

    LimitPusher.PeerServers instancesElsewhere();

    /** Returns where OTLP goes. */
    OtlpSink start(Features features) throws IOException;
}
