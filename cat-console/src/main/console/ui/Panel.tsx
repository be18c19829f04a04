import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import type { Load } from "../api/useLoad";
import { t } from "../i18n/translate";
import { Icon, type IconName } from "./Icon";
import { shortened } from "./Text";

interface Titled {
  title: string;
  about?: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function Page({ title, about, actions, children }: Titled) {
  useEffect(() => {
    document.title = `${shortened(title, 80)} · Catamount`;
  }, [title]);
  return (
    <>
      <div class="page-head">
        <div>
          <h1>{shortened(title)}</h1>
          {about && <div class="about">{about}</div>}
        </div>
        {actions && <div class="actions">{actions}</div>}
      </div>
      {children}
    </>
  );
}

export function Panel({ title, about, actions, children }: Titled) {
  return (
    <section class="panel">
      <div class="panel-head">
        <div>
          <h2>{title}</h2>
          {about && <div class="about">{about}</div>}
        </div>
        {actions && <div class="actions">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

export function Empty(props: { icon?: IconName; title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <Icon name={props.icon ?? "search"} />
      <p class="empty-title">{props.title}</p>
      {props.children && <div>{props.children}</div>}
    </div>
  );
}

export function Failed({ error, retry }: { error: Error; retry(): void }) {
  return (
    <div class="empty failed" role="alert">
      <Icon name="warning" />
      <p class="empty-title">{t("This could not be loaded")}</p>
      <p>{shortened(error.message, 1000)}</p>
      <button type="button" class="button" onClick={retry}>
        {t("Try again")}
      </button>
    </div>
  );
}

/** The height is what the content will take, so that the page does not jump. */
export function Loading({ height = 160 }: { height?: number | undefined }) {
  return <div class="loading" role="status" aria-busy="true" aria-label={t("Loading")} style={{ height }} />;
}

export function Loaded<T>(props: { load: Load<T>; height?: number; children(data: T): ComponentChildren }) {
  const { data, error, reload } = props.load;
  return (
    <>
      {error ? <Failed error={error} retry={reload} /> : data === undefined && <Loading height={props.height} />}
      {data !== undefined && props.children(data)}
    </>
  );
}
