package io.catamount.catctl;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

@Command(name = "report", description = "Show a domain's report as a table; by default, for the last hour.")
final class ReportCommand extends QueryCommand {
    private static final Pattern LENGTH_OF_TIME = Pattern.compile("([1-9]\\d{0,5})([mhd])");
    private static final int DOMAINS_SUGGESTED = 30;

    @Parameters(arity = "0..1", paramLabel = "REPORT", description = "transaction (the default), event, state, ...")
    String report = "transaction";

    @Option(names = "--domain", paramLabel = "DOMAIN", description = "The application. Required.")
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

    @Option(names = "--type", paramLabel = "TYPE", description = "Only this type, with a row for each name.")
    @Nullable
    String type;

    @Option(names = "--name", paramLabel = "NAME", description = "Only this name.")
    @Nullable
    String name;

    @Option(names = "--host", paramLabel = "HOST", description = "Only this host.")
    @Nullable
    String host;

    @Option(names = "--by", paramLabel = "KEY", description = "A row for each type, name or host.")
    @Nullable
    String by;

    @Override
    ApiClient.Answer ask(ApiClient api) {
        StringJoiner query = new StringJoiner("&");
        addRange(query);
        if (domain == null) {
            throw usage("give --domain; " + suggestDomains(api));
        }
        add(query, "domain", domain);
        add(query, "type", type);
        add(query, "name", name);
        add(query, "host", host);
        add(query, "by", by);
        ApiClient.Answer answer = api.get("reports/" + ApiClient.escape(report) + "?" + query);
        if (answer.json().path("rows").isEmpty()
                && !api.get("domains").json().findValuesAsText("name").contains(domain)) {
            throw usage("no domain is named \"" + domain + "\"; " + suggestDomains(api));
        }
        return answer;
    }

    @Override
    List<String> render(JsonNode answer) {
        return ReportView.render(report, answer);
    }

    private void addRange(StringJoiner query) {
        if (last == null) {
            add(query, "from", from);
            add(query, "to", to);
        } else if (from != null || to != null) {
            throw usage("give either --last, or --from and --to");
        } else {
            // Reports go by whole minutes, and the one under way is the last of them.
            Instant end = Instant.now().truncatedTo(ChronoUnit.MINUTES).plus(Duration.ofMinutes(1));
            add(query, "from", end.minus(lengthOf(last)).toString());
            add(query, "to", end.toString());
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

    private static void add(StringJoiner query, String parameter, @Nullable String value) {
        if (value != null) {
            query.add(parameter + "=" + ApiClient.escape(value));
        }
    }

    private ParameterException usage(String message) {
        return new ParameterException(spec.commandLine(), message);
    }
}
