import type { ComponentType } from "react";

import { ScheduleForm } from "../integrations/schedule/ScheduleForm";
import { lazyPage } from "../lib/lazyPage";
import { RulesForm } from "./rules/RulesForm";

/** The forms that stand in for the generic one, by a schema's `x-form` or else by `use`. They read `useStep()`, and may be lazy. */
export const OWN_FORMS: Record<string, ComponentType | undefined> = {
  loop: lazyPage(() => import("./LoopForm"), "LoopForm"),
  sub_zap: lazyPage(() => import("./SubZapForm"), "SubZapForm"),
  delay: lazyPage(() => import("./waits/DelayForm"), "DelayForm"),
  digest: lazyPage(() => import("./waits/DigestForm"), "DigestForm"),
  rules: RulesForm,
  schedule: ScheduleForm,
};
