import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";

import type { Sample } from "../../../api/samples";
import { Button } from "../../../components/Button";
import { Dialog } from "../../../components/Dialog";
import { TextField } from "../../../components/fields";
import { ErrorNotice } from "../../../components/Notice";
import { useSettled } from "../../../form/queries";
import { check, describe, type Highlight, type Mail, mailOf, type Part, type Rule } from "./rule";
import { Findings } from "./Findings";
import { Highlightable } from "./Highlightable";
import { RuleSettings } from "./RuleSettings";

interface Props {
  connection: string;
  sample: Mail;
  recent: Sample[];
  /** The rule to edit. */
  stored?: Rule;
  /** The names of the other rules. */
  taken: string[];
  onSave: (rule: Rule, value: string | null) => void;
  onClose: () => void;
}

type Wish = { highlight: Highlight } | { rule: Rule };

/** Each email once, though it may be listed both from the mailbox and from its run. */
function othersThan(sample: Mail, recent: Sample[]): Mail[] {
  const keyOf = ({ subject, text }: Mail): string => `${subject}\n${text}`;
  const all = new Map(recent.map(mailOf).map((mail) => [keyOf(mail), mail]));
  all.delete(keyOf(sample));
  return [...all.values()];
}

export function RuleDialog({ connection, sample, recent, stored, taken, onSave, onClose }: Props): ReactNode {
  const [others] = useState(() => othersThan(sample, recent));
  const [wish, setWish] = useState<Wish | undefined>(stored && { rule: stored });
  const [typedName, setTypedName] = useState(stored?.name);
  const asked = useSettled(JSON.stringify(wish ?? null));
  const checked = useQuery({
    queryKey: ["mail-rule", connection, asked],
    queryFn: () => check(connection, { sample, others, ...(JSON.parse(asked) as Wish) }),
    enabled: asked !== "null",
    placeholderData: keepPreviousData,
    staleTime: "static",
    gcTime: 0,
    retry: false,
  });
  const rule = wish && "rule" in wish ? wish.rule : checked.data?.rule;
  const name = typedName ?? rule?.name ?? "";
  const isTaken = taken.includes(name.trim());
  const isCurrent = checked.isSuccess && !checked.isPlaceholderData && asked === JSON.stringify(wish);

  function save(): void {
    if (!isCurrent || !name.trim() || isTaken) return;
    onSave({ ...checked.data.rule, name: name.trim() }, checked.data.value);
    onClose();
  }

  const box = (label: string, part: Part, text: string): ReactNode => (
    <Highlightable
      label={label}
      text={text}
      marked={(checked.data?.rule.in ?? "body") === part ? checked.data?.place : undefined}
      onSelect={(start, end) => setWish({ highlight: { in: part, start, end } })}
    />
  );
  return (
    <Dialog
      wide
      title={stored ? `The rule for ${stored.name}` : "Highlight a value"}
      description="Select the value alone, without the words around it."
      onClose={onClose}
      onSubmit={save}
      status={<ErrorNotice error={checked.error} />}
      actions={
        <Button type="submit" look="primary" disabled={!isCurrent || isTaken}>
          {stored ? "Save the rule" : "Add the field"}
        </Button>
      }
    >
      <div className="rule-halves">
        <div className="form">
          {box("Subject", "subject", sample.subject)}
          {box("Body", "body", sample.text)}
        </div>
        <div className="form">
          {rule ? (
            <>
              <TextField
                label="Name of the field"
                required
                value={name}
                error={isTaken ? "Another rule has this name." : undefined}
                help={describe(rule)}
                onChange={setTypedName}
              />
              {checked.data && <Findings checked={checked.data} others={others} />}
              <RuleSettings rule={rule} onChange={(changed) => setWish({ rule: changed })} />
            </>
          ) : (
            <p className="muted">The rule appears here, with what it finds in your other recent emails.</p>
          )}
        </div>
      </div>
    </Dialog>
  );
}
