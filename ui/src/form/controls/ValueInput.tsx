import { SquarePlus, Undo2 } from "lucide-react";
import { type DragEvent, type ReactNode, useImperativeHandle, useRef, useState } from "react";
import { flushSync } from "react-dom";

import { Button } from "../../components/Button";
import { aimAt, carriesTemplate, piecesIn } from "../data/transfer";
import { FieldList } from "../input/FieldList";
import { Popup } from "../input/Popup";
import { type TemplateHandle, TemplateInput } from "../input/TemplateInput";
import { choicesOf, type Schema, typeOf } from "../schema";
import { tagFor } from "../template/mapping";
import { isTemplate, joinTemplate, tagsOf } from "../template/pieces";
import { inWords } from "../template/labels";
import { isBlank, numberOrText, textOf } from "../values";
import { ChoiceControl } from "./ChoiceControl";
import type { FixedProps } from "./control";
import { LookupControl } from "./LookupControl";
import { BooleanControl, PlainControl, SecretControl } from "./simple";
import {
  DateControl,
  DateTimeControl,
  DurationControl,
  SIMPLE_DURATION,
  SIMPLE_INSTANT,
  TimeControl,
  ZoneControl,
} from "./times";

interface Props extends FixedProps {
  /** It may take fields. */
  mappable: boolean;
  required?: boolean;
  /** It is nearly always a field, so a click in it while it is empty opens the list. */
  fieldFirst?: boolean;
  placeholder?: string;
  result?: ReactNode;
}

/** The control for a fixed value, unless text suits it best or the control could not show this one. */
function fixedControlFor(schema: Schema, value: unknown): ((props: FixedProps) => ReactNode) | undefined {
  const fits = (pattern: RegExp): boolean => isBlank(value) || pattern.test(textOf(value));
  if (schema["x-secret"]) return SecretControl;
  if (schema["x-search"]) return LookupControl;
  if (choicesOf(schema.items ?? schema)) return ChoiceControl;
  if (typeOf(schema) === "boolean") return BooleanControl;
  if (schema.format === "span" && fits(SIMPLE_DURATION)) return DurationControl;
  if (schema.format === "date" && fits(/^\d{4}-\d\d-\d\d$/)) return DateControl;
  if (schema.format === "time" && fits(/^\d\d:\d\d$/)) return TimeControl;
  if (schema.format === "time-zone") return ZoneControl;
  if (schema.format === "date-time" && fits(SIMPLE_INSTANT)) return DateTimeControl;
  return undefined;
}

/** One value: fixed, in the control that suits its schema, or made of text and fields. */
export function ValueInput({
  mappable,
  required,
  fieldFirst,
  placeholder,
  result,
  ...props
}: Props): ReactNode {
  const { control, schema, value, onChange } = props;
  const frame = useRef<HTMLDivElement>(null);
  const template = useRef<TemplateHandle>(null);
  const self = useRef<TemplateHandle>(null);
  const [picking, setPicking] = useState(false);
  // Text that is being edited keeps its box, even while it has no field in it.
  const [editing, setEditing] = useState(false);
  const Fixed = fixedControlFor(schema, value);
  // Braces that are typed into a secret are part of it.
  const secret = schema["x-secret"] && tagsOf(value).length === 0;
  const asText = !Fixed || editing || (mappable && isTemplate(value) && !secret);
  const numeric = ["number", "integer"].includes(typeOf(schema) ?? "");
  const focus = (): void => document.getElementById(control.id)?.focus();

  const insert: TemplateHandle["insert"] = (pieces, point) => {
    if (template.current) return template.current.insert(pieces, point);
    flushSync(() => onChange(joinTemplate(pieces)));
    template.current!.insert([]);
  };
  useImperativeHandle(self, () => ({ insert }));

  function type(text: string): void {
    setEditing(!schema["x-secret"]);
    onChange(text === "" ? undefined : numeric ? numberOrText(text) : text);
  }

  function drop(event: DragEvent): void {
    if (!carriesTemplate(event)) return;
    event.preventDefault();
    insert(piecesIn(event.dataTransfer), event);
  }

  function backToFixed(): void {
    flushSync(() => {
      setEditing(false);
      onChange(undefined);
    });
    focus();
  }

  if (!mappable) {
    return (
      <div className="value-input" onBlur={() => setEditing(false)}>
        {asText ? <PlainControl {...props} onChange={(text) => type(textOf(text))} /> : <Fixed {...props} />}
      </div>
    );
  }
  return (
    <div
      ref={frame}
      className="value-input mappable"
      onFocus={() => aimAt(self)}
      onDragOver={(event) => carriesTemplate(event) && event.preventDefault()}
      onDrop={drop}
    >
      {asText ? (
        <TemplateInput
          ref={template}
          control={control}
          value={textOf(value)}
          onChange={type}
          onBlankClick={fieldFirst ? () => setPicking(true) : undefined}
          required={required}
          placeholder={
            placeholder ?? (typeof schema.default === "object" ? undefined : textOf(schema.default))
          }
          multiline={schema.format === "multiline"}
          result={result}
        />
      ) : secret ? (
        <Fixed
          {...props}
          value={inWords(textOf(value), {})}
          onChange={(text) => onChange(text && joinTemplate([textOf(text)]))}
        />
      ) : (
        <Fixed {...props} />
      )}{" "}
      {asText && Fixed && (
        <Button
          look="quiet"
          icon={Undo2}
          label={`Use a fixed value for ${control["aria-label"]}`}
          onClick={backToFixed}
        />
      )}
      <Button
        look="quiet"
        icon={SquarePlus}
        label={`Insert a field into ${control["aria-label"]}`}
        aria-haspopup="dialog"
        onClick={() => setPicking(true)}
      />
      {picking && (
        <Popup
          label="Insert a field"
          anchor={frame}
          onClose={() => {
            setPicking(false);
            focus();
          }}
        >
          <FieldList
            onPick={(path) => {
              flushSync(() => setPicking(false));
              insert([tagFor(path)]);
            }}
          />
        </Popup>
      )}
    </div>
  );
}
