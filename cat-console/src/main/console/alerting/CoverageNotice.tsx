import type { Answers, Rule } from "../api/generated";
import { get } from "../api/http";
import { useLoad } from "../api/useLoad";
import { t } from "../i18n/translate";
import { Notice } from "../ui/Text";

const TYPING_PAUSE_MS = 500;

type Rows = Pick<Rule, "source" | "domain" | "environment" | "namespace" | "where" | "except">;

/** Warns of patterns that fit nothing, as such a rule would never fire. A draft that the server refuses is left to the form. */
export function CoverageNotice({ of: { source, domain, environment, namespace, where = {}, except } }: { of: Rows }) {
  const patterns = Object.fromEntries(Object.entries(where).filter(([, pattern]) => pattern.trim()));
  const rule = JSON.stringify({
    name: "draft",
    source,
    domain,
    environment,
    namespace,
    where: patterns,
    except,
    conditions: [],
  });
  const narrowed = !!domain?.trim() || Object.keys(patterns).length > 0;
  const { data } = useLoad(narrowed ? rule : undefined, 0, async (signal) => {
    await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
    return get<Answers["ruleCoverage"]>("rule-coverage", { rule }, signal);
  });
  if (data?.coverage === "noService") {
    return <Notice tone="warn">{t("No known service fits this.")}</Notice>;
  }
  return data?.coverage === "noRow" ? (
    <Notice tone="warn">{t("These patterns fit no row of the last 24 hours.")}</Notice>
  ) : null;
}
