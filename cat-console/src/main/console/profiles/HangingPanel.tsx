import type { Hanging } from "../api/generated";
import { useCurrent } from "../api/useLoad";
import { formatCount, formatMs } from "../i18n/numbers";
import { t } from "../i18n/translate";
import { Panel } from "../ui/Panel";
import { Code, shortened } from "../ui/Text";
import { describeState } from "./MethodTable";

const MOST_SHOWN = 5;

/** Draws nothing while no request hangs. For all services it leaves out jobs and consumers, which may be meant to run long. */
export function HangingPanel({ service }: { service?: string }) {
  const all = useCurrent<Hanging>("hanging", { domain: service }).data;
  const requests = all?.requests.filter(({ type }) => service || type === "URL" || type === "Service") ?? [];
  const alike = new Map<string, typeof requests>();
  for (const request of requests) {
    const key = JSON.stringify([request.service, request.name, request.frame]);
    alike.set(key, [...(alike.get(key) ?? []), request]);
  }
  return requests.length === 0 ? null : (
    <Panel
      title={t("Still running")}
      about={t("These have run for ten seconds or more. No report has them until they end.")}
    >
      <ol class="findings">
        {[...alike.values()].slice(0, MOST_SHOWN).map(
          ([oldest, ...more]) =>
            oldest && (
              <li>
                <details>
                  <summary>
                    <bdi>
                      {shortened(
                        [
                          `${oldest.service} › ${oldest.type} ${oldest.name}`,
                          formatMs(oldest.ageMs),
                          oldest.frame,
                          describeState(oldest),
                          oldest.host,
                          more.length > 0 && t("and {count} like it", { count: formatCount(more.length) }),
                        ]
                          .filter(Boolean)
                          .join(" · "),
                        500,
                      )}
                    </bdi>
                  </summary>
                  <Code label={t("Stack trace")} text={oldest.stack.join("\n")} />
                </details>
              </li>
            ),
        )}
      </ol>
    </Panel>
  );
}
