import type { ComponentType } from "react";

import type { Step } from "../../api/types";
import { lazyPage } from "../../lib/lazyPage";

/** What a step shows on a run's page, by its `use`. Its input and output are then folded away. They may be lazy. */
export const OWN_VIEWS: Record<string, ComponentType<{ step: Step }> | undefined> = {
  approval: lazyPage(() => import("./WaitViews"), "ApprovalView"),
  "code.javascript": lazyPage(() => import("../../integrations/script/ScriptView"), "ScriptView"),
  lookup: lazyPage(() => import("./LookupView"), "LookupView"),
  "table.for_each_row": lazyPage(() => import("./EachRowView"), "EachRowView"),
  delay: lazyPage(() => import("./WaitViews"), "DelayView"),
  digest: lazyPage(() => import("./WaitViews"), "DigestView"),
};
