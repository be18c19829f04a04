package io.catamount.alerting.internal.sender.types;

import io.catamount.server.alert.Alert;
import io.catamount.server.alert.Notification;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The people whom a chat message mentions. They come from the sender's settings alone, and only while an alert fires. */
record ChatMentions(List<String> names) {
    static final String EVERYONE = "all";

    private static final int MAX_NAMES = 20;

    static ChatMentions of(Map<String, String> settings) {
        List<String> names = Pattern.compile("[,;，；、\\s]+")
                .splitAsStream(settings.getOrDefault("mention", ""))
                .filter(name -> !name.isEmpty())
                .map(name -> name.matches("(?i)@?all") ? EVERYONE : name)
                .toList();
        if (names.size() > MAX_NAMES || !names.stream().allMatch(name -> name.matches("[\\w.+-]{1,64}"))) {
            throw new BadSettingException(
                    "mention",
                    "The setting mention must be \"all\", or up to " + MAX_NAMES + " ids with commas between.");
        }
        return new ChatMentions(names);
    }

    List<String> in(Notification notification) {
        return notification.alerts().stream().anyMatch(alert -> alert.status() == Alert.Status.FIRING)
                ? names
                : List.of();
    }
}
