package io.catamount.alerting.internal.sender.types;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.Map;
import java.util.Optional;

/** The settings {@code username} and {@code password}, which go together. */
record SenderCredentials(String username, String password) {
    static Optional<SenderCredentials> of(Map<String, String> settings) {
        String username = settings.get("username");
        String password = settings.get("password");
        if (username != null && password == null) {
            throw new BadSettingException("password", "The setting username needs a password.");
        }
        return username == null || password == null
                ? Optional.empty()
                : Optional.of(new SenderCredentials(username, password));
    }

    String basicAuthorization() {
        return "Basic " + Base64.getEncoder().encodeToString((username + ":" + password).getBytes(UTF_8));
    }

    @Override
    public String toString() {
        return username;
    }
}
