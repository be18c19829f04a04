package io.catamount.consumer.internal.engine;

import io.catamount.common.internal.MemoryPlan;
import io.catamount.consumer.internal.retention.RetentionPolicy;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.report.ReportLimits;
import java.time.Duration;
import java.util.function.LongFunction;

/**
 * How an engine counts.
 *
 * @param node the server's number, which keeps the ids of its report parts apart from other servers'
 * @param threads the size of the pool on which the built-in analyzers run
 * @param names the name rules for trees received at a given time
 */
public record EngineSettings(
        int node,
        MessageAnalyzerManager analyzers,
        int threads,
        ReportLimits limits,
        LongFunction<NameRules> names,
        Duration checkpointInterval,
        RetentionPolicy retention,
        MemoryPlan memory) {}
