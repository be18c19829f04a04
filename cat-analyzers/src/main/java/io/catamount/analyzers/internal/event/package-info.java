/**
 * The event report: counts and failures of events by type and name. It runs on the engine's analysis threads, one
 * thread to a task, and uses {@code cells}.
 */
package io.catamount.analyzers.internal.event;
