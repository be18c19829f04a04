package io.catamount.server.internal.flowcontrol;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.catamount.consumer.internal.access.ForbiddenException;
import io.catamount.consumer.internal.access.ServiceSelection;
import io.catamount.consumer.internal.access.Visibility;
import io.catamount.store.internal.document.DocumentCollection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A name's limits are kept together for all its environments and namespaces. This is the part of them that lies within a visibility. */
public record OwnLimits(Visibility visibility, String domain) {
    public List<LimitDefinition> among(List<LimitDefinition> all) {
        return all.stream().filter(this::owns).toList();
    }

    private boolean owns(LimitDefinition limit) {
        return visibility.covers(selectionOf(limit));
    }

    public ServiceSelection selectionOf(LimitDefinition limit) {
        return ServiceSelection.of(
                Optional.of(ServiceSelection.literal(domain)), limit.environment(), limit.namespace());
    }

    /** The given ones come first, so that an error in one has its place. */
    public List<LimitDefinition> replaceIn(List<LimitDefinition> all, List<LimitDefinition> given) {
        return Stream.concat(given.stream().map(this::narrow), all.stream().filter(limit -> !owns(limit)))
                .toList();
    }

    private LimitDefinition narrow(LimitDefinition limit) {
        if (owns(limit)) {
            return limit;
        }
        ServiceSelection held = visibility.narrow(selectionOf(limit));
        if (!held.names().equals(selectionOf(limit).names())) {
            throw new ForbiddenException("You have \"" + domain + "\" in several namespaces. Say which this is about.");
        }
        ObjectNode fields = DocumentCollection.JSON.valueToTree(limit);
        held.environment().ifPresent(environment -> fields.put("environment", environment));
        held.namespace().ifPresent(namespace -> fields.put("namespace", namespace));
        return DocumentCollection.JSON.convertValue(fields, LimitDefinition.class);
    }
}
