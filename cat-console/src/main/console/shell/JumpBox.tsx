import { useEffect, useState } from "preact/hooks";
import type { Answers } from "../api/generated";
import { useOnce } from "../api/useLoad";
import { t } from "../i18n/translate";
import { dimensionOf } from "../reports/api";
import { useReport } from "../reports/useReport";
import { currentRoute, go, linkHere, linkTo, param, servicesHere } from "../state/route";
import { nameOf } from "../state/services";
import { traceLink } from "../traces/links";
import { Dialog } from "../ui/Dialog";
import { Icon, type IconName } from "../ui/Icon";
import { shortened } from "../ui/Text";
import type { PageEntry } from "./routes";

const MAX_SHOWN = 30;
const MAX_NAMES = 2000;

/** A W3C trace id, a traceparent, or a message id such as shop-0a000001-499507-12. */
const TRACE_ID = /^([0-9a-f]{32}|(traceparent[:=] *)?\w\w-\w{32}-\w{16}-\w\w|.+-.+-\d+-\d+)$/i;

interface Target {
  icon: IconName;
  label: string;
  kind: string;
  link: string;
}

export function JumpBox({
  pages,
  servicesOnly,
  onClose,
}: {
  pages: PageEntry[];
  servicesOnly: boolean;
  onClose(): void;
}) {
  const [typed, setTyped] = useState("");
  const [chosen, setChosen] = useState(0);
  const service = param("service");
  const domains = useOnce<Answers["domains"]>("domains");
  const names = useReport(
    "transaction",
    service && !servicesOnly ? { domain: service, by: "type,name", limit: MAX_NAMES } : undefined,
  );

  // Changing the service keeps the page, where the page is about one.
  const here = pages.find(({ path, section }) => path === currentRoute.value.page && section === "service");
  const services = servicesHere(domains.data?.domains ?? [])
    .map(nameOf)
    .map(
      (name): Target => ({
        icon: "server",
        label: name,
        kind: t("Service"),
        link:
          currentRoute.value.page === "dashboard"
            ? linkHere({ service: name })
            : linkTo(here?.path ?? "transactions", { service: name }),
      }),
    );
  const others = (): Target[] => [
    ...pages
      .filter(({ section }) => section)
      .map(({ icon, title, path }) => ({ icon, label: title, kind: t("Page"), link: linkTo(path) })),
    ...(names.data?.rows ?? []).map((row): Target => {
      const [type, name] = [dimensionOf(row, "type"), dimensionOf(row, "name")];
      return { icon: "transactions", label: name, kind: type, link: linkTo("transactions", { type, name }) };
    }),
  ];
  const sought = typed.trim();
  const trace: Target[] = TRACE_ID.test(sought)
    ? [{ icon: "traces", label: sought, kind: t("Trace"), link: traceLink(sought) }]
    : [];
  const targets = [...trace, ...matching(servicesOnly ? services : [...services, ...others()], sought)].slice(
    0,
    MAX_SHOWN,
  );

  const jump = (target: Target | undefined) => {
    if (target) {
      onClose();
      go(target.link);
    }
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      setChosen((chosen + (event.key === "ArrowDown" ? 1 : targets.length - 1)) % Math.max(1, targets.length));
    } else if (event.key === "Enter" && !event.isComposing) {
      event.preventDefault();
      jump(targets[chosen]);
    }
  };
  useEffect(() => document.getElementById(`target-${chosen}`)?.scrollIntoView({ block: "nearest" }), [chosen]);

  const prompt = t(servicesOnly ? "Pick a service" : "A service, a page, a transaction or a trace id");
  return (
    <Dialog kind="jump-box" label={t("Jump to…")} onClose={onClose}>
      <input
        role="combobox"
        aria-label={prompt}
        aria-expanded={targets.length > 0}
        aria-controls="targets"
        aria-activedescendant={targets[chosen] && `target-${chosen}`}
        placeholder={prompt}
        autocomplete="off"
        spellcheck={false}
        value={typed}
        onInput={(event) => {
          setTyped(event.currentTarget.value);
          setChosen(0);
        }}
        onKeyDown={onKeyDown}
      />
      <ul id="targets" class="menu" role="listbox" aria-label={prompt} hidden={targets.length === 0}>
        {targets.map((target, index) => (
          <li id={`target-${index}`} role="option" aria-selected={index === chosen} onClick={() => jump(target)}>
            <Icon name={target.icon} />
            <bdi class="clipped">{shortened(target.label)}</bdi>
            <small>{shortened(target.kind, 24)}</small>
          </li>
        ))}
      </ul>
      {targets.length === 0 && (
        <p class="panel-foot">{domains.error?.message ?? t(domains.data ? "Nothing matches the filter" : "Loading")}</p>
      )}
    </Dialog>
  );
}

/** An exact match comes first, and then those that begin with what was typed. */
function matching(targets: Target[], typed: string): Target[] {
  const sought = typed.toLowerCase();
  const words = sought.split(/\s+/);
  const closeness = ({ label }: Target) =>
    Number(label.toLowerCase() === sought) + Number(label.toLowerCase().startsWith(sought));
  return targets
    .filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)))
    .sort((a, b) => closeness(b) - closeness(a));
}
