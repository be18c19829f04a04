package io.catamount.alerting.internal.sender;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Takes a sender's secrets out of a text, in the forms in which a receiver or an exception may echo them. */
final class SecretRedactor {
    /** Shorter parts of a URL are words such as "hook" or "v2", and no tokens. */
    private static final int SHORTEST_PART = 6;

    private static final Pattern SIGNATURE = Pattern.compile("(?i)(\\bsign\\W{1,5})[\\w%+/=\\\\]{40,}");

    private final List<Pattern> forms;

    SecretRedactor(StoredSender sender) {
        Set<String> secrets = new HashSet<>(sender.secrets().values());
        for (String secret : sender.secrets().values()) {
            if (secret.matches("(?i)https?://.*")) {
                secrets.add(secret.replaceFirst("^[^/]*//[^/?]*", ""));
                Pattern.compile("[/?&=:]")
                        .splitAsStream(secret)
                        .filter(part -> part.length() >= SHORTEST_PART)
                        .forEach(part -> secrets.addAll(List.of(part, decoded(part))));
            }
            // As HTTP and SMTP put them together to log in.
            String user = sender.settings().get("username");
            if (user != null) {
                secrets.add(base64(user + ":" + secret));
                secrets.add(base64("\0" + user + "\0" + secret));
                secrets.add(base64(user + "\0" + user + "\0" + secret));
            }
        }
        forms = secrets.stream()
                .filter(secret -> !secret.isEmpty() && !secret.equals("/"))
                .flatMap(secret -> Stream.of(secret, URLEncoder.encode(secret, UTF_8), base64(secret), inJson(secret)))
                .distinct()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .map(form -> Pattern.compile(form, Pattern.LITERAL | Pattern.CASE_INSENSITIVE))
                .toList();
    }

    String apply(String text) {
        String clean = text;
        for (Pattern form : forms) {
            clean = form.matcher(clean).replaceAll("***");
        }
        return SIGNATURE.matcher(clean).replaceAll("$1***");
    }

    private static String decoded(String part) {
        try {
            return URLDecoder.decode(part, UTF_8);
        } catch (IllegalArgumentException notEscaped) {
            return part;
        }
    }

    private static String base64(String text) {
        return Base64.getEncoder().withoutPadding().encodeToString(text.getBytes(UTF_8));
    }

    private static String inJson(String text) {
        String quoted = JsonNodeFactory.instance.textNode(text).toString();
        return quoted.substring(1, quoted.length() - 1);
    }
}
