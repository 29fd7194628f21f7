import type { ZapDocument } from "../../api/document";
import { automap, previewZap } from "../../api/forms";
import { placeSteps } from "../../api/tree";
import type { Problem, Zap } from "../../api/types";

/** Filters that stop the sample for want of a field, and fields that miss a value which the sample has. */
export async function findDoubts({ slug, draft }: Zap): Promise<Problem[]> {
  const zap = draft as ZapDocument;
  const { steps } = await previewZap(slug, { zap });
  const lacking = steps.filter(({ missing }) => missing.some((path) => path.startsWith("trigger")));
  const doubts = lacking.map(async ({ index, filter, branches }): Promise<Problem[]> => {
    const { pointer } = placeSteps(zap)[index]!;
    if (branches?.length) return [];
    if (filter)
      return filter.passes === false
        ? [{ pointer, message: `It would stop your sample. ${filter.why}` }]
        : [];
    const mapped = await automap(slug, zap, index).catch((error: Error) => error);
    if (mapped instanceof Error)
      return [
        {
          pointer,
          message: `It reads fields that your sample lacks, and could not be checked. ${mapped.message}`,
        },
      ];
    const titles = mapped.proposals.filter(({ replaces }) => replaces).map(({ title }) => title);
    const list = new Intl.ListFormat("en").format(titles);
    return titles.length > 0
      ? [
          {
            pointer,
            message: `Your sample has other names for ${list}. Auto-map, in the step, proposes them.`,
          },
        ]
      : [];
  });
  return (await Promise.all(doubts)).flat();
}
