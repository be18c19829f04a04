/** CAT's interfaces to the calling thread's tree and its ids. */
package com.dianping.cat.message.spi;
