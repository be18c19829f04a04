package io.catamount.alerting.internal.sender;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.catamount.server.alert.Notification;
import io.catamount.server.dispatch.EventCodec;
import java.io.UncheckedIOException;

/** Notifications in a backlog. The names of the records' components are part of the backlog's format. */
final class NotificationCodec implements EventCodec<Notification> {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    @Override
    public String id(Notification notification) {
        return notification.id();
    }

    @Override
    public String encode(Notification notification) {
        return MAPPER.valueToTree(notification).toString();
    }

    @Override
    public Notification decode(String text) {
        try {
            return MAPPER.readValue(text, Notification.class);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
