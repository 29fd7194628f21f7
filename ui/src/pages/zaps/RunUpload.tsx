import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useLocation } from "wouter";

import type { ZapDocument } from "../../api/document";
import type { ZapSummary } from "../../api/types";
import { runUpload, UPLOADED } from "../../api/uploads";
import { versionsQuery } from "../../api/zaps";
import { UploadDialog } from "../../components/UploadDialog";
import { inputsOf } from "../../form/callee";

export function RunUpload({ zap, onClose }: { zap: ZapSummary; onClose: () => void }): ReactNode {
  const [, navigate] = useLocation();
  const live = useQuery(versionsQuery(zap.slug, zap.version)).data?.[0]?.document as ZapDocument | undefined;
  return (
    <UploadDialog
      title={`Run “${zap.name}”`}
      description={`This runs version ${zap.version}, the published one, and its steps really write.`}
      action="Upload and run"
      asked={live ? inputsOf(live, UPLOADED) : []}
      send={async (upload) => navigate(`/runs/${(await runUpload(zap.slug, upload)).runs[0]}`)}
      onClose={onClose}
    />
  );
}
