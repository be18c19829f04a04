/** Dubbo finds these filters by itself. They are no API. */
package io.catamount.dubbo.internal;
