package io.catamount.server.internal.accounts;

import java.util.List;

/** Who a provider says that somebody is. The subject stays theirs, while the name may pass to another. */
record ProviderIdentity(String subject, String name, List<String> groups) {}
