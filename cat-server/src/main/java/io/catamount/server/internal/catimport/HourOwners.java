package io.catamount.server.internal.catimport;

import io.catamount.analyzers.internal.services.ServiceDirectory;
import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.analyzers.internal.services.ServiceSelector;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.internal.engine.HistoryImporter;
import io.catamount.consumer.report.Caveat;
import io.catamount.consumer.report.ReportQuery;
import io.catamount.consumer.report.ReportResult;
import io.catamount.consumer.report.Reports;
import io.catamount.consumer.store.Resolution;
import io.catamount.server.internal.web.ProblemException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Tells whose numbers the store has for a service's hours: CAT's or this server's. It looks under every key that the
 * service's reports are read from, as an hour under two of them would be doubled. For one request.
 */
final class HourOwners {
    private static final long HOUR_MILLIS = Resolution.HOUR.millis();
    private static final Set<Caveat.Reason> STILL_COUNTING = Set.of(Caveat.Reason.LAGGING, Caveat.Reason.UNREACHABLE);

    /** The key that an import is stored under. */
    final ServiceKey key;

    /** The keys that an import with these labels may have been stored under. Those of other labels are not removed. */
    private final List<String> importedUnder;

    private final List<String> domains;
    private final HistoryImporter importer;
    private final Reports engine;

    /** With no label asked for, the service is the one that the plain name has become, if it has. */
    HourOwners(ServiceSelector wanted, ServiceReports reports, HistoryImporter importer) {
        this.importer = importer;
        engine = reports.engine();
        ServiceKey given = new ServiceKey(
                wanted.name(),
                wanted.environment().orElse(""),
                wanted.namespace().orElse(""));
        ServiceDirectory services = reports.services().with(given);
        ServiceKey latest = services.successorOf(given).orElse(given);
        key = wanted.environment().isEmpty() && wanted.namespace().isEmpty() ? latest : given;
        importedUnder = domainsOf(Stream.of(given, key));
        domains = domainsOf(Stream.concat(Stream.of(given, latest), services.predecessorsOf(latest).stream()));
    }

    private static List<String> domainsOf(Stream<ServiceKey> keys) {
        return keys.map(one -> KeyLength.shorten(one.toString())).distinct().toList();
    }

    /** The hours that were imported with these labels. */
    Set<Long> removable(long fromMillis, long toMillis) {
        Set<Long> hours = new TreeSet<>();
        for (ImportedReport report : ImportedReport.values()) {
            importedUnder.forEach(
                    domain -> hours.addAll(importer.importedHours(report.label(), domain, fromMillis, toMillis)
                            .keySet()));
        }
        return hours;
    }

    /** False if the hour stays, as the server's own calls are among the imported ones. */
    boolean remove(long hourMillis) {
        return importedUnder.stream().allMatch(domain -> importer.remove(domain, hourMillis));
    }

    /** The calls of each hour of the report that was imported. */
    Map<Long, Long> imported(ImportedReport report, long fromMillis, long toMillis) {
        Map<Long, Long> counts = new TreeMap<>();
        domains.forEach(domain -> importer.importedHours(report.label(), domain, fromMillis, toMillis)
                .forEach((hour, count) -> counts.merge(hour, count, Long::sum)));
        return counts;
    }

    /** The hours in which this server counted the service, as far as that is saved. */
    Set<Long> counted(long fromMillis, long toMillis) {
        Set<Long> counted = new TreeSet<>();
        for (ImportedReport report : ImportedReport.values()) {
            for (String domain : domains) {
                // In this order, so that an import in between is not taken for counting.
                Set<Long> stored = new HashSet<>(importer.storedHours(report.label(), domain, fromMillis, toMillis));
                stored.removeAll(importer.importedHours(report.label(), domain, fromMillis, toMillis)
                        .keySet());
                counted.addAll(stored);
            }
        }
        return counted;
    }

    /** The same for one hour, saved or not. Trees of a recent hour may still wait to be counted, and it then throws. */
    boolean hasCounted(long hourMillis, boolean recent) {
        for (ImportedReport report : ImportedReport.values()) {
            for (String domain : domains) {
                ReportResult result = engine.query(
                        report.label(), new ReportQuery(domain, hourMillis, hourMillis + HOUR_MILLIS, Map.of()));
                long imported = importer.importedHours(report.label(), domain, hourMillis, hourMillis + 1)
                        .getOrDefault(hourMillis, 0L);
                if (imported == 0 && !result.rows().isEmpty()) {
                    return true;
                }
                for (Caveat caveat : result.caveats()) {
                    if (caveat.reason() == Caveat.Reason.STORE_DOWN
                            || (recent && STILL_COUNTING.contains(caveat.reason()))) {
                        throw new ProblemException(
                                503,
                                "busy",
                                "The server cannot tell yet whether it counted that hour itself. " + caveat.message());
                    }
                }
            }
        }
        return false;
    }
}
