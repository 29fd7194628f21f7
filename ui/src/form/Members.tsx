import { Plus } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";

import { Button } from "../components/Button";
import { pointerKeys } from "../lib/json";
import { humanize } from "../lib/text";
import { useStep } from "./context";
import { matching } from "./data/fields";
import { focusSetting } from "./focus";
import { Popup } from "./input/Popup";
import { SearchList } from "./input/SearchList";
import { RemoveButton } from "./RemoveButton";
import type { SettingProps } from "./Row";
import { appliesIn, labelOfChoice, memberSchema, type Schema, titleOf } from "./schema";
import { Section } from "./Section";
import { Setting } from "./Setting";
import { isBlank, isGroup, isWithin, pointerTo, valueAt, withValue } from "./values";

/** A field's default is what the other side fills in, which is not the same as sending that value. */
function leftToConnection(schema: Schema): Schema {
  if (schema.default === undefined) return schema;
  const label =
    typeof schema.default === "boolean"
      ? schema.default
        ? "Yes"
        : "No"
      : labelOfChoice(schema, schema.default);
  return { ...schema, "x-unset": `Default (${label})` };
}

/** A group whose fields have names: the required ones, the usual ones, those in use, and a way to add any other. */
export function Members(props: SettingProps): ReactNode {
  const { pointer, schema } = props;
  const step = useStep();
  const adder = useRef<HTMLButtonElement>(null);
  const [adding, setAdding] = useState(false);
  const [kept, setKept] = useState<string[]>([]);

  const value = valueAt(step.settings, pointer);
  const applies = (key: string): boolean => appliesIn(schema, key, value);
  const known = Object.keys(schema.properties ?? {}).filter(applies);
  const usual = schema["x-usual"]?.filter(applies) ?? (schema["x-dynamic"] ? [] : known);
  // Its first member turns it on, and it is turned off whole.
  const switched = schema["x-switched"];
  const off = switched && isBlank(value);
  const always = [...(schema.required ?? []), ...usual].slice(0, off ? 1 : undefined);
  const wanted = [step.focus ?? "", ...step.problems.map((problem) => problem.pointer)]
    .filter((inner) => isWithin(inner, pointer))
    .flatMap((inner) => pointerKeys(inner.slice(pointer.length)).slice(0, 1));
  const shown = new Set([
    ...always,
    ...kept.filter(applies),
    ...Object.keys(isGroup(value) ? value : {}),
    ...wanted,
  ]);
  const awaited = !schema.properties && schema["x-dynamic"]?.find((key) => isBlank(step.settings[key]));
  const labelOf = (key: string): string =>
    schema.properties?.[key] ? titleOf(schema.properties[key], key) : key;

  // A row that is emptied or filled in stays where it is.
  const extras = (): string[] => [...shown].filter((key) => !always.includes(key));

  const removable = extras().length > 0;

  function change(key: string, member: unknown): void {
    setKept(extras());
    const next = withValue(value, pointerTo("", key), member) as object;
    const group = Object.fromEntries(Object.entries(next).filter(([name]) => appliesIn(schema, name, next)));
    step.set(pointer, props.required || Object.keys(group).length > 0 ? group : undefined);
  }

  function add(key: string): void {
    flushSync(() => {
      setKept([...extras(), key]);
      setAdding(false);
    });
    focusSetting(adder.current!.closest(".step-form"), pointerTo(pointer, key));
  }

  function remove(key: string): void {
    change(key, undefined);
    setKept(extras().filter((other) => other !== key));
    adder.current?.focus();
  }

  function find(search: string): { key: string; label: string; detail?: string }[] {
    if (!schema.properties) return search ? [{ key: search, label: `Add “${search}”` }] : [];
    const offered = known.filter((key) => search || !shown.has(key));
    return matching(
      offered.map((key) => ({ key, label: labelOf(key), detail: key })),
      search,
    );
  }

  return (
    <Section
      {...props}
      actions={
        switched && !off ? (
          <RemoveButton name={props.label} onRemove={() => step.set(pointer, undefined)} />
        ) : (
          props.actions
        )
      }
    >
      {[...shown].map((key) => (
        <Setting
          key={key}
          pointer={pointerTo(pointer, key)}
          schema={leftToConnection(memberSchema(schema, key))}
          label={labelOf(key)}
          required={schema.required?.includes(key) && (props.required || isGroup(value))}
          onChange={(member) => change(key, member)}
          actions={
            always.includes(key) ? (
              removable && <span className="action-space" />
            ) : (
              <RemoveButton name={labelOf(key)} onRemove={() => remove(key)} />
            )
          }
        />
      ))}
      {awaited && <p className="form-row-note">Choose the {humanize(awaited).toLowerCase()} first.</p>}
      {!awaited && !off && (schema["x-dynamic"] || schema["x-usual"]) && (
        <div className="form-add">
          <Button ref={adder} look="quiet" icon={Plus} aria-haspopup="dialog" onClick={() => setAdding(true)}>
            Add a field
          </Button>
        </div>
      )}
      {adding && (
        <Popup
          label="Add a field"
          anchor={adder}
          onClose={() => {
            setAdding(false);
            adder.current?.focus();
          }}
        >
          <SearchList
            label={schema.properties ? "Search the fields" : "The field's API name"}
            find={find}
            status={schema.properties ? undefined : "The list of fields has not loaded, so type a name."}
            onPick={({ key }) => add(key)}
          />
        </Popup>
      )}
    </Section>
  );
}
