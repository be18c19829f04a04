/**
 * The dependency report: the edges of the service map. It runs on the engine's analysis threads, one thread to a task,
 * and uses {@code calls} and {@code cells}.
 */
package io.catamount.analyzers.internal.dependency;
