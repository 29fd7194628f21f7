import { queryOptions } from "@tanstack/react-query";

import type { components } from "../../generated/api";
import { api, read } from "./client";

export type Approval = components["schemas"]["ApprovalView"];

export const approvalQuery = (token: string) =>
  queryOptions({
    queryKey: ["approval", token],
    queryFn: () => read(api.POST("/approvals/show", { body: { token } })),
  });

export const answerApproval = (body: components["schemas"]["LinkAnswer"]) =>
  read(api.POST("/approvals/answer", { body }));
