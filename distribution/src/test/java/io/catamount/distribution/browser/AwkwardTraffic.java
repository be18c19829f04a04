package io.catamount.distribution.browser;

import static io.catamount.testkit.Call.event;
import static io.catamount.testkit.Call.transaction;

import io.catamount.testkit.Call;
import io.catamount.testkit.LoneRecords;
import io.catamount.testkit.Sender;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Traffic that strains a page: text that is not tame, and more of everything than fits. */
public final class AwkwardTraffic {
    public static final String MARKUP = "<img src=x onerror=alert(1)>\"'&amp;</td> 订单 🧾 a+b#c?d=%41";
    public static final String LONG = "W".repeat(10_000);
    public static final String FORMULA = "=1+1";
    public static final int NAMES = 5_000;
    public static final int SPANS = 10_000;
    public static final int SERVICES = 100;

    public final List<byte[]> frames = new ArrayList<>();
    public final String markupTrace;
    public final String largeTrace;

    public AwkwardTraffic(long at) {
        Sender wild = new Sender(MARKUP, MARKUP);
        for (String text : List.of(FORMULA, LONG, MARKUP)) {
            frames.add(LoneRecords.metric(MARKUP, at, text, "C", "1"));
            frames.add(wild.binary(requestFullOf(text, at)));
        }
        markupTrace = wild.lastId();
        frames.add(new Sender(LONG.substring(0, 900)).binary(requestFullOf(LONG, at)));

        Sender wide = new Sender("wide");
        for (int name = 0; name < NAMES; name++) {
            frames.add(wide.binary(transaction("URL", "/page-" + name, at, 1_000L + name)));
        }
        frames.add(wide.binary(largeRequest(at)));
        largeTrace = wide.lastId();

        addFleet(at);
    }

    private static Call requestFullOf(String text, long at) {
        return transaction("URL", text, at, 2_000_000)
                .status(text)
                .data(text)
                .with(
                        transaction("SQL", text, at, 500_000).with(event("SQL.Database", text, at)),
                        transaction("SQL", text, at + 500, 1_000),
                        transaction("Cache." + text, text, at + 550, 1_000),
                        transaction("Call", text, at + 600, 200_000).with(event("Call.app", text, at + 600)),
                        event(text, text, at + 900),
                        event("Error", text, at + 900)
                                .status("ERROR")
                                .data(text + ": " + text + "\n\tat a.B.c(B.java:1)"));
    }

    /** A root, and under it batches of a hundred spans each. */
    private static Call largeRequest(long at) {
        Call[] batches = IntStream.range(0, SPANS / 100)
                .mapToObj(batch -> transaction("Batch", "batch-" + batch, at + batch * 100L, 100_000)
                        .with(IntStream.range(0, 99)
                                .mapToObj(row -> transaction("Row", "row-" + row, at + batch * 100L + row, 900))
                                .toArray(Call[]::new)))
                .toArray(Call[]::new);
        return transaction("Job", "import", at, SPANS * 1_000L).with(batches);
    }

    /** Services in five tiers. Each calls two in the next tier and a database, and calls to one of them fail. */
    private void addFleet(long at) {
        Random random = new Random(1);
        int tier = SERVICES / 5;
        for (int service = 0; service < SERVICES; service++) {
            List<Call> calls = new ArrayList<>();
            calls.add(transaction("SQL", "find", at, 900).with(event("SQL.Database", "db-" + service % 30, at)));
            int next = (service / tier + 1) * tier;
            for (int callee :
                    next < SERVICES ? List.of(service + tier, next + random.nextInt(tier)) : List.<Integer>of()) {
                calls.add(transaction("Call", "get", at, 9_000)
                        .status(callee == 42 ? "timeout" : "0")
                        .with(event("Call.app", "service-" + callee, at)));
            }
            frames.add(new Sender("service-" + service)
                    .binary(transaction("URL", "/", at, 20_000).with(calls.toArray(Call[]::new))));
        }
    }
}
