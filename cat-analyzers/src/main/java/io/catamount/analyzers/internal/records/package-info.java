/**
 * Counting from flat records. {@code CallReader} turns a tree's spans into records, {@code RecordBuffer} keeps an instance's
 * until the checkpoint, and each {@code CallReport} is a projection of them. It starts no thread. Uses {@code calls} and
 * {@code cells}.
 */
package io.catamount.analyzers.internal.records;
