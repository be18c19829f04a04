/**
 * The classes behind CAT's interfaces, under the names to which its users cast them. Each thread has its own tree. They
 * record through cat-client's {@code RawCalls}.
 */
package com.dianping.cat.message.internal;
