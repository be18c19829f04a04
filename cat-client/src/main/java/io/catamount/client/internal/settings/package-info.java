/**
 * The client's settings, read and checked once at the start, and immutable from then on. It uses {@code peer} and {@code
 * safety}.
 */
package io.catamount.client.internal.settings;
