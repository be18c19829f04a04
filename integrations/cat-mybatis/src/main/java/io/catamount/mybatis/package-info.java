/** A MyBatis plug-in that records statements by their ids, on the thread that runs them. It uses cat-client and cat-jdbc. */
package io.catamount.mybatis;
