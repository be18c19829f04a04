/**
 * The settings that are fixed at the start: {@link io.catamount.server.internal.settings.Setting} lists them, and {@link
 * io.catamount.server.internal.settings.ParameterParser} reads them from flags, variables and a file. The result is immutable,
 * and there are no threads. It uses the value types of the modules below, and no other package of the server.
 */
package io.catamount.server.internal.settings;
