package io.catamount.consumer.internal.access;

import io.catamount.common.block.Block;
import io.catamount.common.block.BlockBuilder;
import io.catamount.common.block.Trees;
import io.catamount.common.internal.input.PastedText;
import io.catamount.common.message.ServiceKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The services that somebody may see or write: those of any of some grants. */
public final class Visibility {
    public static final Visibility ALL = of(List.of(ServiceSelection.ANY), List.of());

    /** Background work sees everything. */
    private static final ThreadLocal<Visibility> CURRENT = ThreadLocal.withInitial(() -> ALL);

    private final List<ServiceSelection> grants;
    private final List<Grant> compiled;
    private final boolean isAll;

    private record Grant(GlobList names, GlobList environments, GlobList namespaces) {
        boolean allows(String name, String environment, String namespace) {
            return names.matches(name) && environments.matches(environment) && namespaces.matches(namespace);
        }
    }

    public Visibility(List<ServiceSelection> grants) {
        this.grants = grants.stream().distinct().toList();
        compiled = this.grants.stream()
                .map(one -> new Grant(
                        new GlobList(one.names()), new GlobList(one.environments()), new GlobList(one.namespaces())))
                .toList();
        // Only a pattern of nothing but stars matches both a star and the empty text.
        isAll = compiled.stream().anyMatch(grant -> grant.allows("*", "*", "*") && grant.allows("", "", ""));
    }

    /** Each domain is a pattern of names, or {@code namespace/name}. No environments stands for all. */
    public static Visibility of(List<String> domains, List<String> environments) {
        Map<String, List<String>> byNamespace = new TreeMap<>();
        for (String domain : domains) {
            int slash = domain.indexOf('/');
            byNamespace
                    .computeIfAbsent(
                            slash < 0 ? ServiceSelection.ANY : domain.substring(0, slash), absent -> new ArrayList<>())
                    .add(domain.substring(slash + 1));
        }
        return new Visibility(byNamespace.entrySet().stream()
                .map(names -> new ServiceSelection(
                        String.join(", ", names.getValue()),
                        environments.isEmpty() ? ServiceSelection.ANY : String.join(", ", environments),
                        names.getKey()))
                .toList());
    }

    /** That of the request which this thread is answering. Work that goes to another thread must take it along. */
    public static Visibility current() {
        return CURRENT.get();
    }

    public <T> T call(Supplier<T> work) {
        Visibility before = CURRENT.get();
        CURRENT.set(this);
        try {
            return work.get();
        } finally {
            CURRENT.set(before);
        }
    }

    public void run(Runnable work) {
        call(() -> {
            work.run();
            return true;
        });
    }

    public List<ServiceSelection> grants() {
        return grants;
    }

    public boolean isAll() {
        return isAll;
    }

    public boolean allows(String domain) {
        return isAll || allows(ServiceKey.parse(domain));
    }

    /** What has no name is the server's own. */
    public boolean allows(ServiceKey service) {
        return isAll
                || (!service.isAll()
                        && allows(service.name(), orNone(service.environment()), orNone(service.namespace())));
    }

    private boolean allows(String name, String environment, String namespace) {
        return compiled.stream().anyMatch(grant -> grant.allows(name, environment, namespace));
    }

    private static String orNone(String label) {
        return label.isEmpty() ? ServiceKey.NONE : label;
    }

    /** Whether every service that the selection can ever match is allowed. Its stars are read as text, which only a grant's star matches. */
    public boolean covers(ServiceSelection selection) {
        List<String> names = PastedText.items(selection.names());
        return isAll
                || (!names.isEmpty()
                        && names.stream().allMatch(name -> {
                            int slash = name.indexOf('/');
                            List<String> namespaces = slash < 0
                                    ? PastedText.items(selection.namespaces())
                                    : List.of(name.substring(0, slash));
                            return PastedText.items(selection.environments()).stream()
                                    .allMatch(environment -> namespaces.stream()
                                            .allMatch(namespace ->
                                                    allows(name.substring(slash + 1), environment, namespace)));
                        }));
    }

    /** How much its patterns say of a selection that it covers: of each name the most that one does, and of those the least. */
    int exactnessFor(ServiceSelection selection) {
        return selection
                .byName()
                .mapToInt(wanted -> grants.stream()
                        .flatMap(ServiceSelection::byName)
                        .filter(one -> new Visibility(List.of(one)).covers(wanted))
                        .mapToInt(ServiceSelection::exactness)
                        .max()
                        .orElse(0))
                .min()
                .orElse(0);
    }

    /** Whether a service of this name is allowed wherever it is. */
    public boolean coversName(String name) {
        return covers(new ServiceSelection(ServiceSelection.literal(name), ServiceSelection.ANY, ServiceSelection.ANY));
    }

    /** The selection, with what it leaves open held to the grants. Throws a {@link ForbiddenException} if that cannot be done in one way. */
    public ServiceSelection narrow(ServiceSelection wanted) {
        List<ServiceSelection> ways = covers(wanted)
                ? List.of(wanted)
                : grants.stream()
                        .map(wanted::filledFrom)
                        .filter(this::covers)
                        .distinct()
                        .toList();
        if (ways.size() > 1
                && ways.stream().map(ServiceSelection::environments).distinct().count() == 1) {
            return new ServiceSelection(
                    ways.stream().flatMap(ServiceSelection::qualifiedNames).collect(Collectors.joining(", ")),
                    ways.get(0).environments(),
                    ServiceSelection.ANY);
        }
        if (ways.size() != 1) {
            throw new ForbiddenException(
                    ways.isEmpty()
                            ? "\"" + wanted.names() + "\" goes beyond your services."
                            : "Your services lie in several environments. Say which this is about.");
        }
        return ways.get(0);
    }

    /** Null if none of the block's trees is allowed. */
    public @Nullable Block partOf(Block block) {
        if (isAll) {
            return block;
        }
        Trees trees = block.trees();
        Map<Integer, Boolean> byOrigin = new HashMap<>();
        int[] allowed = IntStream.range(0, trees.count())
                .filter(tree -> byOrigin.computeIfAbsent(
                        trees.originNumber(tree),
                        origin -> allows(trees.originByNumber(origin).domain())))
                .toArray();
        if (allowed.length == 0 || allowed.length == trees.count()) {
            return allowed.length == 0 ? null : block;
        }
        BlockBuilder part = new BlockBuilder(block.join());
        IntStream.of(allowed).forEach(tree -> part.add(block.tree(tree)));
        return part.seal(block.producer(), block.sequence());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Visibility that && grants.equals(that.grants);
    }

    @Override
    public int hashCode() {
        return grants.hashCode();
    }
}
