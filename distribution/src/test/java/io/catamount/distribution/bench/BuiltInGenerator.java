package io.catamount.distribution.bench;

import io.catamount.testkit.load.Load;
import io.catamount.testkit.load.ShopTraffic;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Sends {@link ShopTraffic}, with a new seed for each run. */
final class BuiltInGenerator implements Generator {
    private final Protocol protocol;
    private final ShopTraffic.Shape shape;
    private long seed;

    BuiltInGenerator(Protocol protocol) {
        this(protocol, ShopTraffic.Shape.STANDARD);
    }

    BuiltInGenerator(Protocol protocol, ShopTraffic.Shape shape) {
        this.protocol = protocol;
        this.shape = shape;
    }

    @Override
    public Sent send(int port, long treesPerSecond, int seconds, long maxTrees) {
        ShopTraffic traffic = new ShopTraffic(++seed, shape);
        Load load = Load.start(() -> protocol.connect(port), traffic, treesPerSecond, maxTrees);
        CompletableFuture.delayedExecutor(seconds, TimeUnit.SECONDS).execute(() -> {
            var unused = load.stop();
        });
        long trees = load.done().join();

        long[] micros = traffic.firstDomainUrlMicros();
        Map<String, Double> percentiles = new HashMap<>();
        for (String name : PERCENTILES) {
            long perTenThousand = Long.parseLong((name + "00").substring(1, 5));
            long rank = (micros.length * perTenThousand + 9_999) / 10_000;
            percentiles.put(name, (double) micros[(int) rank - 1] / 1_000);
        }
        return new Sent(trees, ShopTraffic.DOMAINS.get(0), percentiles);
    }
}
