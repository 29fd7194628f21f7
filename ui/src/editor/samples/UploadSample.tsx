import { useQueryClient } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { chosenSampleQuery } from "../../api/samples";
import { sampleUpload, type Upload, UPLOADED } from "../../api/uploads";
import { UploadDialog } from "../../components/UploadDialog";
import { inputsOf } from "../../form/callee";
import { useEditing } from "../editing";

export function UploadSample({ onClose }: { onClose: () => void }): ReactNode {
  const { draft } = useEditing();
  const cache = useQueryClient();

  async function send(upload: Upload): Promise<void> {
    const { slug } = await draft.flush();
    cache.setQueryData(chosenSampleQuery(slug, UPLOADED).queryKey, await sampleUpload(slug, upload));
    onClose();
  }

  return (
    <UploadDialog
      title="Upload a sample"
      description="The steps are mapped and tested on it. This starts no run."
      action="Use this file"
      asked={inputsOf(draft.document, UPLOADED)}
      send={send}
      onClose={onClose}
    />
  );
}
