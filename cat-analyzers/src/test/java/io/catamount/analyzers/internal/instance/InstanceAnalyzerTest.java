package io.catamount.analyzers.internal.instance;

import static org.assertj.core.api.Assertions.assertThat;

import io.catamount.analyzers.AnalyzerContract;
import io.catamount.analyzers.engine.Rig;
import io.catamount.common.internal.ResourceAttributes;
import io.catamount.common.message.MessageTree;
import io.catamount.consumer.analyzer.AnalyzerDefinition;
import java.util.List;
import java.util.Map;
import java.util.Random;

class InstanceAnalyzerTest extends AnalyzerContract {
    private static final long RECEIVED = Rig.TEN_O_CLOCK + 30 * Rig.MINUTE;

    @Override
    protected AnalyzerDefinition<?> analyzer() {
        return new InstanceAnalyzer();
    }

    @Override
    protected MessageTree randomTree(Rig rig, Random random, long millis) {
        MessageTree tree = super.randomTree(rig, random, millis);
        return MessageTree.builder(tree.origin(), tree.root())
                .id(tree.id())
                .resource(Map.of(
                        ResourceAttributes.VERSION,
                        "v" + random.nextInt(2),
                        ResourceAttributes.INSTANCE_ID,
                        "i" + random.nextInt(4)))
                .build();
    }

    @Override
    protected List<Fact> factsOf(MessageTree tree) {
        Fact fact = Fact.of(
                tree,
                tree.root(),
                "version",
                tree.resource().get(ResourceAttributes.VERSION),
                "instance",
                tree.resource().get(ResourceAttributes.INSTANCE_ID));
        return List.of(new Fact(fact.domains(), fact.key(), RECEIVED, tree, tree.root()));
    }

    @Override
    protected void compare(Map<String, Object> row, List<Fact> facts) {
        assertThat(row)
                .containsEntry("trees", (long) facts.size())
                .containsEntry("firstSeen", RECEIVED)
                .containsEntry("lastSeen", RECEIVED);
    }
}
