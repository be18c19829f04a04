import type { MergedProfile, Profile, ProfileMethod } from "../api/generated";
import { formatMs, formatShare } from "../i18n/numbers";
import { t } from "../i18n/translate";
import { type Column, Table, textColumn } from "../ui/Table";
import { STATES } from "./FlameGraph";

export function methodAndLine({ name, line }: ProfileMethod): string {
  return line === null ? name : `${name}:${line}`;
}

export function describeState({ state, lock, owner }: Pick<ProfileMethod, "state" | "lock" | "owner">): string {
  return [t(STATES[state]), lock, owner && t("held by {thread}", { thread: owner })].filter(Boolean).join(" · ");
}

/** With an earlier profile, the methods that grew most come first. */
export function MethodTable(props: { of: Profile; meanMs?: number | null; earlier?: MergedProfile | undefined }) {
  const { of, meanMs, earlier } = props;
  const earlierMeanMs = meanMs ? earlier?.meanMs : undefined;
  const earlierShares = new Map(earlier?.methods.map(({ name, share }) => [name, share]));
  const earlierShare = ({ name }: ProfileMethod) => earlierShares.get(name) ?? 0;
  const growth = (method: ProfileMethod) =>
    method.share - earlierShare(method) * (meanMs && earlierMeanMs ? earlierMeanMs / meanMs : 1);
  const figure = (
    id: string,
    label: string,
    value: (method: ProfileMethod) => number,
    format: (value: number) => string,
  ): Column<ProfileMethod> => ({ id, label, kind: "number", value, cell: (method) => format(value(method)) });
  const columns = [
    textColumn("method", t("Method"), methodAndLine),
    { ...textColumn<ProfileMethod>("state", t("Mostly"), describeState), minor: true },
    figure("share", t("Share"), ({ share }) => share, formatShare),
    meanMs
      ? figure("ms", t("In a call"), ({ share }) => share * meanMs, formatMs)
      : figure("ms", t("Sampled time"), ({ ms }) => ms, formatMs),
  ];
  if (earlier) {
    columns.push(
      earlierMeanMs
        ? figure("earlier", t("Compared"), (method) => earlierShare(method) * earlierMeanMs, formatMs)
        : figure("earlier", t("Compared"), earlierShare, formatShare),
    );
  }
  const rows = [...of.methods].sort((one, other) => growth(other) - growth(one));
  return <Table label={t("Methods")} scope="methods" short rows={rows} columns={columns} />;
}
