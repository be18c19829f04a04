/** The interfaces of CAT's messages. One thread at a time may use a message. */
package com.dianping.cat.message;
