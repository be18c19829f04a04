import type { Profile } from "../api/generated";
import { nameInPath } from "../api/http";
import { useOnce } from "../api/useLoad";
import { t } from "../i18n/translate";
import { queryString } from "../state/route";
import { Loaded, Panel } from "../ui/Panel";
import { FlameGraph } from "./FlameGraph";
import { MethodTable } from "./MethodTable";

/** The key is the span's tree and its place there, with a dot between. */
export function SpanProfile({ traceId, spanKey }: { traceId: string; spanKey: string }) {
  const [tree, span] = spanKey.split(".");
  const load = useOnce<Profile>(`traces/${nameInPath(traceId)}/profile${queryString({ tree, span })}`);
  return (
    <Panel title={t("Where its time went")}>
      <Loaded load={load}>
        {(profile) => (
          <>
            <FlameGraph of={profile} />
            <MethodTable of={profile} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}
