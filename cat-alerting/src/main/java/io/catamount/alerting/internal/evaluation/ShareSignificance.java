package io.catamount.alerting.internal.evaluation;

/** Tells a share that is really above a threshold from a few bad calls that came close together by chance. */
final class ShareSignificance {
    /** By Chernoff's bound, a service that is just at the threshold gets this far in under one try of 400. */
    private static final double LEAST_EVIDENCE = 6;

    private ShareSignificance() {}

    static boolean isAbove(double share, long calls, double threshold) {
        if (share >= 1) {
            return true;
        }
        double divergence = share * Math.log(share / threshold) + (1 - share) * Math.log((1 - share) / (1 - threshold));
        return share > threshold && (double) calls * divergence >= LEAST_EVIDENCE;
    }
}
