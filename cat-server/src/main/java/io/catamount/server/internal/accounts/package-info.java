/**
 * Who may do what: users, sessions, API tokens, the throttling of sign-ins, and the audit log. {@link
 * io.catamount.server.internal.accounts.AccountsFeature} is the way in. Authentication reads memory on the event loop; changes
 * wait for the store on a worker thread. It uses {@code web}, {@code settings}, {@code datadir} and the store.
 */
package io.catamount.server.internal.accounts;
