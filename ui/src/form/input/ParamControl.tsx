import { SquarePlus } from "lucide-react";
import { type ReactNode, useState } from "react";

import type { TransformParam } from "../../api/forms";
import { Button } from "../../components/Button";
import { type Option, Select } from "../../components/fields";
import { browserZone } from "../../lib/time";
import { useStep } from "../context";
import { type Argument, isMapping, NOTHING, type Path, writeMapping } from "../template/mapping";
import { TemplateText } from "../TemplateText";

interface Props {
  param: TransformParam;
  arg: Argument;
  label: string;
  isFallback: boolean;
  autoFocus: boolean;
  onChange: (arg: Argument) => void;
  onWantField: (take: (path: Path) => void) => void;
}

const OTHER = "\0";
const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
/** Browsers name these too, though they are unions, placeholders or places without phone numbers. */
const NOT_COUNTRIES = /^(AQ|BV|CP|CQ|DG|EA|EU|EZ|GS|HM|IC|PN|QO|TF|UM|UN|XA|XB|ZZ)$/;

let countries: Option[] | undefined;

function listCountries(): Option[] {
  const names = new Intl.DisplayNames("en", { type: "region", fallback: "none" });
  return LETTERS.flatMap((first) => LETTERS.map((second) => first + second))
    .filter((code) => !NOT_COUNTRIES.test(code) && new Intl.Locale(`und-${code}`).region === code)
    .map((value) => ({ value, label: names.of(value) ?? "" }))
    .filter(({ label }) => label)
    .toSorted((a, b) => a.label.localeCompare(b.label));
}

function optionsOf({ kind, choices }: TransformParam): Option[] | undefined {
  if (kind === "country") return (countries ??= listCountries());
  if (kind !== "zone") return choices;
  const zones = new Set([browserZone(), "UTC", ...Intl.supportedValuesOf("timeZone")]);
  return [...zones].map((value) => ({ value, label: value.replaceAll("_", " ") }));
}

/** What a parameter that must be given starts as. */
export const firstArgument = (param: TransformParam): Argument => optionsOf(param)?.[0]?.value ?? "";

export const isNothing = (arg: Argument): boolean =>
  typeof arg === "object" && "literal" in arg && arg.literal === "none";

function textOfArgument(arg: Argument): string {
  return typeof arg === "string" ? arg : isMapping(arg) || isNothing(arg) ? "" : arg.literal;
}

function argumentOf(text: string, { kind, required }: TransformParam): Argument {
  if (text === "" && !required) return NOTHING;
  return kind === "number" && /^(0|-?[1-9]\d{0,14})$/.test(text) ? { literal: text } : text;
}

/** One parameter of a transform: typed, chosen from a list, or taken from a field. */
export function ParamControl({
  param,
  arg,
  label,
  isFallback,
  autoFocus,
  onChange,
  onWantField,
}: Props): ReactNode {
  const step = useStep();
  const [typing, setTyping] = useState(false);
  const [text, options] = [textOfArgument(arg), optionsOf(param)];
  const type = (typed: string): void => onChange(argumentOf(typed, param));

  if (isMapping(arg)) {
    return (
      <>
        <TemplateText text={writeMapping(arg).source} zap={step.zap} />
        <Button
          look="quiet"
          autoFocus={autoFocus}
          onClick={() => onChange(param.required ? firstArgument(param) : NOTHING)}
        >
          {options ? "Choose" : "Type text"}
        </Button>
      </>
    );
  }
  const shared = { "aria-label": label, autoFocus: autoFocus || typing };
  const fieldButton = ["any", "number", "zone", "country"].includes(param.kind) && (
    <Button
      look="quiet"
      icon={SquarePlus}
      label={isFallback ? "Fall back on a field" : `Take “${label}” from a field`}
      onClick={() => onWantField((path) => onChange({ path, transforms: [] }))}
    />
  );
  if (param.kind === "choice") {
    return <Select {...shared} value={text || options![0]!.value} options={options!} onChange={type} />;
  }
  if (options && !typing && (text === "" || options.some(({ value }) => value === text))) {
    const unset = param.required && text !== "" ? [] : [{ value: "", label: "Not set" }];
    const other = param.kind === "text" ? [{ value: OTHER, label: "Something else…" }] : [];
    return (
      <>
        <Select
          {...shared}
          value={text}
          options={[...unset, ...options, ...other]}
          onChange={(value) => (value === OTHER ? setTyping(true) : type(value))}
        />
        {fieldButton}
      </>
    );
  }
  return (
    <>
      <input
        {...shared}
        value={text}
        spellCheck={false}
        placeholder={
          isFallback
            ? "Text"
            : param.kind === "pattern"
              ? "Such as #([0-9]+)"
              : param.required
                ? ""
                : "Optional"
        }
        onChange={({ target }) => {
          setTyping(Boolean(options));
          type(target.value);
        }}
      />
      {fieldButton}
    </>
  );
}
