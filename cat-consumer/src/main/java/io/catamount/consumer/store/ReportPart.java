package io.catamount.consumer.store;

/**
 * Some of a slice's counts. The slice is all of its parts merged, so a checkpoint only adds parts and never reads.
 *
 * @param id unique among all parts
 */
@SuppressWarnings("ArrayRecordComponent") // The bytes are large and opaque; nobody compares or changes them.
public record ReportPart(long id, SliceKey key, byte[] bytes) {}
