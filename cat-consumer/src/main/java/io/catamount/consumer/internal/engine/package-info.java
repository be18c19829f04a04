/**
 * Assembles and runs the engine. Other modules start here: {@code LocalEngine} for one server, {@code ConsumerFactory}
 * for a cluster, and {@code MessageConsumer} to put blocks in. Each analyzer has a cursor thread. May use every
 * package here.
 */
package io.catamount.consumer.internal.engine;
