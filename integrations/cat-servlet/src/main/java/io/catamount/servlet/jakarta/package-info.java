/**
 * A filter for {@code jakarta.servlet} that records and limits requests, on the container's threads. It uses cat-client and
 * its {@code http} package.
 */
package io.catamount.servlet.jakarta;
