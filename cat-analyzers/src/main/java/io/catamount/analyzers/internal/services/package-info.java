/**
 * Which service a name means, among environments and namespaces, and its past under earlier keys.
 *
 * <p>It runs on its callers' threads, and reads only reports.
 */
package io.catamount.analyzers.internal.services;
