package io.catamount.alerting.internal.rule;

import java.time.DateTimeException;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;

/** Minutes of the day, both ends included. They may run past midnight. */
public record ActiveHours(LocalTime first, LocalTime last) {
    /** Throws a {@link DateTimeException} unless it is like 09:00-18:00. */
    public static ActiveHours parse(String text) {
        String[] ends = text.split(" *[-–] *", -1);
        if (ends.length != 2) {
            throw new DateTimeException(text);
        }
        DateTimeFormatter clock = DateTimeFormatter.ofPattern("H:mm");
        return new ActiveHours(LocalTime.parse(ends[0], clock), LocalTime.parse(ends[1], clock));
    }

    public boolean contains(LocalTime minute) {
        boolean fromFirst = !minute.isBefore(first);
        boolean untilLast = !minute.isAfter(last);
        return first.isAfter(last) ? fromFirst || untilLast : fromFirst && untilLast;
    }
}
