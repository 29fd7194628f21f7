import { ListPlus, Plus } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { flushSync } from "react-dom";

import { Button } from "../../components/Button";
import { Select } from "../../components/fields";
import { Notice } from "../../components/Notice";
import { Prose } from "../../components/Prose";
import { humanize } from "../../lib/text";
import { useStep } from "../context";
import { focusSetting } from "../focus";
import { Strays } from "../SchemaForm";
import { isGroup, valueAt, withValue } from "../values";
import { RuleRow } from "./RuleRow";
import { type Join, JOIN_WORDS, joinOf, membersOf, NEW_RULE } from "./rules";

const JOINS = Object.entries(JOIN_WORDS).map(([value, label]) => ({ value, label }));

/** A filter, as sentences joined by "and" or "or". */
export function RulesForm(): ReactNode {
  const { preview, problems, eventName, settings } = useStep();
  // A rule that is unfinished or wrong says so itself.
  const verdict = problems.length === 0 ? preview?.filter : undefined;
  return (
    <>
      <strong>Only go on if</strong>
      <RuleGroup pointer="" number="" />
      <Strays known={[joinOf(settings) ?? "all"]} />
      {verdict && (
        <Notice
          tone={verdict.passes ? "good" : "warn"}
          title={
            verdict.passes
              ? `${humanize(eventName)} passes`
              : verdict.passes === false
                ? `${humanize(eventName)} would stop here`
                : `It is unclear whether ${eventName} passes`
          }
        >
          {verdict.why && <Prose text={verdict.why} />}
        </Notice>
      )}
      {!preview && <p className="form-row-note">With a sample, you see here whether it passes.</p>}
    </>
  );
}

export function RuleGroup({
  pointer,
  number,
  onRemove,
}: {
  pointer: string;
  number: string;
  onRemove?: () => void;
}): ReactNode {
  const { settings, set } = useStep();
  const adder = useRef<HTMLButtonElement>(null);
  const group = valueAt(settings, pointer);
  const join = joinOf(group) ?? "all";
  const members = membersOf(group).length > 0 ? membersOf(group) : [NEW_RULE];
  const store = (next: unknown[], key = join): void =>
    set(pointer, withValue(withValue(group, `/${join}`, undefined), `/${key}`, next));

  function add(member: unknown): void {
    flushSync(() => store([...members, member]));
    focusSetting(adder.current!.closest(".step-form"), `${pointer}/${join}/${members.length}`);
  }

  function remove(index: number): void {
    if (members.length === 1 && onRemove) return onRemove();
    store(members.toSpliced(index, 1));
    adder.current?.focus();
  }

  return (
    <div
      className="rule-group"
      role="group"
      aria-label={number ? `Group ${number}` : "Rules"}
      data-pointer={pointer}
    >
      {members.map((member, index) => {
        const own = {
          pointer: `${pointer}/${join}/${index}`,
          number: `${number && `${number}.`}${index + 1}`,
          onRemove: () => remove(index),
        };
        return (
          <div key={`${index} of ${members.length}`} className="rule-member">
            {index === 1 && (
              <Select
                aria-label={number ? `How group ${number} is joined` : "How the rules are joined"}
                options={JOINS}
                value={join}
                onChange={(next) => store(members, next as Join)}
              />
            )}
            {index > 1 && <span className="rule-join">{JOIN_WORDS[join]}</span>}
            {joinOf(member) ? (
              <RuleGroup {...own} />
            ) : (
              <RuleRow
                {...own}
                rule={isGroup(member) ? member : { left: member }}
                onChange={(rule) => store(members.with(index, rule))}
              />
            )}
          </div>
        );
      })}
      <div className="rule-add">
        <Button
          ref={adder}
          look="quiet"
          icon={Plus}
          label={number ? `Add a rule to group ${number}` : undefined}
          onClick={() => add(NEW_RULE)}
        >
          Add a rule
        </Button>
        <Button
          look="quiet"
          icon={ListPlus}
          label={number ? `Add a group to group ${number}` : undefined}
          onClick={() => add({ [join === "all" ? "any" : "all"]: [NEW_RULE, NEW_RULE] })}
        >
          Add a group
        </Button>
      </div>
    </div>
  );
}
