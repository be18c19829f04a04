/**
 * Counting: each hour's {@code Period}, its {@code PeriodTask}s, and the pool that they share. A task group's cursor
 * thread hands out blocks, and a task runs on one pool thread at a time. Uses {@code table} and {@code log}.
 */
package io.catamount.consumer.internal.period;
