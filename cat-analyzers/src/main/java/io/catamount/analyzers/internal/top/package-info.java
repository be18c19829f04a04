/**
 * The top report: each domain's requests, failures and exceptions, the worst first. It runs on the engine's analysis
 * threads, one thread to a task, and uses {@code calls}, {@code cells} and {@code slow}.
 */
package io.catamount.analyzers.internal.top;
