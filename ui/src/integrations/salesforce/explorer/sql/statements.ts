import { type Database, type Dialect, isNumber, isTime, type SqlColumn, type SqlTable } from "./api";

/** A column to group by: the table's own, or that of a parent which `join` reaches. */
export interface Grouping {
  label: string;
  column: SqlColumn;
  join?: { parent: SqlTable; key: SqlColumn; lookup: SqlColumn };
}

export interface Measure {
  id: string;
  label: string;
  sql: string;
}

const USER_LOOKUP = /^(owner|createdby|lastmodifiedby|manager)$/;

const MONTH: Record<Dialect, (time: string) => string> = {
  PostgreSQL: (time) => `to_char(${time}, 'YYYY-MM')`,
  MySQL: (time) => `DATE_FORMAT(${time}, '%Y-%m')`,
  SQLite: (time) => `substr(${time}, 1, 7)`,
};

/** A mirror has no foreign keys, so it goes by the names that Salesforce gives its lookups. */
function parentOf(lookup: SqlColumn, table: SqlTable, { tables }: Database): SqlTable | undefined {
  const stem = /^(?:converted)?(.+?)_?id$|^(.+__c)$/.exec(lookup.name.toLowerCase());
  const named = stem?.[1] ?? stem?.[2];
  if (!named || !["text", "choice", "integer"].includes(lookup.kind)) return undefined;
  const name = USER_LOOKUP.test(named) ? "user" : named === "parent" ? table.name.toLowerCase() : named;
  return tables.find((other) => other.name.toLowerCase() === name);
}

function groupable({ columns, key }: SqlTable): SqlColumn[] {
  const fitting = columns.filter((column) => column.kind !== "decimal" && !key.includes(column.name));
  return fitting.toSorted((a, b) => a.name.localeCompare(b.name));
}

export function groupingsOf(table: SqlTable, database: Database): Grouping[] {
  function grouping(column: SqlColumn, join?: Grouping["join"]): Grouping {
    const name = join ? `${join.lookup.name} › ${column.name}` : column.name;
    return { label: isTime(column) ? `${name} (month)` : name, column, join };
  }
  const ofParents = table.columns.flatMap((lookup) => {
    const parent = parentOf(lookup, table, database);
    const key = parent?.key.length === 1 && parent.columns.find(({ name }) => name === parent.key[0]);
    return key ? groupable(parent).map((column) => grouping(column, { parent, key, lookup })) : [];
  });
  return [...groupable(table).map((column) => grouping(column)), ...ofParents];
}

export function measuresOf({ columns }: SqlTable): Measure[] {
  const ofNumbers = columns.filter(isNumber).flatMap(({ name, sql }) => [
    { id: `sum ${name}`, label: `Sum of ${name}`, sql: `SUM(t.${sql}) AS total` },
    { id: `average ${name}`, label: `Average of ${name}`, sql: `ROUND(AVG(t.${sql}), 2) AS average` },
  ]);
  return [{ id: "count", label: "Number of records", sql: "COUNT(*) AS records" }, ...ofNumbers];
}

export function totalsSql(dialect: Dialect, table: SqlTable, measure: Measure, by?: Grouping): string {
  const from = `FROM ${table.sql} t`;
  if (!by) return `SELECT ${measure.sql}\n${from}`;
  const { column, join } = by;
  const value = `${join ? "p" : "t"}.${column.sql}`;
  const lines = [
    `SELECT ${isTime(column) ? `${MONTH[dialect](value)} AS month` : value}, ${measure.sql}`,
    from,
    join && `LEFT JOIN ${join.parent.sql} p ON p.${join.key.sql} = t.${join.lookup.sql}`,
    "GROUP BY 1",
    isTime(column) ? "ORDER BY 1" : `ORDER BY 2 DESC${dialect === "PostgreSQL" ? " NULLS LAST" : ""}, 1`,
  ];
  return lines.filter(Boolean).join("\n");
}
