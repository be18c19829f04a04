package io.catamount.benchmarks;

import com.alibaba.csp.sentinel.Entry;
import com.alibaba.csp.sentinel.SphU;
import com.alibaba.csp.sentinel.slots.block.BlockException;
import com.alibaba.csp.sentinel.slots.block.flow.FlowRule;
import com.alibaba.csp.sentinel.slots.block.flow.FlowRuleManager;
import io.catamount.client.Catamount;
import io.catamount.client.Limit;
import io.catamount.client.Transaction;
import java.util.List;

/** One resource under a limit on its rate, in either library. */
interface GuardedResource {
    String RESOURCE = "stock.reserve";

    /** Enters and exits. False if it was refused. */
    boolean call();

    /** Opens a request, under which calls then run. */
    AutoCloseable request() throws BlockException;

    /** Each call is also timed, and sent to the sink. */
    record Ours(Catamount cat) implements GuardedResource {
        static Ours limitedTo(int perSecond) {
            Catamount cat = Catamount.builder()
                    .domain("bench")
                    .servers(CountingSink.HOST + ":" + Integer.getInteger("sink.v1"))
                    .limitsFile("off")
                    .closeMillis(0)
                    .start();
            cat.limit(Limit.rate("rate", perSecond).on("Call", RESOURCE));
            return new Ours(cat);
        }

        @Override
        public boolean call() {
            try (Transaction call = cat.guard("Call", RESOURCE)) {
                return call.refusal() == null;
            }
        }

        @Override
        public AutoCloseable request() {
            return cat.transaction("URL", "/pay");
        }
    }

    record Sentinel() implements GuardedResource {
        static Sentinel limitedTo(int perSecond) {
            FlowRuleManager.loadRules(List.of(new FlowRule(RESOURCE).setCount(perSecond)));
            return new Sentinel();
        }

        @Override
        public boolean call() {
            try (Entry entry = SphU.entry(RESOURCE)) {
                return true;
            } catch (BlockException refused) {
                return false;
            }
        }

        @Override
        public AutoCloseable request() throws BlockException {
            return SphU.entry("/pay");
        }
    }
}
