package io.catamount.alerting.internal.sender.types;

import io.catamount.common.time.Clock;
import io.catamount.server.alert.SenderType;
import io.catamount.server.dispatch.DeliveryPolicy;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocketFactory;

/** The sender types that a server offers: the built-in ones, and then its plug-ins'. Immutable. */
public final class SenderTypes {
    /** A plug-in may not take these. */
    public static final List<String> BUILT_IN_NAMES =
            builtIn(Clock.SYSTEM).stream().map(SenderType::name).toList();

    private final Map<String, SenderType> byName = new LinkedHashMap<>();

    public SenderTypes(List<SenderType> pluginTypes, Clock clock) {
        Stream.concat(builtIn(clock).stream(), pluginTypes.stream()).forEach(type -> byName.put(type.name(), type));
    }

    /** A new built-in type is a class in this package and a line here. The console makes its form from its settings. */
    private static List<SenderType> builtIn(Clock clock) {
        JsonHttpClient http = new JsonHttpClient();
        return List.of(
                new WebhookType(http, clock),
                new AlertmanagerType(http, clock),
                new PagerDutyType(http),
                new SlackType(http),
                new DingTalkType(http, clock),
                new WeComType(http),
                new FeishuType(http, clock),
                new SmtpType(() -> (SSLSocketFactory) SSLSocketFactory.getDefault()));
    }

    public List<SenderType> all() {
        return List.copyOf(byName.values());
    }

    /** Throws an IllegalArgumentException that lists the types if there is none of this name. */
    public SenderType named(String name) {
        SenderType type = byName.get(name);
        if (type == null) {
            throw new IllegalArgumentException("There is no type of sender \"" + name + "\". There are: "
                    + String.join(", ", byName.keySet()) + ".");
        }
        return type;
    }

    /** Mail and plug-ins may need several exchanges, and get three times as long. The type's plug-in may be gone. */
    public DeliveryPolicy policyOf(String name, Duration httpTimeout) {
        SenderType type = byName.get(name);
        boolean isHttp = BUILT_IN_NAMES.contains(name) && !(type instanceof SmtpType);
        return DeliveryPolicy.standard(
                httpTimeout.multipliedBy(isHttp ? 1 : 3), type == null ? List.of() : type.rateLimits());
    }

    /** Whether its receiver holds alerts as firing, and so must be reminded of them and told when they end. */
    public boolean holdsAlerts(String name) {
        return byName.get(name) instanceof AlertmanagerType;
    }
}
