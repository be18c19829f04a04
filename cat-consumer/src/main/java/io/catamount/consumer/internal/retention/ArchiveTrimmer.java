package io.catamount.consumer.internal.retention;

import io.catamount.consumer.internal.log.partition.ArchiveSurplus;
import io.catamount.consumer.internal.log.partition.PartitionLog;
import java.io.IOException;
import java.util.Collection;
import java.util.function.BooleanSupplier;

/** Keeps a cluster's archive under its cap, with the same choice of notable traces as one server makes. */
public record ArchiveTrimmer(RetentionEnforcer.Analyzers analyzers, RetentionPolicy policy) {
    /** Goes round the partitions until none has a segment in the surplus, or it is told to stop. */
    public void trim(Collection<PartitionLog> partitions, ArchiveSurplus surplus, BooleanSupplier stopping)
            throws IOException {
        for (boolean more = true; more; ) {
            more = false;
            for (PartitionLog partition : partitions) {
                more |= !stopping.getAsBoolean()
                        && partition.trimOldest(surplus, new NotableTrees(analyzers, policy.slowTrace()));
            }
        }
    }
}
