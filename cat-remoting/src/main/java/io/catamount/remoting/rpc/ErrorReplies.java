package io.catamount.remoting.rpc;

import com.google.protobuf.InvalidProtocolBufferException;
import io.catamount.common.internal.KeyLength;
import io.catamount.remoting.schema.ErrorReply;

/** Turns a failure into a reply's body, and back. */
final class ErrorReplies {
    static final int BODY_TYPE = 0;

    private ErrorReplies() {}

    static RpcMessage write(RemotingException failure) {
        return RpcMessage.of(
                BODY_TYPE,
                ErrorReply.newBuilder()
                        .setCode(failure.code().number)
                        .setMessage(KeyLength.shorten(String.valueOf(failure.getMessage())))
                        .build()
                        .toByteArray());
    }

    static RemotingException read(RpcMessage reply) {
        try {
            ErrorReply error = ErrorReply.parseFrom(reply.body());
            return new RemotingException(RemotingException.Code.ofNumber(error.getCode()), error.getMessage());
        } catch (InvalidProtocolBufferException e) {
            return new RemotingException(RemotingException.Code.FAILED, "an error reply that cannot be read");
        }
    }
}
