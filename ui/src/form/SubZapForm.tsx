import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { zapsQuery } from "../api/zaps";
import { ErrorNotice, Notice } from "../components/Notice";
import { OutsideLink } from "../components/OutsideLink";
import { Loaded } from "../components/states";
import { humanize } from "../lib/text";
import { CALLED, calleeOf, inputsOf, resultsOf } from "./callee";
import { useStep } from "./context";
import { Members } from "./Members";
import { Row } from "./Row";
import { Strays } from "./SchemaForm";
import { Setting } from "./Setting";
import { isGroup, textOf } from "./values";

/** Which zap to call, and a row for each input that it asks for. With `perRow`, it is started for each row of a table. */
export function SubZapForm({ perRow }: { perRow?: boolean }): ReactNode {
  const { settings } = useStep();
  const known = perRow ? ["table", "zap"] : ["zap"];
  const slug = textOf(settings.zap);
  return (
    <Loaded query={useQuery(zapsQuery)}>
      {(zaps) => {
        const callable = zaps.filter((zap) => zap.trigger === CALLED || zap.slug === slug);
        const choices = callable.map((zap) => ({ value: zap.slug, label: zap.name || zap.slug }));
        return (
          <div className="form-rows">
            {choices.length === 0 && (
              <Notice tone="info" title="No zap can be called yet">
                <OutsideLink href={`${location.origin}/zaps/new?q=another+zap`}>Make one</OutsideLink> that
                starts when another zap calls it, and publish it. It then shows here.
              </Notice>
            )}
            {perRow && <Setting pointer="/table" label="Table" required schema={{ "x-table": true }} />}
            <Row
              pointer="/zap"
              label="Zap to run"
              required
              schema={{ type: "string", "x-choices": choices, "x-literal": true }}
            />
            {callable.some((zap) => zap.slug === slug) && <Inputs slug={slug} perRow={perRow} />}
            <Strays known={callable.some((zap) => zap.slug === slug) ? [...known, "inputs"] : known} />
          </div>
        );
      }}
    </Loaded>
  );
}

export const EachRowForm = (): ReactNode => <SubZapForm perRow />;

function Inputs({ slug, perRow }: { slug: string; perRow?: boolean }): ReactNode {
  const { settings } = useStep();
  const { data: callee, isSuccess, error } = useQuery({ ...calleeOf(slug), refetchInterval: 5000 });
  const inputs = callee ? inputsOf(callee) : [];
  const results = Object.keys(resultsOf(callee)).map(humanize);
  const schema = {
    type: "object",
    properties: Object.fromEntries(inputs.map(({ name }) => [name, { type: "string" }])),
    required: inputs.filter(({ required }) => required && !perRow).map(({ name }) => name),
  };
  const Form = settings.inputs === undefined || isGroup(settings.inputs) ? Members : Setting;
  return (
    <>
      <ErrorNotice error={error} />
      {isSuccess && !callee && (
        <Notice tone="warn">That zap has to be published before it can be called.</Notice>
      )}
      {(inputs.length > 0 || settings.inputs !== undefined) && (
        <Form pointer="/inputs" label="Inputs" required schema={schema} />
      )}
      <p className="form-row-note">
        {perRow && "An input that is left empty takes the column of the same name. "}
        {callee &&
          !perRow &&
          (results.length > 0
            ? `It gives back ${new Intl.ListFormat("en").format(results)}. `
            : "It gives nothing back. ")}
        <OutsideLink href={`${location.origin}/zaps/${slug}`}>Open that zap</OutsideLink>
      </p>
    </>
  );
}
