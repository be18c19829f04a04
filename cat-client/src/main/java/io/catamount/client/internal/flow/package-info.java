/**
 * Flow control: rate and concurrency limits, circuit breakers and load shedding. Application threads decide under the lock
 * of each resource's guard. It uses cat-common, and no other package of the client.
 */
package io.catamount.client.internal.flow;
