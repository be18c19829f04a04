/**
 * The heartbeat report: each instance's figures of its process and host. It runs on the engine's analysis threads, one
 * thread to a task, and uses {@code cells}.
 */
package io.catamount.analyzers.internal.heartbeat;
