/**
 * The auto-configuration for Spring Boot 3 and 4; not an API. Its parts run on the application's and the frameworks'
 * threads. It uses cat-client and the servlet, JDBC, MyBatis and Logback integrations.
 */
package io.catamount.spring.internal;
