import { type ReactNode, useState } from "react";

import { Select } from "../../components/fields";
import { Line, ScheduleForm } from "../../integrations/schedule/ScheduleForm";
import { useStep } from "../context";
import { Row } from "../Row";
import { memberSchema, titleOf } from "../schema";
import { Strays } from "../SchemaForm";
import { Setting } from "../Setting";
import { useOwnSchema, withChanges } from "./settings";

const RELEASES = [
  { value: "schedule", label: "On a schedule" },
  { value: "count", label: "At a number of entries" },
  { value: "both", label: "Whichever of the two comes first" },
];
const OWN = ["entry", "count", "group"];
const NO_SCHEDULE = { cron: undefined, every: undefined, starting: undefined, timezone: undefined };

export function DigestForm(): ReactNode {
  const { settings, set } = useStep();
  const schema = useOwnSchema("digest");
  const [chosen, setChosen] = useState("count" in settings ? "count" : "schedule");
  const hasSchedule = "cron" in settings || "every" in settings || chosen !== "count";
  const hasCount = "count" in settings || chosen !== "schedule";
  const row = (key: string, required?: boolean): ReactNode => {
    const [setting, Form] = [memberSchema(schema, key), key === "entry" ? Setting : Row];
    return <Form pointer={`/${key}`} label={titleOf(setting, key)} schema={setting} required={required} />;
  };

  function choose(next: string): void {
    setChosen(next);
    if (next !== "both")
      set("", withChanges(settings, next === "count" ? NO_SCHEDULE : { count: undefined }));
  }

  return (
    <div className="form-rows">
      {row("entry", true)}
      {row("group")}
      <Line label="Release" note="The steps after this one run once for each digest, and not for each entry.">
        {(id) => (
          <Select
            id={id}
            options={RELEASES}
            value={hasSchedule ? (hasCount ? "both" : "schedule") : "count"}
            onChange={choose}
          />
        )}
      </Line>
      {hasCount && row("count", true)}
      {hasSchedule ? <ScheduleForm others={OWN} /> : <Strays known={OWN} />}
    </div>
  );
}
