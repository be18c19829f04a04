package io.catamount.catctl;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** What the commands about a domain and a range share. */
abstract class DomainCommand extends QueryCommand {
    private static final Pattern LENGTH_OF_TIME = Pattern.compile("([1-9]\\d{0,5})([mhd])");
    private static final int DOMAINS_SUGGESTED = 30;

    @Option(names = "--domain", paramLabel = "DOMAIN", description = "The application.")
    @Nullable
    String domain;

    @Option(names = "--from", paramLabel = "TIME", description = "Epoch milliseconds, or as 2026-01-31T09:00Z.")
    @Nullable
    String from;

    @Option(names = "--to", paramLabel = "TIME", description = "The end, not included.")
    @Nullable
    String to;

    @Option(names = "--last", paramLabel = "LENGTH", description = "Up to now, such as 15m, 6h or 7d.")
    @Nullable
    String last;

    @Option(names = "--period", paramLabel = "PERIOD", description = "This hour, day, week or month.")
    @Nullable
    String period;

    @Option(names = "--date", paramLabel = "DATE", description = "The period of another date, such as 2026-01-31.")
    @Nullable
    String date;

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            description = "The calendar, as Asia/Shanghai or +08:00. Default: UTC.")
    @Nullable
    String zone;

    @Option(
            names = "--compare",
            paramLabel = "WITH",
            description = "previous, or the same range a day, week or month earlier.")
    @Nullable
    String compare;

    @Option(names = "--compare-from", paramLabel = "TIME", description = "The start of any earlier range.")
    @Nullable
    String compareFrom;

    @Option(names = "--compare-to", paramLabel = "TIME", description = "Its end.")
    @Nullable
    String compareTo;

    /** The parameters for the domain and the ranges. */
    final StringJoiner query() {
        StringJoiner query = new StringJoiner("&");
        if (last == null) {
            add(query, "from", from);
            add(query, "to", to);
        } else if (from != null || to != null || period != null) {
            throw usage("give either --last, --period, or --from and --to");
        } else {
            // Reports go by whole minutes, and the one under way is the last of them.
            Instant end = Instant.now().truncatedTo(ChronoUnit.MINUTES).plus(Duration.ofMinutes(1));
            add(query, "from", end.minus(lengthOf(last)).toString());
            add(query, "to", end.toString());
        }
        add(query, "domain", domain);
        add(query, "period", period);
        add(query, "date", date);
        add(query, "zone", zone);
        add(query, "compare", compare);
        add(query, "compareFrom", compareFrom);
        add(query, "compareTo", compareTo);
        return query;
    }

    /** Only the server knows which reports need a domain. */
    final ApiClient.Answer askingForDomain(ApiClient api, Supplier<ApiClient.Answer> question) {
        try {
            return question.get();
        } catch (Failure e) {
            if (domain == null && String.valueOf(e.getMessage()).contains("domain is required")) {
                throw usage("give --domain; " + suggestDomains(api));
            }
            throw e;
        }
    }

    /** An empty answer may only mean a misspelt name. */
    final void checkDomainExists(ApiClient api) {
        if (domain != null
                && !api.get("domains").json().findValuesAsText("name").contains(domain)) {
            throw usage("no domain is named \"" + domain + "\"; " + suggestDomains(api));
        }
    }

    private Duration lengthOf(String text) {
        Matcher length = LENGTH_OF_TIME.matcher(text);
        if (!length.matches()) {
            throw usage("--last must be like 15m, 6h or 7d, not \"" + text + "\"");
        }
        long amount = Long.parseLong(length.group(1));
        return switch (length.group(2)) {
            case "m" -> Duration.ofMinutes(amount);
            case "h" -> Duration.ofHours(amount);
            default -> Duration.ofDays(amount);
        };
    }

    private static String suggestDomains(ApiClient api) {
        List<String> names = api.get("domains").json().findValuesAsText("name");
        if (names.isEmpty()) {
            return "none has reported yet";
        }
        int shown = Math.min(names.size(), DOMAINS_SUGGESTED);
        return "the server has " + String.join(", ", names.subList(0, shown))
                + (shown == names.size() ? "" : " and " + (names.size() - shown) + " more that catctl domains lists");
    }

    static void add(StringJoiner query, String parameter, @Nullable String value) {
        if (value != null) {
            query.add(ApiClient.escape(parameter) + "=" + ApiClient.escape(value));
        }
    }

    final ParameterException usage(String message) {
        return new ParameterException(spec.commandLine(), message);
    }
}
