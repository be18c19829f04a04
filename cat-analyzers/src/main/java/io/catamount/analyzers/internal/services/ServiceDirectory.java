package io.catamount.analyzers.internal.services;

import io.catamount.common.message.ServiceKey;
import io.catamount.consumer.internal.access.ForbiddenException;
import io.catamount.consumer.internal.access.Teams;
import io.catamount.consumer.internal.access.Visibility;
import io.catamount.consumer.report.ReportLimits;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The services that have reports, and which of them a name means. Immutable.
 *
 * <p>Of the keys with one name, the preferred one is in the default environment, or else in none, or else in the first by name.
 * A key that lacks a label has a <i>successor</i> once the same name reports with that label. Its history is the successor's past.
 */
public final class ServiceDirectory {
    private static final List<String> USUAL_DEFAULTS = List.of("production", "prod");

    private final String defaultEnvironment;
    private final List<String> defaults;
    private final ToLongFunction<ServiceKey> firstHeard;
    private final Supplier<Teams> teams;
    private final Comparator<String> environmentOrder;
    private final Map<String, List<ServiceKey>> byName = new TreeMap<>();

    /** The default environment may be empty, for the usual ones. {@code firstHeard} is asked only where namespaces vie for a past. */
    public ServiceDirectory(
            Collection<String> domains,
            String defaultEnvironment,
            ToLongFunction<ServiceKey> firstHeard,
            Supplier<Teams> teams) {
        this.teams = teams;
        this.defaultEnvironment = defaultEnvironment;
        this.firstHeard = firstHeard;
        defaults = defaultEnvironment.isEmpty() ? USUAL_DEFAULTS : List.of(defaultEnvironment);
        environmentOrder = Comparator.comparingInt(this::rankOf).thenComparing(Comparator.naturalOrder());
        domains.stream()
                .map(ServiceKey::parse)
                .distinct()
                .sorted(Comparator.comparing(ServiceKey::environment, environmentOrder)
                        .thenComparing(key -> key.namespace().isEmpty())
                        .thenComparing(ServiceKey::namespace))
                .forEach(key -> byName.computeIfAbsent(key.name(), name -> new ArrayList<>(1))
                        .add(key));
    }

    /** The directory as it will be once this key has reports. */
    public ServiceDirectory with(ServiceKey key) {
        List<String> domains = Stream.concat(everyService(), Stream.of(key))
                .map(ServiceKey::toString)
                .toList();
        return new ServiceDirectory(domains, defaultEnvironment, firstHeard, teams);
    }

    /** A default in other letter case comes after those that are spelled right, so that one stray service cannot displace them. */
    private int rankOf(String environment) {
        return defaults.contains(environment)
                ? defaults.indexOf(environment)
                : defaults.size() + (isDefault(environment) ? 0 : environment.isEmpty() ? 1 : 2);
    }

    private boolean isDefault(String environment) {
        return defaults.stream().anyMatch(environment::equalsIgnoreCase);
    }

    /** Those that the thread's {@link Visibility} allows: by name, and the preferred first. */
    public List<ServiceKey> all() {
        return everyService().filter(Visibility.current()::allows).toList();
    }

    private Stream<ServiceKey> everyService() {
        return byName.values().stream().flatMap(List::stream);
    }

    /** The preferred first. */
    public List<ServiceKey> named(String name) {
        return byName.getOrDefault(name, List.of());
    }

    /** The preferred first. What could not be filed under a service makes no environment preferred. */
    public List<String> environmentsOf(List<ServiceKey> keys) {
        return Stream.concat(
                        keys.stream()
                                .filter(ServiceDirectory::isAService)
                                .map(ServiceKey::environment)
                                .sorted(environmentOrder),
                        keys.stream().map(ServiceKey::environment))
                .distinct()
                .toList();
    }

    public static boolean isAService(ServiceKey key) {
        return !key.name().equals(ReportLimits.UNKNOWN_DOMAIN) && !key.name().equals(ReportLimits.OVERFLOW);
    }

    /** The service that is meant, which need not have reported. With no name, it is all of an environment. Throws a {@link ForbiddenException} for one that is not visible. */
    public ServiceKey choose(ServiceSelector wanted) {
        ServiceKey chosen = choose(wanted, wanted::matches);
        if (!chosen.isAll() && !Visibility.current().allows(chosen)) {
            throw new ForbiddenException(chosen.describe() + " is not one of your services.");
        }
        return chosen;
    }

    private ServiceKey choose(ServiceSelector wanted, Predicate<ServiceKey> isCandidate) {
        String name = wanted.name();
        if (name.isEmpty()) {
            return ServiceKey.allOf(wanted.environment()
                    .or(() -> environmentsOf(all()).stream().findFirst())
                    .orElse(""));
        }
        if (ServiceKey.isExact(name)) {
            return ServiceKey.parse(name);
        }
        int slash = name.lastIndexOf('/');
        Stream<ServiceKey> candidates = named(name).isEmpty() && slash > 0 ? everyService() : named(name).stream();
        return candidates
                .filter(isCandidate)
                .min(Comparator.comparing(key -> !Visibility.current().allows(key)))
                .orElseGet(() -> new ServiceKey(
                        name,
                        wanted.environment().orElse(""),
                        wanted.namespace().orElse("")));
    }

    /** The service that a row of this environment names. If the environment has none of that name, it is one with no labels. */
    public ServiceKey peerIn(String environment, String shown) {
        ServiceSelector wanted = new ServiceSelector(shown, Optional.of(environment), Optional.empty());
        ServiceKey there = choose(wanted, wanted::describes);
        return ServiceKey.isExact(shown) || named(there.name()).contains(there) ? there : ServiceKey.parse(shown);
    }

    /** The keys that this one may have become, the preferred first. */
    public List<ServiceKey> refinementsOf(ServiceKey key) {
        return named(key.name()).stream().filter(other -> other.refines(key)).toList();
    }

    /**
     * A key with no environment is succeeded only in the default one, as production may stay unlabelled beside a labelled staging.
     * Of several namespaces the first to report succeeds it, and only one with its owner, so that a newcomer takes no other team's history.
     */
    public Optional<ServiceKey> successorOf(ServiceKey key) {
        List<ServiceKey> candidates = refinementsOf(key).stream()
                .filter(other -> other.environment().equals(key.environment()) || isDefault(other.environment()))
                .filter(other -> teams.get()
                        .ownerOf(key)
                        .map(owner -> teams.get().ownerOf(other).equals(Optional.of(owner)))
                        .orElse(true))
                .toList();
        return candidates.stream()
                .filter(other -> other.environment().equals(candidates.get(0).environment())
                        && other.namespace().isEmpty()
                                == candidates.get(0).namespace().isEmpty())
                .min(Comparator.comparingLong(firstHeard));
    }

    public List<ServiceKey> predecessorsOf(ServiceKey key) {
        return named(key.name()).stream()
                .filter(other -> key.refines(other) && successorOf(other).equals(Optional.of(key)))
                .toList();
    }

    /**
     * What an answer about an environment calls a service: its name, {@code namespace/name} where several there have the name,
     * and its whole key if it is in another. {@link #choose} takes each of these.
     */
    public String nameIn(String environment, ServiceKey key) {
        if (!key.environment().equals(environment)) {
            Optional<ServiceKey> successor = key.isPlain()
                    ? Optional.empty()
                    : successorOf(key).filter(next -> next.environment().equals(environment));
            return successor.map(next -> nameIn(environment, next)).orElseGet(key::toString);
        }
        long namespaces = named(key.name()).stream()
                .filter(other -> other.environment().equals(environment)
                        && !other.namespace().isEmpty())
                .count();
        return namespaces > 1 ? key.qualifiedName() : key.name();
    }

    /** The reverse of {@link #nameIn}: every domain that rows of this environment show under the name. */
    Set<String> domainsShownAs(String environment, String shown) {
        String name = ServiceKey.parse(shown).name();
        return Stream.of(name, name.substring(name.indexOf('/') + 1))
                .flatMap(one -> Stream.concat(
                        named(one).stream(), Stream.of(new ServiceKey(one, environment, ""), ServiceKey.parse(shown))))
                .filter(key ->
                        nameIn(environment, key).equals(shown) || key.toString().equals(shown))
                .map(ServiceKey::toString)
                .collect(Collectors.toSet());
    }
}
