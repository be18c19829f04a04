/**
 * Several servers on one Kafka topic and one store: intake, partition ownership, OTLP's shards, the leader, and calls between
 * servers. It has a thread for Kafka's producer and one for its consumer. May use the features, which never use it.
 */
package io.catamount.server.internal.cluster;
