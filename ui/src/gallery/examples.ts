import type { ZapDocument } from "../api/document";
import type { Sample } from "../api/samples";
import { OUTLINES } from "./samples";

export interface Example {
  key: string;
  about: string;
  document: ZapDocument;
  sample?: Sample;
}

const FILES = import.meta.glob<Pick<Example, "about" | "document">>("../../../examples/*.yaml", {
  eager: true,
  import: "default",
});

export const EXAMPLES: Example[] = OUTLINES.map(({ path, key, sample }) => ({
  ...FILES[path]!,
  key,
  sample,
}));
