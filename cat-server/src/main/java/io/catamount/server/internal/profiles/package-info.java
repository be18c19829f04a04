/**
 * The routes of merged profiles and of hanging requests. They run on the threads for scans and queries.
 * It uses {@code web} and the analyzers' {@code profile}.
 */
package io.catamount.server.internal.profiles;
