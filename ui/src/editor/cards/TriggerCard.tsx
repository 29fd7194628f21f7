import { ArrowRightLeft, Zap } from "lucide-react";
import { type ReactNode, useState } from "react";

import type { Overlap, ZapDocument } from "../../api/document";
import type { CatalogEntry } from "../../api/types";
import { Button } from "../../components/Button";
import { Field, Select } from "../../components/fields";
import { TriggerAdvice, TriggerTools } from "../../integrations/TriggerAdvice";
import { entryOf } from "../../form/schema";
import { blank } from "../catalog";
import { TRIGGER, useEditing } from "../editing";
import { OVERLAPS } from "../overlap";
import { SampleBadge } from "../samples/SampleLine";
import { SamplePicker } from "../samples/SamplePicker";
import { Webhook } from "../samples/Webhook";
import { Card, NextButton } from "./Card";
import { CardForm } from "./CardForm";
import { EntryPicker } from "./EntryPicker";
import { amendCard } from "./steps";

export function TriggerCard(): ReactNode {
  const { catalog, connections, draft, sampling } = useEditing();
  const { trigger, overlap, steps } = draft.document;
  const [picking, setPicking] = useState(false);
  // The zap also has a URL while only its published trigger is a webhook.
  const url =
    (draft.stored.draft as ZapDocument).trigger.use === trigger.use &&
    entryOf(catalog, trigger.use)?.webhook &&
    draft.stored.webhook_url;

  function replace(entry: CatalogEntry): void {
    if (entry.key !== trigger.use)
      draft.change((now) => ({ ...now, trigger: blank(entry, connections) }), "alone");
  }

  const handle = (
    <span className="step-handle fixed">
      <Zap />
    </span>
  );
  return (
    <Card
      card={TRIGGER}
      step={trigger}
      position="Trigger"
      handle={handle}
      badges={<SampleBadge />}
      actions={null}
    >
      {entryOf(catalog, trigger.use) && (
        <div className="step-body halves">
          <div className="card-form">
            <TriggerAdvice
              trigger={trigger}
              sample={sampling.isReal ? sampling.chosen?.trigger : undefined}
              onChange={(settings) => draft.change(amendCard(TRIGGER, { with: settings }), "alone")}
            />
            {url && <Webhook url={url} />}
            <CardForm card={TRIGGER} step={trigger} at="trigger" />
            <TriggerTools use={trigger.use} />
            <Field
              label="While a run is unfinished"
              help={
                !overlap &&
                "A schedule skips its next time, and event logs wait their turn. Other triggers run events alongside each other."
              }
            >
              {(control) => (
                <Select
                  {...control}
                  options={OVERLAPS}
                  value={overlap ?? ""}
                  onChange={(value) =>
                    draft.change(
                      (now) => ({ ...now, overlap: (value || undefined) as Overlap | undefined }),
                      "alone",
                    )
                  }
                />
              )}
            </Field>
          </div>
          <div className="step-side">
            <SamplePicker />
          </div>
        </div>
      )}
      <footer className="actions">
        <Button icon={ArrowRightLeft} onClick={() => setPicking(true)}>
          Change trigger
        </Button>
        <NextButton after={{ card: TRIGGER }} />
      </footer>
      {picking && (
        <EntryPicker
          title="Change the trigger"
          description={
            steps.length > 0 ? "Fields that read the old trigger will need mapping again." : undefined
          }
          entries={catalog.triggers}
          onPick={replace}
          onClose={() => setPicking(false)}
        />
      )}
    </Card>
  );
}
