import { Copy } from "lucide-react";
import { type ReactNode, Suspense, useState } from "react";

import { allSteps } from "../../api/tree";
import { Button } from "../../components/Button";
import { nounOf } from "../../integrations/nouns";
import { lazyPage } from "../../lib/lazyPage";
import { useEditing } from "../editing";

const CopyDialog = lazyPage(() => import("./CopyDialog"), "CopyDialog");

/** Shown when a connection that the draft uses has another of its type. */
export function CopyButton(): ReactNode {
  const { draft, connections } = useEditing();
  const [open, setOpen] = useState(false);
  const cards = [draft.document.trigger, ...allSteps(draft.document)];
  const movable = connections.filter(
    (one) =>
      cards.some(({ connection }) => connection === one.name) &&
      connections.some((other) => other !== one && other.type === one.type),
  );
  if (movable.length === 0) return null;
  const title = `Copy to another ${movable.every(({ type }) => nounOf(type) === "org") ? "org" : "connection"}`;
  return (
    <>
      <Button icon={Copy} label={title} onClick={() => setOpen(true)} />
      <Suspense>
        {open && <CopyDialog title={title} movable={movable} onClose={() => setOpen(false)} />}
      </Suspense>
    </>
  );
}
