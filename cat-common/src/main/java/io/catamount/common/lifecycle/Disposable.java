package io.catamount.common.lifecycle;

/** One step of a shutdown. It returns once its threads have ended and its files are closed. */
@FunctionalInterface
public interface Disposable {
    void destroy() throws Exception;
}
