package io.catamount.server.internal.catimport;

import io.catamount.analyzers.internal.services.ServiceReports;
import io.catamount.analyzers.internal.services.ServiceSelector;
import io.catamount.common.internal.KeyLength;
import io.catamount.common.internal.input.Doc;
import io.catamount.common.internal.input.FieldChecks;
import io.catamount.common.mask.Masker;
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
import io.catamount.server.internal.web.openapi.Param;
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

    /** The hour in which each action on a service was last audited. An entry for each hour imported would flood the log. */
    private final Map<List<String>, Long> auditedHours = new ConcurrentHashMap<>();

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
            List<Long> counted,

            @Doc("The hours that were imported with these labels.")
            List<Long> removable) {}

    @Doc(name = "ImportOutcome")
    private enum Outcome {
        IMPORTED,
        /** An earlier import stays. */
        PRESENT,
        /** This server's own numbers stay. */
        COUNTED,
        REMOVED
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
        routes.delete(PATH, Access.ADMIN, "removeImportedHour", "Removes what was imported of one hour of a service")
                .describe("An hour to which this server has added late calls stays as it is.")
                .params(QueryParameters.SERVICE)
                .params(Param.text("hour", "Its start, as epoch milliseconds or ISO-8601.")
                        .required())
                .answer(ImportResult.class, this::remove);
    }

    private ImportState state(QueryParameters parameters) {
        ServiceSelector wanted = parameters.takeServices();
        parameters.refuseOthers();
        long from = window.fromMillis();
        long to = window.toMillis();
        Map<String, List<List<Long>>> imported = new LinkedHashMap<>();
        List<Long> counted = new ArrayList<>();
        List<Long> removable = new ArrayList<>();
        if (!wanted.name().isEmpty()) {
            HourOwners owners = new HourOwners(wanted, reports, importer);
            for (ImportedReport report : ImportedReport.values()) {
                imported.put(
                        report.label(),
                        owners.imported(report, from, to).entrySet().stream()
                                .map(hour -> List.of(hour.getKey(), hour.getValue()))
                                .toList());
            }
            counted.addAll(owners.counted(from, to));
            removable.addAll(owners.removable(0, to));
        }
        return new ImportState(from, window.minutesFromMillis(), to, imported, counted, removable);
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
        if (outcome == Outcome.IMPORTED) {
            audit(request, "history.import", domain, body.hour());
        }
        return new ImportResult(outcome);
    }

    private ImportResult remove(ApiRequest request) {
        QueryParameters parameters = request.parameters();
        ServiceSelector wanted = parameters.takeService();
        long hour = parameters
                .takeTime("hour")
                .filter(millis -> millis == Resolution.HOUR.floor(millis))
                .orElseThrow(() -> new ProblemException(400, "The parameter hour must be the start of an hour."));
        parameters.refuseOthers();
        HourOwners owners = new HourOwners(wanted, reports, importer);
        if (owners.removable(hour, hour + 1).isEmpty()) {
            throw new ProblemException(
                    404,
                    "The hour from " + Instant.ofEpochMilli(hour) + " was not imported for " + owners.key.describe()
                            + ".");
        }
        if (!owners.remove(hour)) {
            return new ImportResult(Outcome.COUNTED);
        }
        audit(request, "history.remove", KeyLength.shorten(owners.key.toString()), hour);
        return new ImportResult(Outcome.REMOVED);
    }

    private void audit(ApiRequest request, String action, String domain, long hourMillis) {
        Long thisHour = Resolution.HOUR.floor(window.clock().millis());
        if (!thisHour.equals(auditedHours.put(List.of(action, domain), thisHour))) {
            request.audit(action, domain, "beginning with the hour from " + Instant.ofEpochMilli(hourMillis));
        }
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
