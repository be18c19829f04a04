package io.catamount.remoting.rpc;

import java.util.concurrent.CompletionStage;

/** Handles the requests and one-way messages of one body type. */
@FunctionalInterface
public interface RemotingProcessor {
    /**
     * Returns the body of the reply, now or later. Throwing, or failing the result, sends an error reply. For a one-way
     * message the body is ignored and a failure is only counted.
     */
    CompletionStage<byte[]> process(Peer peer, RpcMessage message) throws Exception;
}
