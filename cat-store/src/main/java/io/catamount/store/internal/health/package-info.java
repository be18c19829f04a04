/**
 * Probes and a circuit breaker, by which the health of a store, Kafka or a bucket is known without traffic. They run on
 * their callers' threads, and use no other package of this module.
 */
package io.catamount.store.internal.health;
