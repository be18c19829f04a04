package io.catamount.server.internal.settings;

import io.catamount.common.internal.CidrRange;
import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.internal.access.Glob;
import io.netty.util.NetUtil;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives an environment and a namespace to the services whose clients name none. The first entry that matches decides. Immutable. */
public final class EnvironmentMap {
    private static final int MAX_ENTRIES = 1_000;
    private static final String FORM =
            "entries such as pay-*=production/payments, 10.1.0.0/16=staging or shop@10.2.0.0/16=test";

    private final List<Entry> entries;

    private record Entry(Glob domain, @Nullable CidrRange network, String environment, String namespace) {}

    private EnvironmentMap(List<Entry> entries) {
        this.entries = entries;
    }

    public static EnvironmentMap parse(String text) {
        List<String> items = ValueParsers.items(text);
        ValueParsers.require(items.size() <= MAX_ENTRIES, "at most " + MAX_ENTRIES + " entries");
        return new EnvironmentMap(items.stream().map(EnvironmentMap::parseEntry).toList());
    }

    private static Entry parseEntry(String item) {
        int equals = item.lastIndexOf('=');
        String[] labels = item.substring(equals + 1).split("/", -1);
        ValueParsers.require(
                equals > 0 && labels.length <= 2 && !String.join("", labels).isBlank(), FORM);
        String match = item.substring(0, equals).strip();
        int at = match.lastIndexOf('@');
        boolean onlyNetwork = at < 0 && match.matches("[\\d.]+\\.[\\d./]+|[\\p{XDigit}]*:[\\p{XDigit}:./]*");
        return new Entry(
                new Glob(
                        onlyNetwork
                                ? "*"
                                : at < 0 ? match : match.substring(0, at).strip()),
                onlyNetwork || at >= 0
                        ? ValueParsers.network(match.substring(at + 1).strip())
                        : null,
                labels[0],
                labels.length > 1 ? labels[1] : "");
    }

    public boolean isEmpty() {
        return entries.isEmpty();
    }

    /** The host is the one that the client reports. A label that the client gave stays. */
    public String domainOf(String domain, String host) {
        ServiceKey given = ServiceKey.parse(domain);
        if (given.isAll() || !given.environment().isEmpty()) {
            return domain;
        }
        byte[] address = NetUtil.createByteArrayFromIpAddressString(host);
        for (Entry entry : entries) {
            if (entry.domain.matches(given.name())
                    && (entry.network == null || (address != null && entry.network.contains(address)))) {
                return new ServiceKey(
                                given.name(),
                                entry.environment,
                                given.namespace().isEmpty() ? entry.namespace : given.namespace())
                        .toString();
            }
        }
        return domain;
    }
}
