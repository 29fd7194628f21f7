import { useQuery } from "@tanstack/react-query";
import { Sparkles } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";

import { automap, type Proposal } from "../api/forms";
import { Button } from "../components/Button";
import { count } from "../lib/text";
import { useStep } from "./context";
import { sampleKey } from "./queries";
import { stepAt } from "./schema";
import { TemplateText } from "./TemplateText";
import { glimpse, textOf, valueAt, withValue } from "./values";

/** The offers that have had an answer, so that opening a card again does not repeat one. */
const answered = new Set<string>();

interface Props {
  slug: string;
  index: number;
  /** What decides which fields there are. */
  dependencies: unknown[];
  /** Other buttons for the same line. */
  children: ReactNode;
}

/** Proposes a mapping from the sample. Nothing changes until it is confirmed. */
export function AutoMap({ slug, index, dependencies, children }: Props): ReactNode {
  const { zap, sample, outputs, settings, set } = useStep();
  const button = useRef<HTMLButtonElement>(null);
  const offer = JSON.stringify([slug, stepAt(zap, index)?.id, sampleKey(sample), dependencies]);
  const [asked, setAsked] = useState(0);
  const [closed, setClosed] = useState<string>();
  const [unticked, setUnticked] = useState<string[]>([]);
  const open = sample !== undefined && closed !== offer && (asked > 0 || !answered.has(offer));
  const { data, error, isFetching } = useQuery({
    queryKey: ["automap", offer, asked],
    queryFn: async () => ({ ...(await automap(slug, zap, index, outputs)), settings }),
    enabled: open,
    staleTime: "static",
    gcTime: 0,
  });

  // A field that has been edited since is the admin's own.
  const untouched = ({ pointer }: Proposal): boolean =>
    textOf(valueAt(settings, pointer)) === textOf(valueAt(data?.settings, pointer));
  const proposals = (open && data?.proposals.filter(untouched)) || [];
  const ticked = proposals.filter(({ pointer }) => !unticked.includes(pointer));

  function close(): void {
    answered.add(offer);
    setClosed(offer);
    button.current?.focus();
  }

  function confirm(): void {
    set(
      "",
      ticked.reduce<unknown>((next, { pointer, template }) => withValue(next, pointer, template), settings),
    );
    close();
  }

  function ask(): void {
    setAsked(asked + 1);
    setClosed(undefined);
    setUnticked([]);
  }

  const nothing = data && proposals.length === 0 && "Nothing else in the sample matches a field.";
  return (
    <>
      <div className="form-tools">
        <Button ref={button} icon={Sparkles} disabled={sample === undefined} busy={isFetching} onClick={ask}>
          Auto-map
        </Button>
        <output className={error ? "bad-text" : "muted"}>
          {sample === undefined
            ? "Choose a sample, and its fields are matched for you."
            : open && asked > 0 && (error?.message ?? nothing)}
        </output>
        {children}
      </div>
      {proposals.length > 0 && (
        <section className="automap" aria-label="Proposed mapping">
          <strong>The sample fills {count(proposals.length, "field")}</strong>
          <ul>
            {proposals.map(({ pointer, title, template, value, replaces }) => (
              <li key={pointer}>
                <label>
                  <input
                    type="checkbox"
                    checked={!unticked.includes(pointer)}
                    onChange={({ target }) =>
                      setUnticked(
                        target.checked
                          ? unticked.filter((other) => other !== pointer)
                          : [...unticked, pointer],
                      )
                    }
                  />
                  <span>{title}</span>{" "}
                  <span>
                    <TemplateText text={template} zap={zap} />
                    {replaces && (
                      <small className="muted replaced">
                        {" "}
                        in place of <TemplateText text={replaces} zap={zap} />
                      </small>
                    )}
                  </span>{" "}
                  <span className="clip" title={glimpse(value)}>
                    {glimpse(value)}
                  </span>
                </label>
              </li>
            ))}
          </ul>
          <div className="actions">
            <Button look="primary" disabled={ticked.length === 0} onClick={confirm}>
              Map {count(ticked.length, "field")}
            </Button>
            <Button look="quiet" onClick={close}>
              Not now
            </Button>
          </div>
        </section>
      )}
    </>
  );
}
