package io.catamount.spring.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLDecoder;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.core.env.Environment;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PropertiesLoaderUtils;
import org.springframework.util.StringUtils;

/** Finds an application's version and environment in what its build and its deployment say anyway. */
final class Deployment {
    /** Other profiles, such as one for a database, name no environment. */
    private static final Pattern ENVIRONMENT_PROFILE =
            Pattern.compile("prod|production|preprod|staging|stage|uat|qa|test|dev|development");

    private final Environment settings;

    Deployment(Environment settings) {
        this.settings = settings;
    }

    /** A snapshot's version stays the same from one deploy to the next, so its commit is added. */
    Optional<String> version() {
        Optional<String> commit = built("git.properties", "git.commit.id.abbrev");
        return first(
                resourceAttribute("service.version"),
                setting("SERVICE_VERSION"),
                setting("APP_VERSION"),
                setting("DD_VERSION"),
                first(built("META-INF/build-info.properties", "build.version"), setting("spring.application.version"))
                        .map(version -> version.endsWith("-SNAPSHOT") && commit.isPresent()
                                ? version + "+" + commit.get()
                                : version),
                commit);
    }

    Optional<String> environment() {
        return first(
                resourceAttribute("deployment.environment.name"),
                resourceAttribute("deployment.environment"),
                setting("DEPLOYMENT_ENVIRONMENT"),
                setting("APP_ENV"),
                setting("DD_ENV"),
                setting("ENVIRONMENT"),
                Stream.of(settings.getActiveProfiles())
                        .filter(ENVIRONMENT_PROFILE.asMatchPredicate())
                        .reduce((earlier, later) -> later));
    }

    Optional<String> namespace() {
        return resourceAttribute("service.namespace");
    }

    @SafeVarargs
    private static Optional<String> first(Optional<String>... choices) {
        for (Optional<String> choice : choices) {
            if (choice.isPresent()) {
                return choice;
            }
        }
        return Optional.empty();
    }

    private Optional<String> setting(String name) {
        try {
            return Optional.ofNullable(settings.getProperty(name)).filter(StringUtils::hasText);
        } catch (IllegalArgumentException unresolvedPlaceholder) {
            return Optional.empty();
        }
    }

    private Optional<String> resourceAttribute(String key) {
        return setting("otel.resource.attributes").stream()
                .flatMap(all -> Stream.of(all.split(",", -1)))
                .map(pair -> pair.split("=", 2))
                .filter(pair -> pair.length == 2 && pair[0].strip().equals(key))
                .map(pair -> URLDecoder.decode(
                        pair[1].strip().replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8))
                .filter(StringUtils::hasText)
                .findFirst();
    }

    /** A library's jar may have such a file too, so it must lie in a folder or in the jar that was started. */
    private static Optional<String> built(String file, String key) {
        try {
            Resource found = new ClassPathResource(file);
            String url = found.getURL().toString();
            String started = System.getProperty("sun.java.command", "").split(" ", 2)[0];
            boolean isOwn = !url.startsWith("jar:")
                    || url.contains("BOOT-INF/classes")
                    || url.contains("/" + StringUtils.getFilename(StringUtils.cleanPath(started)) + "!/" + file);
            return isOwn
                    ? Optional.ofNullable(
                                    PropertiesLoaderUtils.loadProperties(found).getProperty(key))
                            .filter(StringUtils::hasText)
                    : Optional.empty();
        } catch (IOException absent) {
            return Optional.empty();
        }
    }
}
