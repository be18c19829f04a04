/** The interface of one step of a shutdown. It uses no other package. */
package io.catamount.common.lifecycle;
