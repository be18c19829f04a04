import type { ComponentChildren } from "preact";
import { formatCount } from "../i18n/numbers";
import { t } from "../i18n/translate";
import { usePageView } from "../state/pageView";
import { param, updateParams } from "../state/route";
import { Icon, IconButton } from "./Icon";
import { Empty } from "./Panel";
import { Clipped } from "./Text";

/** Every row is sorted and filtered, but drawing thousands would take seconds. */
const ROWS_ON_A_PAGE = 50;
const ROWS_ON_A_SHORT_PAGE = 10;

const alphabet = new Intl.Collator(undefined, { numeric: true });

export interface Column<R> {
  id: string;
  label: string;
  /** Text takes the width that is left. A number is set to the right, and sorts the largest first. */
  kind: "text" | "number" | "fixed";
  /** What it sorts by, and if that is text, what the filter looks in. */
  value?(row: R): string | number | null;
  cell?(row: R): ComponentChildren;
  /** Left out on a narrow screen. */
  minor?: boolean | undefined;
}

export function textColumn<R>(
  id: string,
  label: string,
  text: (row: R) => string,
  link?: (row: R) => string,
): Column<R> {
  return { id, label, kind: "text", value: text, cell: (row) => <Clipped text={text(row)} href={link?.(row)} /> };
}

export function countColumn<R>(id: string, label: string, count: (row: R) => number): Column<R> {
  return { id, label, kind: "number", value: count, cell: (row) => formatCount(count(row)) };
}

/** Its order, filter and page are in the URL, under names that start with the scope if a page has several tables. */
export function Table<R>(props: {
  label: string;
  scope?: string;
  short?: true;
  rows: readonly R[];
  columns: Column<R>[];
}) {
  const { columns, scope = "" } = props;
  const view = usePageView();
  const pageSize = props.short || view.onDashboard ? ROWS_ON_A_SHORT_PAGE : ROWS_ON_A_PAGE;
  const order = view.param(`${scope}sort`) ?? "";
  const descending = order.startsWith("-");
  const sortedBy = columns.find((column) => column.id === order.replace(/^-/, ""));
  const rows = sorted(filtered(props.rows, columns, view.param(`${scope}filter`) ?? ""), sortedBy, descending);
  const lastPage = Math.max(1, Math.ceil(rows.length / pageSize));
  const page = Math.min(lastPage, Math.max(1, Math.floor(Number(view.param(`${scope}page`))) || 1));
  const first = (page - 1) * pageSize;
  const shown = rows.slice(first, first + pageSize);

  const sortBy = (column: Column<R>) => {
    const down = column === sortedBy ? !descending : column.kind === "number";
    view.updateParams({ [`${scope}sort`]: (down ? "-" : "") + column.id, [`${scope}page`]: undefined });
  };
  const turnTo = (to: number) => view.updateParams({ [`${scope}page`]: to === 1 ? undefined : to });

  return (
    <>
      <div class="table" tabIndex={0} role="group" aria-label={props.label}>
        <table>
          <thead>
            <tr>
              {columns.map((column) => (
                <th
                  scope="col"
                  class={classOf(column)}
                  aria-sort={column === sortedBy ? (descending ? "descending" : "ascending") : undefined}
                >
                  {column.value ? (
                    <button type="button" onClick={() => sortBy(column)}>
                      {column.label}
                      {column === sortedBy && <Icon name="down" />}
                    </button>
                  ) : (
                    column.label
                  )}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((row) => (
              <tr>
                {columns.map((column) => (
                  <td class={classOf(column)} data-column={column.id}>
                    <div>{column.cell ? column.cell(row) : column.value?.(row)}</div>
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {rows.length === 0 && <Empty title={t("Nothing matches the filter")} />}
      {lastPage > 1 && (
        <div class="pager">
          <span role="status">
            {t("{first}–{last} of {all}", {
              first: formatCount(first + 1),
              last: formatCount(first + shown.length),
              all: formatCount(rows.length),
            })}
          </span>
          <IconButton icon="left" label={t("Previous page")} disabled={page === 1} onClick={() => turnTo(page - 1)} />
          <IconButton
            icon="right"
            label={t("Next page")}
            disabled={page === lastPage}
            onClick={() => turnTo(page + 1)}
          />
        </div>
      )}
    </>
  );
}

export function Filter({ scope = "", label = t("Filter") }: { scope?: string; label?: string }) {
  return (
    <label class="filter">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={param(`${scope}filter`) ?? ""}
        onInput={(e) =>
          updateParams({ [`${scope}filter`]: e.currentTarget.value || undefined, [`${scope}page`]: undefined })
        }
      />
    </label>
  );
}

function classOf<R>(column: Column<R>): string {
  return column.minor ? `${column.kind} minor` : column.kind;
}

function filtered<R>(rows: readonly R[], columns: Column<R>[], filter: string): readonly R[] {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  const searched = columns.filter((column) => column.kind !== "number");
  return rows.filter((row) =>
    words.every((word) =>
      searched.some((column) => {
        const value = column.value?.(row);
        return typeof value === "string" && value.toLowerCase().includes(word);
      }),
    ),
  );
}

/** Rows without a value come last in either direction. */
function sorted<R>(rows: readonly R[], column: Column<R> | undefined, descending: boolean): readonly R[] {
  if (!column?.value) {
    return rows;
  }
  const sign = descending ? -1 : 1;
  return rows
    .map((row) => ({ row, value: column.value?.(row) ?? null }))
    .sort(({ value: a }, { value: b }) => {
      if (a === null || b === null) {
        return Number(a === null) - Number(b === null);
      }
      return sign * (typeof a === "number" && typeof b === "number" ? a - b : alphabet.compare(String(a), String(b)));
    })
    .map(({ row }) => row);
}
