import { Highlighter, Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";

import { Button } from "../../../components/Button";
import { amendCard } from "../../../editor/cards/steps";
import { TRIGGER, useEditing } from "../../../editor/editing";
import { isGroup } from "../../../form/values";
import { describe, mailOf, type Rule } from "./rule";
import { RuleDialog } from "./RuleDialog";
import "./rules.css";

/** The email trigger's rules, each of which finds one more field. */
export default function FieldRules(): ReactNode {
  const { draft, sampling } = useEditing();
  const { connection, with: settings = {} } = draft.document.trigger;
  const rules = (Array.isArray(settings.rules) ? settings.rules.filter(isGroup) : []) as unknown as Rule[];
  const [editing, setEditing] = useState<number>();
  const { chosen, recent } = sampling;
  if (!connection) return null;

  /** The sample was read before the change, so it is given what it would have now. */
  function store(next: Rule[], change: Record<string, string | null>): void {
    const own = { ...settings, rules: next.length > 0 ? next : undefined };
    draft.change(amendCard(TRIGGER, { with: own }), "alone");
    if (!chosen) return;
    const trigger = chosen.trigger as { fields?: object };
    const fields = Object.entries({ ...trigger.fields, ...change }).filter(([, value]) => value !== null);
    // The failure shows beside the sample.
    sampling
      .choose({ ...chosen, trigger: { ...trigger, fields: Object.fromEntries(fields) } })
      .catch(() => undefined);
  }

  function save(index: number, rule: Rule, value: string | null): void {
    const old = rules[index];
    store(rules.toSpliced(index, 1, rule), { ...(old && { [old.name]: null }), [rule.name]: value });
  }

  return (
    <section className="field-rules" aria-label="Rules for fields">
      <header>
        <div>
          <h3>Is a field missing?</h3>
          <p className="muted">Show it once, and it is found in each new email.</p>
        </div>
        <Button icon={Highlighter} disabled={!chosen} onClick={() => setEditing(rules.length)}>
          Highlight a value
        </Button>
      </header>
      {rules.length > 0 && (
        <ul>
          {rules.map((rule, index) => (
            <li key={rule.name}>
              <div>
                <strong>{rule.name}</strong>
                <p className="muted">{describe(rule)}</p>
              </div>
              <Button
                look="quiet"
                icon={Pencil}
                label={`Edit the rule for ${rule.name}`}
                disabled={!chosen}
                onClick={() => setEditing(index)}
              />
              <Button
                look="quiet"
                icon={Trash2}
                label={`Remove the rule for ${rule.name}`}
                onClick={() => store(rules.toSpliced(index, 1), { [rule.name]: null })}
              />
            </li>
          ))}
        </ul>
      )}
      {editing !== undefined && chosen && (
        <RuleDialog
          connection={connection}
          sample={mailOf(chosen)}
          recent={recent.data?.items ?? []}
          stored={rules[editing]}
          taken={rules.filter((_, index) => index !== editing).map(({ name }) => name)}
          onSave={(rule, value) => save(editing, rule, value)}
          onClose={() => setEditing(undefined)}
        />
      )}
    </section>
  );
}
