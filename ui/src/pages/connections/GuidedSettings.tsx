import { type ReactNode, useState } from "react";

import type { Guide } from "../../integrations/guide";
import type { Setting } from "./schema";

interface Props {
  guide?: Guide;
  settings: Setting[];
  /** The connection exists, so the steps that lead up to it start folded away. */
  brief: boolean;
  isFaulty: (key: string) => boolean;
  /** Shown after the guide's steps. */
  last: ReactNode;
  children: (setting: Setting) => ReactNode;
}

/** A connection's settings, each under the step that tells where to find it. */
export function GuidedSettings({
  guide,
  settings,
  brief,
  isFaulty,
  last,
  children: field,
}: Props): ReactNode {
  const [guided, setGuided] = useState(!brief);
  const [unfolded, setUnfolded] = useState(false);
  const named = (keys: string[] = []): Setting[] =>
    keys.flatMap((key) => settings.find((setting) => setting.key === key) ?? []);
  const main = guide
    ? named(guide.steps.flatMap((step) => step.settings ?? []))
    : settings.filter((setting) => !setting.advanced);
  const more = settings.filter((setting) => !main.includes(setting) && !setting.fixed);
  if (!unfolded && more.some(({ key }) => isFaulty(key))) setUnfolded(true);
  return (
    <>
      {guide && guided ? (
        <ol className="guide">
          {guide.steps.map(({ title, text, aside, settings: keys, needs }) => (
            <li key={title}>
              <div>
                <h3>{title}</h3>
                {text && <p>{text}</p>}
              </div>
              {aside}
              {named(keys).map((setting) =>
                field({
                  ...setting,
                  required: setting.required || Boolean(needs?.includes(setting.key)),
                  help: text ? undefined : setting.help,
                }),
              )}
            </li>
          ))}
        </ol>
      ) : (
        main.map(field)
      )}
      {guide && !guided && (
        <p>
          <button type="button" className="link" onClick={() => setGuided(true)}>
            Where do I find these?
          </button>
        </p>
      )}
      {last}
      {more.length > 0 && (
        <details
          className="more-options"
          open={unfolded}
          onToggle={(event) => setUnfolded(event.currentTarget.open)}
        >
          <summary>More options</summary>
          <div className="form">{more.map(field)}</div>
        </details>
      )}
    </>
  );
}
