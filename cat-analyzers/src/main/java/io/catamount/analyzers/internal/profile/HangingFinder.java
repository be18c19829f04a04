package io.catamount.analyzers.internal.profile;

import io.catamount.common.block.Block;
import io.catamount.common.block.Trees;
import io.catamount.common.internal.profile.StackProfile;
import io.catamount.common.internal.profile.StackSample;
import io.catamount.common.message.Origin;
import io.catamount.common.message.ServiceKey;
import io.catamount.common.message.W3cIds;
import io.catamount.consumer.internal.log.TreeKeys;
import io.catamount.consumer.internal.scan.BlockReader;
import io.catamount.consumer.internal.scan.BlockScan;
import io.catamount.consumer.internal.scan.ScanJob;
import io.catamount.consumer.names.NameRules;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Collects the latest word on each request that was reported as hanging. For one thread. */
final class HangingFinder implements BlockReader {
    static final ScanJob<Question, Part> JOB =
            new ScanJob<>("hanging", Question.class, Part.class, HangingFinder::scan);

    /** A process reports every ten seconds, or less often when it has very many slow threads. */
    private static final long RECENT_MILLIS = 30_000;

    /** For the clocks of the processes. */
    private static final long SKEW_MILLIS = 10 * 60_000;

    private static final int MAX_KEPT = 1_000;
    private static final int MAX_FRAMES = 60;

    /** The domain may be all of an environment. */
    record Question(String domain, long nowMillis) {}

    /** By trace and span. The requests' services are still domains. */
    record Part(Map<String, HangingRequest> hanging, Set<String> released) {}

    private final Question question;
    private final Part found = new Part(new HashMap<>(), new HashSet<>());

    private HangingFinder(Question question) {
        this.question = question;
    }

    private static Part scan(Question question, BlockScan blocks) {
        List<HangingFinder> readers = blocks.newReaders(() -> new HangingFinder(question));
        long now = question.nowMillis;
        for (StackProfile.Kind kind : List.of(StackProfile.Kind.HANGING, StackProfile.Kind.RELEASED)) {
            blocks.readProfiles(
                    question.domain, now - SKEW_MILLIS, now + SKEW_MILLIS, null, kind, now - RECENT_MILLIS, readers);
        }
        return merge(readers.stream().map(reader -> reader.found).toList());
    }

    static Part merge(List<Part> parts) {
        Part all = new Part(new HashMap<>(), new HashSet<>());
        for (Part part : parts) {
            part.hanging.forEach((id, request) -> all.hanging.merge(id, request, HangingFinder::later));
            all.released.addAll(part.released);
        }
        all.hanging.keySet().removeAll(all.released);
        return all;
    }

    private static HangingRequest later(HangingRequest one, HangingRequest other) {
        return one.ageMs() >= other.ageMs() ? one : other;
    }

    @Override
    public void read(Block block, NameRules rules) {
        Trees trees = block.trees();
        ServiceKey wanted = ServiceKey.parse(question.domain);
        for (int tree = 0; tree < trees.count(); tree++) {
            W3cIds ids = block.spans().isProfile(tree) ? trees.w3cIds(tree) : null;
            Origin origin = trees.originByNumber(trees.originNumber(tree));
            if (ids == null
                    || !(wanted.isAll()
                            ? ServiceKey.parse(origin.domain()).environment().equals(wanted.environment())
                            : question.domain.equals(origin.domain()))) {
                continue;
            }
            StackProfile profile = StackProfile.of(block.tree(tree).root());
            String id = TreeKeys.traceId(ids) + " " + ids.parentSpanId();
            if (profile.kind == StackProfile.Kind.RELEASED) {
                found.released.add(id);
            } else if (profile.kind == StackProfile.Kind.HANGING
                    && !profile.samples.isEmpty()
                    && found.hanging.size() < MAX_KEPT) {
                found.hanging.merge(id, describe(profile, origin, ids, rules), HangingFinder::later);
            }
        }
    }

    private static HangingRequest describe(StackProfile profile, Origin origin, W3cIds ids, NameRules rules) {
        StackSample latest = profile.samples.get(profile.samples.size() - 1);
        List<String> frames = new ArrayList<>(latest.stack.frames);
        String own = frames.isEmpty() ? "" : frames.get(Frames.ownIn(frames));
        Collections.reverse(frames);
        return new HangingRequest(
                origin.domain(),
                origin.host(),
                latest.request.type,
                rules.fold(latest.request.type, latest.request.name),
                TreeKeys.traceId(ids),
                (double) profile.ageMicros / 1_000,
                latest.stack.state,
                latest.stack.lock,
                latest.stack.owner,
                own,
                frames.subList(0, Math.min(frames.size(), MAX_FRAMES)).stream().toList());
    }
}
