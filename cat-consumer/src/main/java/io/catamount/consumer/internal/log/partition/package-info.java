/**
 * The log of a cluster: local segments for each Kafka partition, and their archive. It has no Kafka client: the
 * server's reader thread feeds it. Uses {@code segment}, {@code index} and the store's leases.
 */
package io.catamount.consumer.internal.log.partition;
