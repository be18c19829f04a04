package io.catamount.server.internal.catimport;

import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.analyzers.internal.services.ServiceSelector;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.internal.input.FieldChecks;
import io.catamount.common.mask.Masker;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.internal.engine.HistoryImporter;
import io.catamount.consumer.internal.history.ImportedHour;
import io.catamount.consumer.names.NameRules;
import io.catamount.consumer.store.Resolution;
import io.catamount.server.internal.web.Access;
import io.catamount.server.internal.web.Api;
import io.catamount.server.internal.web.ApiRequest;
import io.catamount.server.internal.web.ProblemException;
import io.catamount.server.internal.web.QueryParameters;
import io.catamount.server.internal.web.RouteRegistry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;

/** {@code /api/v1/imports}. */
public final class ImportApi implements Api {
    private static final String PATH = "/api/v1/imports";

    private final HistoryImporter importer;
    private final ServiceReports reports;
    private final ImportWindow window;
    private final Masker masker;
    private final LongFunction<NameRules> names;
    private final int maxDomains;

    /** The hour in which each service's import was last audited. An entry for each hour imported would flood the log. */
    private final Map<ServiceKey, Long> auditedHours = new ConcurrentHashMap<>();

    private record ImportState(
            @Doc("The oldest hour that is kept. " + Doc.TIME)
            long from,

            @Doc("The oldest hour whose minutes are kept. " + Doc.TIME)
            long minutesFrom,

            @Doc("The first hour that is not over. " + Doc.TIME)
            long to,

            @Doc("By report: pairs of an imported hour and its calls.")
            Map<String, List<List<Long>>> imported,

            @Doc("The hours in which this server counted the service.")
            List<Long> counted) {}

    @Doc(name = "ImportOutcome")
    private enum Outcome {
        IMPORTED,
        /** An earlier import stays. */
        PRESENT,
        /** This server's own numbers stay. */
        COUNTED
    }

    private record ImportResult(Outcome outcome) {}

    public ImportApi(
            HistoryImporter importer,
            ServiceReports reports,
            ImportWindow window,
            Masker masker,
            LongFunction<NameRules> names,
            int maxDomains) {
        this.importer = importer;
        this.reports = reports;
        this.window = window;
        this.masker = masker;
        this.names = names;
        this.maxDomains = maxDomains;
    }

    @Override
    public void mount(RouteRegistry routes) {
        routes.get(PATH, Access.ADMIN, "imports", "Which hours can be imported from CAT, and which a service has")
                .params(QueryParameters.SERVICES)
                .answer(ImportState.class, request -> state(request.parameters()));
        routes.post(PATH, Access.ADMIN, "importHour", "Stores one hour of a report that CAT counted")
                .describe("An hour that was imported before, or that this server counted itself, stays as it is.")
                .largeBody()
                .answer(ImportBody.class, ImportResult.class, this::add);
    }

    private ImportState state(QueryParameters parameters) {
        ServiceSelector wanted = parameters.takeServices();
        parameters.refuseOthers();
        long from = window.fromMillis();
        long to = window.toMillis();
        Map<String, List<List<Long>>> imported = new LinkedHashMap<>();
        List<Long> counted = new ArrayList<>();
        if (!wanted.name().isEmpty()) {
            HourOwners owners = new HourOwners(wanted, reports, importer);
            for (ImportBody.Report report : ImportBody.Report.values()) {
                imported.put(
                        report.label(),
                        owners.imported(report, from, to).entrySet().stream()
                                .map(hour -> List.of(hour.getKey(), hour.getValue()))
                                .toList());
            }
            counted.addAll(owners.counted(from, to));
        }
        return new ImportState(from, window.minutesFromMillis(), to, imported, counted);
    }

    private ImportResult add(ApiRequest request, ImportBody body) {
        FieldChecks.requiredText("domain", body.domain());
        ImportChecker.check(body);
        requireInWindow(body.hour());
        HourOwners owners = new HourOwners(
                new ServiceSelector(body.domain(), body.environment(), body.namespace()), reports, importer);
        String domain = KeyLength.shorten(owners.key.toString());
        List<String> known = reports.domains();
        if (known.size() >= maxDomains && !known.contains(domain)) {
            throw new ProblemException(400, "capped", "The server has " + maxDomains + " domains; raise max-domains.");
        }
        long now = window.clock().millis();
        boolean recent = now - body.hour() < Resolution.DAY.millis();
        Outcome outcome = earlierImport(owners, body)
                .or(() -> owners.hasCounted(body.hour(), recent) ? Optional.of(Outcome.COUNTED) : Optional.empty())
                .or(() -> importer.add(convert(body, domain), () -> earlierImport(owners, body)))
                .orElse(Outcome.IMPORTED);
        Long thisHour = Resolution.HOUR.floor(now);
        if (outcome == Outcome.IMPORTED && !thisHour.equals(auditedHours.put(owners.key, thisHour))) {
            request.audit(
                    "history.import", domain, "beginning with the hour from " + Instant.ofEpochMilli(body.hour()));
        }
        return new ImportResult(outcome);
    }

    private void requireInWindow(long hourMillis) {
        String hour = "The hour from " + Instant.ofEpochMilli(hourMillis);
        if (hourMillis < window.fromMillis()) {
            throw new ProblemException(
                    400,
                    "expired",
                    hour + " is older than reports are kept, which is from " + Instant.ofEpochMilli(window.fromMillis())
                            + "; see report-retention and disk-cap.");
        }
        if (hourMillis >= window.toMillis()) {
            throw new ProblemException(400, "unfinished", hour + " has not been over for five minutes.");
        }
    }

    private ImportedHour convert(ImportBody body, String domain) {
        return new ImportConverter(body, new ImportedNames(masker, names.apply(Long.MAX_VALUE)))
                .convert(domain, body.hour() >= window.minutesFromMillis());
    }

    /** An hour that was imported empty may still be filled. */
    private static Optional<Outcome> earlierImport(HourOwners owners, ImportBody body) {
        Long calls =
                owners.imported(body.report(), body.hour(), body.hour() + 1).get(body.hour());
        return calls != null && (calls > 0 || body.rows().isEmpty()) ? Optional.of(Outcome.PRESENT) : Optional.empty();
    }
}
