import { Database } from "lucide-react";
import { type ReactNode, useState } from "react";

import { Button } from "../../components/Button";
import { useStep } from "../context";
import { Row } from "../Row";
import { appliesIn, entryOf, memberSchema, type Schema } from "../schema";
import { SchemaForm } from "../SchemaForm";
import { isNested } from "../values";
import { StoredValues } from "./StoredValues";

/** The settings that the chosen action takes, and a way to what is stored. */
export function StorageForm(): ReactNode {
  const step = useStep();
  const [browsing, setBrowsing] = useState(false);
  const schema = entryOf(step.catalog, "storage")!.schema as Schema;
  const shown = Object.entries(schema.properties ?? {})
    .filter(([key]) => appliesIn(schema, key, step.settings))
    .map(([key, setting]): [string, Schema] => {
      // What is stored is nearly always one value.
      const type =
        setting.type ?? (isNested(step.settings[key]) ? undefined : key === "amount" ? "number" : "string");
      return [key, { ...setting, type, "x-drawn-apart": key === "action" }];
    });

  function choose(action: unknown): void {
    const next = { ...step.settings, action };
    step.set("", Object.fromEntries(Object.entries(next).filter(([key]) => appliesIn(schema, key, next))));
  }

  return (
    <div className="form-rows">
      <Row
        pointer="/action"
        schema={memberSchema(schema, "action")}
        label="Action"
        required
        onChange={choose}
      />
      <SchemaForm schema={{ ...schema, properties: Object.fromEntries(shown) }} />
      <div className="form-add">
        <Button look="quiet" icon={Database} aria-haspopup="dialog" onClick={() => setBrowsing(true)}>
          See what is stored
        </Button>
      </div>
      {browsing && (
        <StoredValues
          slug={step.slug}
          shared={step.settings.shared === true}
          onClose={() => setBrowsing(false)}
        />
      )}
    </div>
  );
}
