package io.catamount.dubbo;

import java.util.concurrent.CompletableFuture;

/** The service that the tests call. */
public interface Stock {
    String reserve(String item);

    CompletableFuture<String> reserveLater(String item);
}
