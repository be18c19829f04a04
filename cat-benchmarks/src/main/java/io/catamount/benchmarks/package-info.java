/**
 * JMH benchmarks of the client, flow control and the statistic nodes beside other libraries, which {@code bench.sh} runs.
 * Each library is timed in a JVM of its own, and sends only to a sink on loopback.
 */
package io.catamount.benchmarks;
