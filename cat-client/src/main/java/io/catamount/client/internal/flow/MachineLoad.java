package io.catamount.client.internal.flow;

/** The latest readings of the machine, which another thread takes. Negative where there is none. */
public final class MachineLoad {
    volatile double cpuShare = -1;
    volatile double loadAverage = -1;

    public void set(double newCpuShare, double newLoadAverage) {
        cpuShare = newCpuShare;
        loadAverage = newLoadAverage;
    }
}
