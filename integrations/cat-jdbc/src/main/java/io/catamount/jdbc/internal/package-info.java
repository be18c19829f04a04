/**
 * The proxies behind {@code CatJdbc}, which the MyBatis and Spring integrations use too; not an API. They run on the
 * application's threads, and use cat-client and its {@code bridge}.
 */
package io.catamount.jdbc.internal;
