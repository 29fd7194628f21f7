import type { ComponentType } from "react";

import { ScheduleForm } from "../integrations/schedule/ScheduleForm";
import { lazyPage } from "../lib/lazyPage";
import { RulesForm } from "./rules/RulesForm";

/** The forms that stand in for the generic one, by a schema's `x-form` or else by `use`. They read `useStep()`, and may be lazy. */
export const OWN_FORMS: Record<string, ComponentType | undefined> = {
  loop: lazyPage(() => import("./LoopForm"), "LoopForm"),
  sub_zap: lazyPage(() => import("./SubZapForm"), "SubZapForm"),
  "table.for_each_row": lazyPage(() => import("./SubZapForm"), "EachRowForm"),
  "zap.called": lazyPage(() => import("./CalledForm"), "CalledForm"),
  delay: lazyPage(() => import("./waits/DelayForm"), "DelayForm"),
  digest: lazyPage(() => import("./waits/DigestForm"), "DigestForm"),
  lookup: lazyPage(() => import("./lookup/LookupForm"), "LookupForm"),
  "code.javascript": lazyPage(() => import("../integrations/script/ScriptForm"), "ScriptForm"),
  storage: lazyPage(() => import("./storage/StorageForm"), "StorageForm"),
  round_robin: lazyPage(() => import("./owners/RoundRobinForm"), "RoundRobinForm"),
  "table.filter": lazyPage(() => import("./rules/RowRulesForm"), "RowRulesForm"),
  rules: RulesForm,
  schedule: ScheduleForm,
};
