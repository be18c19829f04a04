/**
 * Assembles and runs the engine. Other modules start here: {@code LocalEngine} for one server, {@code ConsumerFactory}
 * for a cluster, and {@code MessageConsumer} to put blocks in. The built-in analyzers share a cursor thread and a
 * checkpoint thread, and any other has its own. May use every package here.
 */
package io.catamount.consumer.internal.engine;
