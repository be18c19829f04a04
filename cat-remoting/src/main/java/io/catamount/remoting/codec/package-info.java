/**
 * CAT's wire formats NT1, PT1 and NM1, parsed straight into blocks. A codec belongs to one I/O thread. Uses
 * cat-common, and no sockets.
 */
package io.catamount.remoting.codec;
