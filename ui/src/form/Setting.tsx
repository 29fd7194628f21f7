import type { ReactNode } from "react";

import { useStep } from "./context";
import { FreeValue } from "./FreeValue";
import { Members } from "./Members";
import { Row, type SettingProps } from "./Row";
import { choicesOf, typeOf } from "./schema";
import { ColumnSetting, TableSetting } from "./TableSettings";
import { isBlank, isGroup, isNested, valueAt } from "./values";

/** The form for one setting. What is stored counts for more than the schema, so nothing in it is out of reach. */
export function Setting(props: SettingProps): ReactNode {
  const { schema, pointer } = props;
  const value = valueAt(useStep().settings, pointer);
  const type = typeOf(schema);
  if (schema["x-table"]) return <TableSetting {...props} />;
  if (schema["x-column-of"] ?? schema.items?.["x-column-of"]) return <ColumnSetting {...props} />;
  const named = type === "object" && (schema.properties || schema["x-dynamic"]);
  if (named && (isBlank(value) || isGroup(value))) return <Members {...props} />;
  const picked = type === "array" ? choicesOf(schema.items ?? {}) : schema["x-multiple"];
  if (picked && !isGroup(value) && !(Array.isArray(value) && value.some(isNested))) return <Row {...props} />;
  return type === "object" || type === "array" || isNested(value) ? (
    <FreeValue {...props} />
  ) : (
    <Row {...props} />
  );
}
