package io.catamount.client.internal;

import io.catamount.client.Catamount;
import java.lang.reflect.Constructor;

/** Reaches the client's package-private classes, which keeps what the integrations need out of its API. */
final class Hidden {
    private Hidden() {}

    static <T> T create(Class<T> type, String simpleName) {
        try {
            Constructor<?> constructor = Class.forName(Catamount.class.getName().replaceFirst("\\w+$", simpleName))
                    .getDeclaredConstructor();
            constructor.setAccessible(true);
            return type.cast(constructor.newInstance());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("the client lacks " + simpleName, e);
        }
    }
}
