/**
 * The state report: the trees accepted and refused from each host, and their delay. It runs on the engine's analysis
 * threads, one thread to a task, and uses {@code cells}.
 */
package io.catamount.analyzers.internal.state;
