import { useQuery } from "@tanstack/react-query";
import { RefreshCw } from "lucide-react";
import { type ReactNode, Suspense, useEffect, useRef } from "react";

import { catalogQuery } from "../api/catalog";
import type { Settings, TriggerDocument } from "../api/document";
import type { Catalog, CatalogEntry } from "../api/types";
import { Button } from "../components/Button";
import { Notice } from "../components/Notice";
import { Loaded, Loading } from "../components/states";
import { lazyPage } from "../lib/lazyPage";
import { AutoMap } from "./AutoMap";
import { StepContext } from "./context";
import type { Sources } from "./data/origins";
import { focusSetting } from "./focus";
import { dependenciesOf, useLiveSchema } from "./liveSchema";
import { OWN_FORMS } from "./ownForms";
import { usePreview } from "./queries";
import { entryOf, type Schema, settingsPointer, stepAt, typeOf } from "./schema";
import { OneSetting, SchemaForm } from "./SchemaForm";
import { stateOf } from "./state";

const Positions = lazyPage(() => import("./positions/Positions"), "Positions");

export interface StepFormProps extends Sources {
  slug: string;
  onChange: (settings: Settings) => void;
  /** Shows results for this run's event, in the sample's place. */
  run?: string;
  /** Shows just this setting. Like `focus`, it is a pointer within `with`. */
  only?: string;
  focus?: string;
}

/** The settings of a trigger or a step, with each one's result for the sample. */
export function StepForm(props: StepFormProps): ReactNode {
  const step = stepAt(props.zap, props.at);
  return (
    <Loaded query={useQuery(catalogQuery)}>
      {(catalog) =>
        step && (
          <Form key={step.use} {...props} step={step} catalog={catalog} entry={entryOf(catalog, step.use)} />
        )
      }
    </Loaded>
  );
}

function Form(
  props: StepFormProps & { step: TriggerDocument; catalog: Catalog; entry?: CatalogEntry },
): ReactNode {
  const { slug, zap, at, sample, run, only, focus, step, catalog, entry } = props;
  const element = useRef<HTMLDivElement>(null);
  const fixed = (entry?.schema ?? {}) as Schema;
  const { schema, dynamic, loading, error, reload } = useLiveSchema(fixed, step);
  const previewed = usePreview(slug, props, run);

  // Once more when the connection's fields are in, but not when they are reloaded under the admin's hands.
  const live = schema !== fixed;
  useEffect(() => {
    if (focus) focusSetting(element.current, focus);
  }, [focus, live]);

  const hasEvent = sample !== undefined || run !== undefined;
  const state = stateOf(props, {
    catalog,
    connection: step.connection,
    settings: step.with ?? {},
    base: settingsPointer(zap, at),
    preview: hasEvent ? previewed.data?.steps.find(({ index }) => index === at) : undefined,
    previewed: previewed.data,
  });
  const hasFields = Object.values(fixed.properties ?? {}).some(
    (setting) => setting["x-dynamic"] && !setting["x-per-row"] && typeOf(setting) === "object",
  );
  const reloader = dynamic && (
    <Button look="quiet" icon={RefreshCw} busy={loading} onClick={reload}>
      {loading ? `Loading from ${step.connection}…` : "Reload fields"}
    </Button>
  );
  const OwnForm = OWN_FORMS[fixed["x-form"] ?? step.use];

  return (
    <StepContext value={state}>
      <div ref={element} className="step-form">
        {error && (
          <Notice
            tone="warn"
            title={`The choices could not be loaded from ${step.connection}`}
            actions={<Button onClick={reload}>Try again</Button>}
          >
            {error.message} You can still edit what is here.
          </Notice>
        )}
        {previewed.error && (
          <Notice
            tone="warn"
            title="Results cannot be shown"
            actions={<Button onClick={() => previewed.refetch()}>Try again</Button>}
          >
            {previewed.error.message}
          </Notice>
        )}
        {hasFields && at !== "trigger" && step.connection && !only && !run ? (
          <AutoMap slug={slug} index={at} dependencies={dependenciesOf(fixed, step)}>
            {reloader}
          </AutoMap>
        ) : (
          loading && !live && <div className="form-tools">{reloader}</div>
        )}
        {OwnForm ? (
          <Suspense fallback={<Loading />}>
            <OwnForm />
          </Suspense>
        ) : only ? (
          <OneSetting schema={schema} pointer={only} />
        ) : (
          <SchemaForm schema={schema} />
        )}
        {(fixed["x-long"] || step.use === "sub_zap") && "id" in step && !only && (
          <Suspense>
            <Positions slug={slug} step={String(step.id)} />
          </Suspense>
        )}
      </div>
    </StepContext>
  );
}
