package io.catamount.catctl;

import java.util.List;
import java.util.StringJoiner;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** What the commands about a domain and a range share. */
abstract class DomainCommand extends QueryCommand {
    private static final int DOMAINS_SUGGESTED = 30;

    @Option(names = "--domain", paramLabel = "DOMAIN", description = "The application.")
    @Nullable
    String domain;

    @Mixin
    LabelOptions labels = new LabelOptions();

    @Mixin
    TimeRangeOptions range = new TimeRangeOptions();

    final StringJoiner queryOfDomain() {
        StringJoiner query = new StringJoiner("&");
        add(query, "domain", domain);
        labels.addTo(query);
        return query;
    }

    /** The parameters for the domain and the range. */
    final StringJoiner query() {
        StringJoiner query = queryOfDomain();
        range.addTo((parameter, value) -> add(query, parameter, value), spec.commandLine());
        return query;
    }

    /** Only the server knows which reports need a domain. */
    final ApiClient.Answer askingForDomain(ApiClient api, Supplier<ApiClient.Answer> question) {
        try {
            return question.get();
        } catch (CommandException e) {
            if (domain == null && String.valueOf(e.getMessage()).contains("domain is required")) {
                throw usage("give --domain; " + suggestDomains(api));
            }
            throw e;
        }
    }

    /** An empty answer may only mean a misspelt name. */
    final void checkDomainExists(ApiClient api) {
        if (domain != null
                && api.get("domains")
                        .json()
                        .path("domains")
                        .valueStream()
                        .noneMatch(
                                known -> ServiceLabels.keyOf(known.path("name").asText(), known)
                                        .isCalled(domain))) {

            throw usage("no domain is named \"" + domain + "\"; " + suggestDomains(api));
        }
    }

    private static String suggestDomains(ApiClient api) {
        List<String> names = DomainsCommand.namesIn(api.get("domains").json());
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
