/**
 * The settings that the API can change while the server runs: sampling, slow-call thresholds and name rules. Any thread
 * may read them without blocking; changes wait for the store. It uses {@code web}, {@code settings} and the store.
 */
package io.catamount.server.internal.runtimesettings;
