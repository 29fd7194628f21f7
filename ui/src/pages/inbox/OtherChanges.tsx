import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { catalogQuery } from "../../api/catalog";
import type { ZapDocument } from "../../api/document";
import type { Group } from "../../api/inbox";
import { allSteps } from "../../api/tree";
import { versionsQuery } from "../../api/zaps";
import { ErrorNotice, Notice } from "../../components/Notice";

import type { Draft } from "../../editor/useDraft";
import { Comparison } from "../../editor/versions/Comparison";
import { differences } from "../../editor/versions/differences";
import { settingsPointer } from "../../form/schema";
import { valueAt, withValue } from "../../form/values";

/** What else publishing the draft would put live. */
export function OtherChanges({ group, draft }: { group: Group; draft: Draft }): ReactNode {
  const versions = useQuery(versionsQuery(group.zap, draft.stored.version));
  const catalog = useQuery(catalogQuery);
  const live = versions.data?.[0];
  if (!live || !catalog.data) return <ErrorNotice error={versions.error ?? catalog.error} />;

  const before = withoutFix(live.document as ZapDocument, group);
  const after = withoutFix(draft.document, group);

  if (differences(catalog.data, before, after).length === 0) return null;
  return (
    <section className="other-changes" aria-label="Other changes">
      <Notice tone="warn" title="The draft has other unpublished changes, which would go live too" />
      <Comparison before={before} after={after} names={["Published", "Draft"]} />
    </section>
  );
}

/** The zap less the part that the group's page edits. */
function withoutFix(zap: ZapDocument, { step: id, pointer }: Group): ZapDocument {
  // With no field at fault, every change counts: the form that shows them is folded away.
  if (!pointer) return zap;
  const at = id ? allSteps(zap).findIndex((step) => step.id === id) : "trigger";
  const field = settingsPointer(zap, at) + pointer;
  return at === -1 || valueAt(zap, field) === undefined ? zap : (withValue(zap, field, null) as ZapDocument);
}
