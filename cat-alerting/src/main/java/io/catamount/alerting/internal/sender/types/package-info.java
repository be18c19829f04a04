/**
 * The built-in sender types, one class for each kind of receiver, and the HTTP and text code that they share. A new one
 * implements {@code SenderType} here, and is registered by one line in {@code SenderTypes.builtIn}. Each sender is called
 * from one thread. It uses the public {@code server.alert} and {@code server.dispatch}, and never the store.
 */
package io.catamount.alerting.internal.sender.types;
