/**
 * Filters that record and limit Dubbo calls at both ends. Dubbo finds them by itself, and they are not an API. They run on
 * Dubbo's and the application's threads, and use cat-client.
 */
package io.catamount.dubbo.internal;
