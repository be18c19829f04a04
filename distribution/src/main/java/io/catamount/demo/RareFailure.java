package io.catamount.demo;

/** A failure that happens once in so many tries, and never in a burst that could pass for an incident. */
final class RareFailure {
    private final Simulation simulation;
    private final int meanTries;
    private int triesLeft;

    RareFailure(Simulation simulation, int meanTries) {
        this.simulation = simulation;
        this.meanTries = meanTries;
        this.triesLeft = meanTries;
    }

    boolean happens() {
        if (--triesLeft > 0) {
            return false;
        }
        triesLeft = simulation.random.nextInt(meanTries * 2 / 3, meanTries * 4 / 3);
        return true;
    }
}
