import type { ReactNode } from "react";

import type { StepDocument } from "../../api/document";
import { CrashBoundary } from "../../components/CrashBoundary";
import { StepForm } from "../../form/StepForm";
import { entryOf } from "../../form/schema";
import { useEditing, useSources } from "../editing";
import { ConnectionPicker } from "./ConnectionPicker";
import { amendCard } from "./steps";

interface Props {
  card: string;
  step: StepDocument;
  at: "trigger" | number;
}

export function CardForm({ card, step, at }: Props): ReactNode {
  const { zap, catalog, draft, place } = useEditing();
  const sources = useSources();
  const entry = entryOf(catalog, step.use);
  if (!entry) return null;
  return (
    <CrashBoundary key={step.use}>
      {entry.connection_type && <ConnectionPicker card={card} entry={entry} chosen={step.connection} />}
      <StepForm
        {...sources}
        slug={zap.slug}
        at={at}
        focus={place?.field}
        onChange={(settings) => draft.change(amendCard(card, { with: settings }))}
      />
    </CrashBoundary>
  );
}
