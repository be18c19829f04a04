package io.catamount.dubbo;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** A provider whose work the test gives it. */
public final class ScriptedStock implements Stock {
    volatile UnaryOperator<String> now = item -> item;
    volatile Function<String, CompletableFuture<String>> later = CompletableFuture::completedFuture;

    @Override
    public String reserve(String item) {
        return now.apply(item);
    }

    @Override
    public CompletableFuture<String> reserveLater(String item) {
        return later.apply(item);
    }
}
