/**
 * Protocol V1 as an RPC library: frames, the server, the client and the {@code processorTable}. A processor runs on
 * its own executor, or else on the I/O thread. It does not know what a body means.
 */
package io.catamount.remoting.rpc;
