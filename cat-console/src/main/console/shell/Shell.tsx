import { useEffect, useErrorBoundary, useRef, useState } from "preact/hooks";
import type { Answers, SessionUser } from "../api/generated";
import { useOnce } from "../api/useLoad";
import { isWallScreen } from "../dashboards/WallScreen";
import { t } from "../i18n/translate";
import { refresh } from "../state/clock";
import { chosenEnvironment, currentRoute, linkTo } from "../state/route";
import { Dialog } from "../ui/Dialog";
import { Icon, IconButton } from "../ui/Icon";
import { Empty, Failed, Loaded, Page } from "../ui/Panel";
import { Badge } from "../ui/Text";
import { EnvironmentSwitch } from "./EnvironmentSwitch";
import { JumpBox } from "./JumpBox";
import { Navigation, ServiceButton } from "./Navigation";
import { PAGES_OF_ALL_ENVIRONMENTS, PAGES_WITHOUT_RANGE, type PageEntry, pagesWith } from "./routes";
import { TimePicker } from "./TimePicker";
import { useScrollRestoration } from "./useScrollRestoration";

export function Shell({ user, demo }: { user: SessionUser; demo: boolean }) {
  const reports = useOnce<Answers["reports"]>("reports");
  const pages = pagesWith(reports.data?.reports ?? []);
  const { page: path } = currentRoute.value;
  const page = pages.find((one) => one.path === path);
  const [open, setOpen] = useState<"menu" | "anything" | "services">();
  const main = useRef<HTMLElement>(null);
  const close = () => setOpen(undefined);

  useEffect(() => {
    const ended = new AbortController();
    addEventListener("hashchange", close, { signal: ended.signal });
    addEventListener(
      "keydown",
      (event) => {
        const typing = event.target instanceof Element && event.target.matches("input, select, textarea");
        if (event.ctrlKey || event.metaKey ? event.key === "k" : event.key === "/" && !typing) {
          event.preventDefault();
          setOpen("anything");
        }
      },
      { signal: ended.signal },
    );
    return () => ended.abort();
  }, []);

  useScrollRestoration(main);

  const navigation = <Navigation pages={pages} user={user} onPickService={() => setOpen("services")} />;
  return (
    <div class={isWallScreen() ? "shell wall" : "shell"}>
      <button type="button" class="button skip" onClick={() => main.current?.focus()}>
        {t("Skip to the content")}
      </button>
      <div class="sidebar">{navigation}</div>
      <header class="top-bar">
        <span class="menu-button">
          <IconButton icon="menu" label={t("Menu")} onClick={() => setOpen("menu")} />
        </span>
        <button type="button" class="button jump-button" aria-label={t("Jump to…")} onClick={() => setOpen("anything")}>
          <Icon name="search" />
          <span>{t("Jump to…")}</span>
          <kbd>/</kbd>
        </button>
        {demo && <Badge tone="warn">{t("Demo data")}</Badge>}
        <EnvironmentSwitch hidden={PAGES_OF_ALL_ENVIRONMENTS.includes(path)} />
        {!PAGES_WITHOUT_RANGE.includes(path) && <TimePicker />}
        <IconButton icon="refresh" label={t("Refresh")} onClick={refresh} />
      </header>
      <main ref={main} tabIndex={-1}>
        {page?.section === "service" && <ServiceButton onClick={() => setOpen("services")} />}
        {page ? (
          <PageErrorBoundary
            key={PAGES_OF_ALL_ENVIRONMENTS.includes(path) ? path : `${path} ${chosenEnvironment()}`}
            page={page}
          />
        ) : (
          <Loaded load={reports}>{() => <NoSuchPage />}</Loaded>
        )}
      </main>
      {open === "menu" && (
        <Dialog kind="drawer" label={t("Menu")} onClose={close}>
          {navigation}
        </Dialog>
      )}
      {(open === "anything" || open === "services") && (
        <JumpBox pages={pages} servicesOnly={open === "services"} onClose={close} />
      )}
    </div>
  );
}

/** An error in one page leaves the navigation working. */
function PageErrorBoundary({ page }: { page: PageEntry }) {
  const [error, retry] = useErrorBoundary((thrown) => reportError(thrown)) as [Error | undefined, () => void];
  return error ? <Failed error={error} retry={retry} /> : page.draw();
}

function NoSuchPage() {
  return (
    <Page title={t("There is no such page")}>
      <div class="panel">
        <Empty title={t("The link may be incomplete")}>
          <a href={linkTo("")}>{t("Overview")}</a>
        </Empty>
      </div>
    </Page>
  );
}
