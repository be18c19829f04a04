/**
 * What the server and the client share, and is not an API: scanners of SQL, addresses and headers, thread names and log
 * throttling. Safe for any thread. It uses {@code bytes}, {@code time} and the schema.
 */
package io.catamount.common.internal;
