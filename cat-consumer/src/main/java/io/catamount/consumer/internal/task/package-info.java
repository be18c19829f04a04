/**
 * Periodic tasks and supervised threads, whose failures show in the health checks. Safe for any thread. Uses no other
 * package here.
 */
package io.catamount.consumer.internal.task;
