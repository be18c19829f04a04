/**
 * Works out what each span is (a request, a SQL call, a remote call and so on) and what it calls, once a block for all
 * analyzers. A {@code CallMap} is shared between analysis threads. It uses {@code slow} and {@code cells}.
 */
package io.catamount.analyzers.internal.calls;
