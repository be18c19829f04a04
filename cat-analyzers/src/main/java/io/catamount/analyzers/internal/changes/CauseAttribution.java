package io.catamount.analyzers.internal.changes;

import io.catamount.analyzers.internal.changes.Finding.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Tells causes from symptoms, by the conservation of time and failures. What a cause adds shows up once more in every
 * other cut of its calls, and in every cut of the calls around them. So it has that much to lend to each such cut, and a
 * suspect that the loans cover is a symptom. Going from the innermost calls outwards, what is not covered is a cause.
 */
final class CauseAttribution {
    /** The sizes are estimates, so a cause lends somewhat more than its own, and half of a suspect's is cover enough. */
    private static final double SLACK = 1.25;

    private static final double COVER = 0.5;

    /** Failing one request in twenty is taken to be as bad as doubling the time of all. */
    private static final double WEIGHT_OF_FAILURES = 20;

    /** Only the greatest, so that a flood of names cannot make this slow. */
    private static final int MAX_SUSPECTS_OF_A_KIND = 500;

    private record Loan(CandidateChange lender, List<Object> cut) {}

    private final CandidateChanges source;
    private final List<CandidateChange> suspects = new ArrayList<>();
    private final List<CandidateChange> causes = new ArrayList<>();
    private final Map<Loan, Double> lent = new HashMap<>();

    /** Pairs of a cause and a host that it has explained. */
    private final Set<List<Object>> hostsExplained = new HashSet<>();

    CauseAttribution(CandidateChanges source) {
        this.source = source;
    }

    /** The causes and their symptoms, in no order. */
    List<CandidateChange> run() {
        List<CandidateChange> found = source.find();
        for (Kind kind : Kind.values()) {
            found.stream()
                    .filter(suspect -> suspect.kind == kind)
                    .sorted(Comparator.comparingDouble(suspect -> -suspect.size()))
                    .limit(MAX_SUSPECTS_OF_A_KIND)
                    .forEach(suspects::add);
        }
        CandidateChange newMix = suspects.stream()
                .filter(suspect -> isListedMix(suspect) && source.layers.isEntry(suspect.its("type")))
                .findFirst()
                .orElse(null);
        // Other requests make other calls.
        suspects.removeIf(suspect -> newMix != null && suspect.kind == Kind.CALLS_PER_REQUEST);

        suspects.stream()
                .collect(Collectors.groupingBy(suspect -> suspect.layer.depth(), TreeMap::new, Collectors.toList()))
                .values()
                .forEach(this::judge);
        for (CandidateChange cause : causes) {
            if (newMix != null && cause.kind == Kind.MIX && !source.layers.isEntry(cause.its("type"))) {
                cause.cause = newMix;
            }
        }
        mergeHosts();
        if (source.measure == Measure.FAILURES) {
            suspects.addAll(new ExceptionChanges(source).placeAmong(suspects));
        }
        suspects.forEach(suspect -> suspect.cause = suspect.cause == null ? null : root(suspect));
        dropWhatSaysNothing();
        weigh();
        return suspects;
    }

    private void judge(List<CandidateChange> ofOneDepth) {
        List<CandidateChange> open = new ArrayList<>(ofOneDepth);
        open.removeIf(CandidateChange::isAboutTraffic);
        // The mildest borrow first, so that a name with trouble of its own is the one left over.
        open.sort(Comparator.comparingDouble(suspect -> Math.abs(suspect.shift.delta())));
        open.removeIf(this::borrow);
        ofOneDepth.stream().filter(CandidateChange::isAboutTraffic).forEach(causes::add);
        open.sort(Comparator.comparingDouble(suspect -> -suspect.fit()));
        for (CandidateChange suspect : open) {
            if (!borrow(suspect)) {
                causes.add(suspect);
            }
        }
    }

    private boolean borrow(CandidateChange suspect) {
        List<Loan> loans = causes.stream()
                .filter(cause -> canExplain(cause, suspect))
                .map(cause -> new Loan(cause, suspect.cut()))
                .sorted(Comparator.comparingDouble(loan -> -left(loan)))
                .toList();
        if (loans.isEmpty() || loans.stream().mapToDouble(this::left).sum() < COVER * suspect.size()) {
            return false;
        }
        suspect.cause = loans.get(0).lender;
        if (suspect.kind == Kind.HOST) {
            hostsExplained.add(List.of(loans.get(0).lender, suspect.its("host")));
        }
        double needed = suspect.size();
        for (Loan loan : loans) {
            double taken = Math.min(needed, left(loan));
            lent.merge(loan, taken, Double::sum);
            needed -= taken;
        }
        return true;
    }

    private double left(Loan loan) {
        return SLACK * loan.lender.size() - lent.getOrDefault(loan, 0.0);
    }

    private boolean canExplain(CandidateChange cause, CandidateChange suspect) {
        boolean within = cause.layer.depth() < suspect.layer.depth() && cause.kind != Kind.MIX;
        boolean sameCalls = cause.layer.equals(suspect.layer)
                && !cause.cut().equals(suspect.cut())
                && (cause.its("type").isEmpty()
                        || suspect.its("type").isEmpty()
                        || cause.its("type").equals(suspect.its("type")))
                && cause.kind != Kind.CALLS_PER_REQUEST
                && !(cause.kind == Kind.MIX && suspect.kind == Kind.NAME);
        if (suspect.kind != Kind.HOST) {
            return within || sameCalls;
        }
        // What is spread over all hosts cannot make one stand out. Only what happens just there can.
        return within
                ? hostsExplained.contains(List.of(cause, suspect.its("host")))
                : sameCalls
                        && cause.shift.calls() <= 1.5 * suspect.shift.calls()
                        && cause.size() <= 1.5 * suspect.size();
    }

    /** A host is one finding however many of its types changed: the outermost that shows most of the change. */
    private void mergeHosts() {
        Map<String, List<CandidateChange>> byHost = causes.stream()
                .filter(cause -> cause.kind == Kind.HOST)
                .collect(Collectors.groupingBy(cause -> cause.its("host")));
        for (List<CandidateChange> types : byHost.values()) {
            double most =
                    types.stream().mapToDouble(CandidateChange::size).max().orElseThrow();
            CandidateChange shown = types.stream()
                    .filter(type -> type.size() >= COVER * most)
                    .max(Comparator.comparingInt((CandidateChange type) -> type.layer.depth())
                            .thenComparingDouble(CandidateChange::size))
                    .orElseThrow();
            types.stream().filter(type -> type != shown).forEach(type -> type.cause = shown);
            suspects.removeIf(suspect -> suspect != shown && types.contains(suspect));
        }
    }

    private void dropWhatSaysNothing() {
        // A database is no slower for being sent other statements.
        suspects.removeIf(
                suspect -> root(suspect).kind == Kind.MIX && root(suspect).layer.isOutgoing());
        Set<CandidateChange> explaining = suspects.stream()
                .filter(suspect -> suspect.cause != null && !suspect.isAboutTraffic())
                .map(CauseAttribution::root)
                .collect(Collectors.toSet());
        suspects.removeIf(suspect -> root(suspect).tentative && !explaining.contains(root(suspect)));
        suspects.removeIf(suspect -> suspect.cause != null && (suspect.kind == Kind.TYPE || suspect.isAboutTraffic()));
    }

    private void weigh() {
        double ofCauses = suspects.stream()
                .filter(suspect -> suspect.cause == null && suspect.kind != Kind.ERROR)
                .mapToDouble(CandidateChange::size)
                .sum();
        double ofRequests = source.survey.types.entrySet().stream()
                .filter(type -> source.layers.isEntry(type.getKey().get(0)))
                .map(type -> CostShift.of(source.measure, type.getValue()))
                .filter(shift -> source.isReal(shift, 1))
                .mapToDouble(shift -> Math.abs(shift.excess()))
                .sum();
        // An exception that is logged and fails nothing has no share.
        double ofSymptoms = suspects.stream()
                .filter(suspect -> suspect.kind != Kind.ERROR)
                .mapToDouble(CandidateChange::size)
                .max()
                .orElse(0);
        double whole = Math.max(ofRequests, Math.max(ofCauses, ofSymptoms));
        double unit = source.measure == Measure.LATENCY
                ? source.usualMillis()
                : (double) source.survey.requests.after().count / WEIGHT_OF_FAILURES;
        for (CandidateChange suspect : suspects) {
            suspect.share = whole == 0 ? 0 : Math.min(1, suspect.size() / whole);
            suspect.impact = suspect.share * whole / Math.max(unit, 0.001);
        }
    }

    private static boolean isListedMix(CandidateChange suspect) {
        return suspect.kind == Kind.MIX && !suspect.tentative;
    }

    private static CandidateChange root(CandidateChange suspect) {
        return suspect.cause == null ? suspect : root(suspect.cause);
    }
}
