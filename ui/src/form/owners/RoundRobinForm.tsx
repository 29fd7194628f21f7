import { Plus } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { flushSync } from "react-dom";

import type { Settings } from "../../api/document";
import { Button } from "../../components/Button";
import { useStep } from "../context";
import { focusSetting } from "../focus";
import { RemoveButton } from "../RemoveButton";
import { Row } from "../Row";
import { entryOf, memberSchema, type Schema } from "../schema";
import { SchemaForm } from "../SchemaForm";
import { Section } from "../Section";
import { isBlank, isGroup } from "../values";
import "./owners.css";

const WEIGHT: Schema = { type: "integer", default: 1 };
const ACTIVE: Schema = { type: "boolean", default: true };

/** NaN if it comes from a field. */
const weightOf = ({ weight = 1, active = true }: Settings): number =>
  typeof active === "boolean" ? Number(active) * Number(weight) : NaN;

/** One line for each owner, with the share that their weight comes to. */
export function RoundRobinForm(): ReactNode {
  const step = useStep();
  const adder = useRef<HTMLButtonElement>(null);
  const schema = entryOf(step.catalog, "round_robin")!.schema as Schema;
  const { description, ...fallback } = memberSchema(schema, "fallback");
  const person: Schema = { type: "string", "x-search": step.connection ? fallback["x-search"] : undefined };
  const written = step.settings.owners;
  const owners = (Array.isArray(written) ? written : []).map((owner): Settings =>
    isGroup(owner) ? owner : { owner },
  );
  const total = owners.reduce((sum, owner) => sum + weightOf(owner), 0);

  function add(): void {
    flushSync(() => step.set("/owners", [...owners, {}]));
    focusSetting(adder.current!.closest(".step-form"), `/owners/${owners.length}/owner`);
  }

  function remove(index: number): void {
    step.set("/owners", owners.toSpliced(index, 1));
    adder.current?.focus();
  }

  function line(owner: Settings, index: number): ReactNode {
    const [at, name] = [`/owners/${index}`, `Owner ${index + 1}`];
    const cell = (key: string, label: string, of: Schema): ReactNode => (
      <Row
        pointer={key === "owner" && !isGroup((written as unknown[])[index]) ? at : `${at}/${key}`}
        schema={of}
        label={label}
        heading={<></>}
        onChange={(value) => step.set(at, { ...owner, [key]: value })}
      />
    );
    return (
      <div key={`${index} of ${owners.length}`} className="owner-line">
        {cell("owner", name, person)}
        {cell("weight", `Weight of ${name}`, WEIGHT)}
        {cell("active", `${name} is active`, ACTIVE)}
        <span className="muted">{total > 0 && `${Math.round((100 * weightOf(owner)) / total)}%`}</span>
        <RemoveButton name={name} onRemove={() => remove(index)} />
      </div>
    );
  }

  const isField = !isBlank(written) && !Array.isArray(written);
  const properties = {
    ...schema.properties,
    owners: { "x-drawn-apart": true },
    fallback: { ...fallback, ...person, description },
  };
  return (
    <div className="form-rows">
      {isField || owners.length === 0 ? (
        <Row
          pointer="/owners"
          schema={{ description: "Add them one by one below, or insert a field that lists them." }}
          label="Owners"
          required
        />
      ) : (
        <Section pointer="/owners" schema={memberSchema(schema, "owners")} label="Owners">
          <div className="owner-line muted" aria-hidden>
            <span>Owner</span>
            <span>Weight</span>
            <span>Active</span>
            <span>Share</span>
          </div>
          {owners.map(line)}
        </Section>
      )}
      {!isField && (
        <div className="form-add">
          <Button ref={adder} look="quiet" icon={Plus} onClick={add}>
            Add an owner
          </Button>
        </div>
      )}
      <SchemaForm schema={{ ...schema, properties }} />
    </div>
  );
}
