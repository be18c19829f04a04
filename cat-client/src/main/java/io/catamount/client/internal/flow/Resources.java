package io.catamount.client.internal.flow;

import io.catamount.common.internal.names.NameFolder;
import io.catamount.common.schema.LimitRule;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The names that have rules, and how a call's name leads to them. Immutable. */
public final class Resources {
    private static final String URL = "URL";

    final Map<String, Gate> gates;
    final NameFolder folding;

    /** Unless some rule is on a folded name, no call pays for folding. */
    private final boolean folds;

    private final Set<String> ofRequests;
    private final List<PathTemplate> templates;

    /** The same without the rules in shadow mode, or this if there are none. */
    public final Resources enforced;

    Resources(Map<String, Gate> gates, List<LimitRule> rules, NameFolder folding) {
        this.gates = gates;
        this.folding = folding;
        folds = rules.stream().anyMatch(rule -> folding.mayMake(rule.getType(), rule.getResource()));
        ofRequests = rules.stream()
                .filter(rule -> rule.getType().isEmpty() || rule.getType().equals(URL))
                .map(LimitRule::getResource)
                .filter(resource -> !resource.isEmpty())
                .collect(Collectors.toSet());
        templates = ofRequests.stream()
                .filter(resource -> PathTemplate.isOne(resource) && !folding.isPattern(URL, resource))
                .map(PathTemplate::new)
                .sorted(PathTemplate.CLOSEST_FIRST)
                .collect(Collectors.toList());
        List<LimitRule> refusing =
                rules.stream().filter(rule -> !rule.getShadow()).collect(Collectors.toList());
        enforced = refusing.size() == rules.size() ? this : new Resources(gates, refusing, folding);
    }

    /** The name in the reports, if a rule could be on it. Otherwise the name as it is. */
    String reported(String type, String name) {
        return folds ? folding.fold(type, name) : name;
    }

    @SuppressWarnings("ReferenceEquality") // Without any, it is its own enforced part.
    public boolean hasShadowRules() {
        return enforced != this;
    }

    public boolean hasRequests() {
        return !ofRequests.isEmpty();
    }

    /** Whether a rule on requests has this very name. */
    public boolean has(String name) {
        return ofRequests.contains(name);
    }

    /** The resource whose rules a request of this name is put to: its name in the reports, or else itself. Null if neither has any. */
    public @Nullable String of(String name) {
        String reported = reported(URL, name);
        return has(reported) ? reported : has(name) ? name : null;
    }

    /** The closest of the templates with rules that the path fits. */
    public @Nullable PathTemplate templateOf(String path) {
        return PathTemplate.first(templates, path);
    }
}
