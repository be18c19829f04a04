package io.catamount.dubbo.internal;

import io.catamount.client.TraceContext;
import io.catamount.client.internal.peer.AppHeader;
import java.util.Locale;
import java.util.Objects;
import org.apache.dubbo.common.constants.CommonConstants;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.Result;
import org.jspecify.annotations.Nullable;

/**
 * The client's headers, as Dubbo's attachments. A service in the middle of a chain passes on the attachments that it
 * receives, in both directions. So a domain is accepted only if it was sent by, or for, the direct peer.
 */
final class TraceAttachments {
    /** The Dubbo application that a request came from, or that a reply is for. */
    private static final String CONSUMER = "x-cat-consumer";

    /** The Triple protocol puts the keys of a reply in lower case. */
    private static final String DOMAIN = AppHeader.NAME.toLowerCase(Locale.ROOT);

    private TraceAttachments() {}

    static void write(TraceContext context, @Nullable String application, Invocation invocation) {
        context.inject((key, value) -> {
            // To Triple, a received key in lower case would be the same header.
            invocation.getObjectAttachments().remove(key.toLowerCase(Locale.ROOT));
            invocation.setAttachment(key, value);
        });
        invocation.setAttachment(CONSUMER, Objects.toString(application, ""));
    }

    /** The caller's domain, if it gave one itself, or else its name in Dubbo. */
    static @Nullable String callerOf(Invocation invocation) {
        String application = invocation.getAttachment(CommonConstants.REMOTE_APPLICATION_KEY);
        String writer = invocation.getAttachment(CONSUMER);
        if (application != null && writer != null && !writer.equals(application)) {
            return application;
        }
        String domain = AppHeader.decode(invocation.getAttachment(AppHeader.NAME, invocation.getAttachment(DOMAIN)));
        return domain != null ? domain : application;
    }

    static void writeDomain(Result reply, String domain, Invocation invocation) {
        String consumer = invocation.getAttachment(CommonConstants.REMOTE_APPLICATION_KEY);
        if (consumer != null && !domain.isEmpty()) {
            reply.setAttachment(DOMAIN, AppHeader.encode(domain));
            reply.setAttachment(CONSUMER, consumer);
        }
    }

    /** Removes and returns the provider's domain, which would otherwise replace this application's own in its reply. */
    static @Nullable String takeDomain(Result reply, @Nullable String application) {
        Object domain = reply.getObjectAttachments().remove(DOMAIN);
        Object consumer = reply.getObjectAttachments().remove(CONSUMER);
        return domain instanceof String && Objects.equals(consumer, application)
                ? AppHeader.decode((String) domain)
                : null;
    }
}
