package io.catamount.server.internal.plugins;

import static java.util.Objects.requireNonNull;

import io.catamount.server.alert.Notification;
import io.catamount.server.alert.SenderType;
import io.catamount.server.dispatch.RateLimit;
import io.catamount.server.dispatch.Sender;
import java.util.List;
import java.util.Map;

/** A plug-in's type of sender, whose name, settings and limits are read and checked once, as the jar loads. */
record CheckedSenderType(String name, List<Setting> settings, List<RateLimit> rateLimits, SenderType plugin)
        implements SenderType {

    static SenderType of(SenderType plugin) {
        String name = requireNonNull(plugin.name(), "name() gave null");
        if (!name.matches("[a-z0-9-]{1,64}")) {
            throw new IllegalArgumentException("the sender type \"" + name
                    + "\" must be named with up to 64 lower-case letters, digits and dashes");
        }
        return new CheckedSenderType(
                name,
                List.copyOf(requireNonNull(plugin.settings(), "settings() gave null")),
                List.copyOf(requireNonNull(plugin.rateLimits(), "rateLimits() gave null")),
                plugin);
    }

    @Override
    public Sender<Notification> create(String sender, Map<String, String> given) {
        return plugin.create(sender, given);
    }
}
