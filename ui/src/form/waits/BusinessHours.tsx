import type { ReactNode } from "react";

import { DayToggles } from "../../integrations/schedule/DayToggles";
import { CRON_DAYS } from "../../integrations/schedule/plan";
import { Line } from "../../integrations/schedule/ScheduleForm";
import { useStep } from "../context";
import { memberSchema, type Schema, titleOf } from "../schema";
import { Setting } from "../Setting";
import { valueAt } from "../values";

export function BusinessHours({ schema }: { schema: Schema }): ReactNode {
  const { settings, set } = useStep();
  const names = valueAt(settings, "/business_hours/days") ?? memberSchema(schema, "days").default;
  const days = (Array.isArray(names) ? names : [names]).map((name) => CRON_DAYS.indexOf(String(name)));

  function setting(key: string): ReactNode {
    const member = memberSchema(schema, key);
    return (
      <Setting key={key} pointer={`/business_hours/${key}`} label={titleOf(member, key)} schema={member} />
    );
  }

  return (
    <>
      {days.includes(-1) ? (
        setting("days")
      ) : (
        <Line label="Days">
          {(id) => (
            <DayToggles
              labelledBy={`${id}-label`}
              days={days}
              onChange={(next) =>
                set(
                  "/business_hours/days",
                  next.map((day) => CRON_DAYS[day]),
                )
              }
            />
          )}
        </Line>
      )}
      {["from", "to", "holidays"].map(setting)}
    </>
  );
}
