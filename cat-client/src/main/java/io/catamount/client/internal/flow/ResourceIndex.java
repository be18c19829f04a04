package io.catamount.client.internal.flow;

import io.catamount.common.internal.names.NameFolder;
import io.catamount.common.schema.LimitRule;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The resources that have rules, and the lookup from a call's name to them. Immutable. */
public final class ResourceIndex {
    private static final String URL = "URL";

    final Map<String, ResourceGuard> guards;
    final NameFolder folding;

    /** Unless some rule is on a folded name, no call pays for folding. */
    private final boolean folds;

    private final Set<String> requestResources;
    private final List<PathTemplate> templates;

    /** The same without the rules in shadow mode, or this if there are none. */
    public final ResourceIndex enforced;

    ResourceIndex(Map<String, ResourceGuard> guards, List<LimitRule> rules, NameFolder folding) {
        this.guards = guards;
        this.folding = folding;
        folds = rules.stream().anyMatch(rule -> folding.mayMake(rule.getType(), rule.getResource()));
        requestResources = rules.stream()
                .filter(rule -> rule.getType().isEmpty() || rule.getType().equals(URL))
                .map(LimitRule::getResource)
                .filter(resource -> !resource.isEmpty())
                .collect(Collectors.toSet());
        templates = requestResources.stream()
                .filter(resource -> PathTemplate.isTemplate(resource) && !folding.isPattern(URL, resource))
                .map(PathTemplate::new)
                .sorted(PathTemplate.CLOSEST_FIRST)
                .collect(Collectors.toList());
        List<LimitRule> refusing =
                rules.stream().filter(rule -> !rule.getShadow()).collect(Collectors.toList());
        enforced = refusing.size() == rules.size() ? this : new ResourceIndex(guards, refusing, folding);
    }

    /** The name in the reports, if a rule could be on it. Otherwise the name as it is. */
    String reportedName(String type, String name) {
        return folds ? folding.fold(type, name) : name;
    }

    @SuppressWarnings("ReferenceEquality") // Without any, it is its own enforced part.
    public boolean hasShadowRules() {
        return enforced != this;
    }

    public boolean hasRequests() {
        return !requestResources.isEmpty();
    }

    /** Whether a rule on requests has this very name. */
    public boolean has(String name) {
        return requestResources.contains(name);
    }

    /**
     * The resource whose rules apply to a request of this name: its folded name, else the name itself. Null if neither has
     * rules.
     */
    public @Nullable String of(String name) {
        String reported = reportedName(URL, name);
        return has(reported) ? reported : has(name) ? name : null;
    }

    /** The closest of the templates with rules that the path fits. */
    public @Nullable PathTemplate templateOf(String path) {
        return PathTemplate.first(templates, path);
    }
}
