import type { Answers, DomainName, ServiceLabels } from "../api/generated";
import { Signal } from "./Signal";

/** The API's word for an environment or a namespace that was not given. */
export const NO_LABEL = "(none)";

/** The latest list of services, in all environments. */
export const fleet = new Signal<Pick<Answers["domains"], "domains" | "environments">>({
  domains: [],
  environments: [],
});

export function environmentOf({ environment }: ServiceLabels): string {
  return environment ?? NO_LABEL;
}

/** What the reports of its environment call a service. */
export function nameOf({ name, qualifiedName }: DomainName): string {
  return qualifiedName ?? name;
}

export function isCalled(service: DomainName, text: string): boolean {
  return text === service.name || text === `${service.namespace ?? NO_LABEL}/${service.name}`;
}

/** The parameters of a link to the service of a tree, which may be in another environment than the page. */
export function serviceParams(of: ServiceLabels & { domain: string }): { service: string; environment?: string } {
  const known = fleet.value.domains.find(
    (one) => one.name === of.domain && one.environment === of.environment && one.namespace === of.namespace,
  );
  const service = known ? nameOf(known) : of.domain;
  return known && fleet.value.environments.length > 1 ? { service, environment: environmentOf(known) } : { service };
}
