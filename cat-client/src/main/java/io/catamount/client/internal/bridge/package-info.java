/**
 * What the integrations and the demo need beyond the public API; not an API itself. It runs on the application's threads. It
 * uses the public types, which it opens through {@code ClientAccess}, and any internal package but {@code http}.
 */
package io.catamount.client.internal.bridge;
