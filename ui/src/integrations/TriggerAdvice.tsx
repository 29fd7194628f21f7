import { lazy, type ReactNode, Suspense } from "react";

import type { Settings, TriggerDocument } from "../api/document";
import { NarrowMail } from "./email/NarrowMail";

const FieldRules = lazy(() => import("./email/rules/FieldRules"));
const MirroredObjects = lazy(() => import("./salesforce/mirror/MirroredObjects"));

export interface AdviceProps {
  trigger: TriggerDocument;
  /** The chosen sample, if it is a real event. */
  sample: unknown;
  onChange: (settings: Settings) => void;
}

/** What an integration has to say about its trigger's settings, beyond the form. */
export function TriggerAdvice(props: AdviceProps): ReactNode {
  return props.trigger.use === "email.received" && <NarrowMail {...props} />;
}

/** The settings that an integration draws itself, below its trigger's form. */
export function TriggerTools({ use }: { use: string }): ReactNode {
  return (
    <Suspense>
      {use === "email.received" && <FieldRules />}
      {use === "salesforce.objects_changed" && <MirroredObjects />}
    </Suspense>
  );
}
