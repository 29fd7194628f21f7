import { type ReactNode, useState } from "react";

import { Checkbox, Select } from "../../components/fields";
import { Line } from "../../integrations/schedule/ScheduleForm";
import { zoneSchema } from "../controls/times";
import { browserZone } from "../../lib/time";
import { useStep } from "../context";
import { Row } from "../Row";
import { memberSchema } from "../schema";
import { Strays } from "../SchemaForm";
import { BusinessHours } from "./BusinessHours";
import { useOwnSchema, withChanges } from "./settings";

const KINDS = [
  { value: "for", label: "For a length of time" },
  { value: "until", label: "Until a date or time" },
  { value: "hours", label: "Until business hours" },
];

export function DelayForm(): ReactNode {
  const { settings, set } = useStep();
  const schema = useOwnSchema("delay");
  const [zones] = useState(() => ({ ...zoneSchema(), default: undefined }));
  const hasHours = Boolean(settings.business_hours);
  const [chosen, setChosen] = useState(hasHours ? "hours" : "for");
  const kind = "until" in settings ? "until" : "for" in settings ? "for" : chosen;
  const timezone = settings.timezone ?? browserZone();

  function choose(next: string): void {
    setChosen(next);
    const business_hours = next === "hours" ? (settings.business_hours ?? {}) : undefined;
    set("", withChanges(settings, { for: undefined, until: undefined, business_hours, timezone }));
  }

  function change(key: string, value: unknown): void {
    setChosen(key);
    set("", withChanges(settings, { [key]: value, timezone }));
  }

  return (
    <div className="form-rows">
      <Line label="Wait">{(id) => <Select id={id} options={KINDS} value={kind} onChange={choose} />}</Line>
      {kind !== "hours" && (
        <>
          <Row
            key={kind}
            pointer={`/${kind}`}
            label={kind === "for" ? "For" : "Until"}
            schema={memberSchema(schema, kind)}
            required
            onChange={(value) => change(kind, value)}
          />
          <Checkbox
            label="Then wait for business hours"
            help="If the wait ends at night or on a day off, the run goes on when the office next opens."
            checked={hasHours}
            onChange={(on) =>
              set("", withChanges(settings, { business_hours: on ? {} : undefined, timezone }))
            }
          />
        </>
      )}
      {hasHours && <BusinessHours schema={memberSchema(schema, "business_hours")} />}
      {(hasHours || kind === "until") && <Row pointer="/timezone" label="Time zone" schema={zones} />}
      <Strays known={[kind, "business_hours", "timezone"]} />
    </div>
  );
}
