package io.catamount.alerting.internal.notification;

import io.catamount.server.alert.Alert;
import io.catamount.server.alert.Notification;
import java.util.List;

/** The senders, as alerting needs them. */
public interface NotificationQueue {
    List<String> senders();

    /** Returns once it is durable. Offering it again changes nothing. */
    void offer(Notification notification, String sender);

    /** For receivers that forget an alert unless they keep hearing of it. */
    void stillFiring(String sender, List<Alert> alerts);
}
