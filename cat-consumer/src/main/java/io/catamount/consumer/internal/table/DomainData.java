package io.catamount.consumer.internal.table;

import io.catamount.consumer.analyzer.Cell;

/** One domain's stored slices and unsaved changes, as far as they count up to a time. For one query. */
record DomainData<C extends Cell<C>>(StoredRanges<C> stored, UnsavedSnapshot<C> unsaved, long untilMillis) {}
