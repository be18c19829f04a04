/**
 * Divides OTLP among the intakes of a cluster, so that all that must be joined or compared meets in one of them. It runs on the
 * server that receives the data, and knows nothing of servers or Kafka. Uses {@code decode} and {@code metrics}.
 */
package io.catamount.otlp.internal.shards;
