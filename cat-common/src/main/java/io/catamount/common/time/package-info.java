/** The clock that everything else is given, so that tests can own time. Safe for any thread. It uses no other package. */
package io.catamount.common.time;
