package io.catamount.alerting.internal.rule;

import io.catamount.analyzers.internal.services.ServiceDirectory;
import io.catamount.common.internal.input.PastedText;
import io.catamount.consumer.internal.access.ForbiddenException;
import io.catamount.consumer.internal.access.ServiceSelection;
import io.catamount.consumer.internal.access.Visibility;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The definitions that are somebody's own: those whose patterns lie within their services. So a definition needs no mark of an
 * owner, and changes hands with its service.
 */
public record OwnDefinitions(Visibility visibility) {
    public static ServiceSelection selectionOf(AlertRule rule) {
        return ServiceSelection.of(
                rule.source() == RuleSource.SERVER ? Optional.of("") : rule.domain(),
                rule.environment(),
                rule.namespace());
    }

    public static ServiceSelection selectionOf(AlertRoute route) {
        return route.shared().orElse(false)
                ? ServiceSelection.of(Optional.empty(), Optional.empty(), Optional.empty())
                : ServiceSelection.of(route.domain(), route.environment(), route.namespace());
    }

    public boolean owns(AlertRule rule) {
        return visibility.covers(selectionOf(rule));
    }

    public boolean owns(AlertRoute route) {
        return visibility.covers(selectionOf(route));
    }

    /** One's own, and those of others that apply to one's services and name no further one. */
    public boolean sees(AlertRule rule, ServiceDirectory services) {
        return owns(rule)
                || (PastedText.items(selectionOf(rule).names()).size() == 1
                        && rule.services().among(services).anyMatch(visibility::allows));
    }

    public AlertDefinitions in(AlertDefinitions all) {
        return where(all, visibility::covers);
    }

    public static AlertDefinitions where(AlertDefinitions all, Predicate<ServiceSelection> isWanted) {
        return new AlertDefinitions(
                all.rules().stream()
                        .filter(rule -> isWanted.test(selectionOf(rule)))
                        .toList(),
                all.slos().stream()
                        .filter(slo -> isWanted.test(selectionOf(slo.asRule())))
                        .toList(),
                all.routes().stream()
                        .filter(route -> isWanted.test(selectionOf(route)))
                        .toList());
    }

    /** With what it leaves open held to the services. Throws a {@link ForbiddenException} if it names others. */
    public AlertRule claim(AlertRule rule) {
        if (owns(rule)) {
            return rule;
        }
        ServiceSelection held = visibility.narrow(selectionOf(rule));
        return new AlertRule(
                rule.name(),
                rule.description(),
                rule.enabled(),
                rule.source(),
                Optional.of(held.names()),
                held.environment(),
                held.namespace(),
                rule.where(),
                rule.except(),
                rule.per(),
                rule.zone(),
                rule.recoverMinutes(),
                rule.conditions());
    }

    public Slo claim(Slo slo) {
        if (owns(slo.asRule())) {
            return slo;
        }
        ServiceSelection held = visibility.narrow(selectionOf(slo.asRule()));
        return new Slo(
                slo.name(),
                slo.description(),
                held.names(),
                held.environment(),
                held.namespace(),
                slo.type(),
                slo.transaction(),
                slo.httpMethod(),
                slo.httpStatus(),
                slo.percent(),
                slo.slowMs(),
                slo.days());
    }

    public AlertRoute claim(AlertRoute route) {
        if (owns(route)) {
            return route;
        }
        if (route.shared().orElse(false)) {
            throw new ForbiddenException("A shared route takes an editor of all services.");
        }
        ServiceSelection held = visibility.narrow(selectionOf(route));
        return new AlertRoute(
                Optional.of(held.names()),
                held.environment(),
                held.namespace(),
                route.rule(),
                route.severity(),
                route.senders(),
                route.groupBy(),
                route.repeatMinutes(),
                Optional.empty());
    }

    /**
     * The given routes in place of one's own. While there are none, the shared senders get every alert. Somebody's first routes must
     * not end that for everybody else, so it is then written out.
     */
    public List<AlertRoute> replaceRoutes(List<AlertRoute> all, List<AlertRoute> given, List<String> sharedSenders) {
        boolean endsTheDefault = all.isEmpty() && !given.isEmpty() && !sharedSenders.isEmpty() && !visibility.isAll();
        return Stream.concat(
                        given.stream().map(this::claim),
                        endsTheDefault
                                ? Stream.of(AlertRoute.toAll(sharedSenders))
                                : all.stream().filter(route -> !owns(route)))
                .toList();
    }
}
