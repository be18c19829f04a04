/**
 * The storage report: the calls to each database and cache, from all domains. It runs on the engine's analysis threads,
 * one thread to a task, and uses {@code calls}, {@code cells} and {@code slow}.
 */
package io.catamount.analyzers.internal.storage;
