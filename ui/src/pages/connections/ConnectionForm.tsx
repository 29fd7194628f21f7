import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";

import { problemsOf } from "../../api/client";
import { connectionsQuery, createConnection, saveConnection, testConnection } from "../../api/connections";
import type { CatalogEntry, Connection, ConnectionTest } from "../../api/types";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Field, Select, TextField } from "../../components/fields";
import { ErrorNotice } from "../../components/Notice";
import type { Guide } from "../../integrations/guide";
import { GUIDES } from "../../integrations/guides";
import { pointerKeys } from "../../lib/json";
import { freeSlug } from "../../lib/text";
import { GuidedSettings } from "./GuidedSettings";
import { type Schema, settingsOf, toSend, type Values } from "./schema";
import { SettingField } from "./SettingField";
import { SignInWaiting } from "./SignInWaiting";
import { TestFailure } from "./TestFailure";
import { useSignIn } from "./useSignIn";

interface Props {
  entry: CatalogEntry;
  connection?: Connection;
  onSaved: (name: string, result: ConnectionTest) => void;
  onClose: () => void;
}

function guideFor(guides: Guide[], values: Values): Guide | undefined {
  const fits = ({ preset }: Guide): boolean =>
    preset !== undefined && Object.entries(preset).every(([key, value]) => values[key] === value);
  const size = ({ preset }: Guide): number => Object.keys(preset ?? {}).length;
  return guides.filter(fits).toSorted((a, b) => size(b) - size(a))[0] ?? guides[0];
}

/** Where the first guide is not for the default choice, a new connection takes the one and a stored one the other. */
function firstValues(guides: Guide[], schema: Schema, stored?: Values): Values {
  const unusual = Object.entries(guides[0]?.preset ?? {}).flatMap(([key, value]): [string, unknown][] => {
    const usual = schema.properties?.[key]?.default;
    const isChoice = usual !== undefined && guides.every(({ preset }) => preset?.[key]);
    return isChoice && usual !== value ? [[key, stored ? usual : value]] : [];
  });
  return { ...Object.fromEntries(unusual), ...stored } as Values;
}

export function ConnectionForm({ entry, connection, onSaved, onClose }: Props): ReactNode {
  const taken = useQuery(connectionsQuery).data?.map(({ name }) => name) ?? [];
  const guides = GUIDES[entry.key] ?? [];
  const schema = entry.schema as Schema;
  const [saved, setSaved] = useState(connection);
  const [typedName, setTypedName] = useState<string>();
  const [values, setValues] = useState(
    firstValues(guides, schema, connection?.settings as Values | undefined),
  );
  const [guide, setGuide] = useState(guideFor(guides, values));
  const settings = settingsOf(schema, values);
  // Guides differ by provider, unless each is for one choice of a setting.
  const method = settings.find(({ key }) => guide && guides.every(({ preset }) => preset?.[key]));
  const name =
    saved?.name ??
    typedName ??
    freeSlug(guide?.name ?? (guide?.preset && !method ? guide.label : entry.app), taken, entry.key);

  const signIn = useSignIn();
  const save = useMutation({
    async mutationFn({ sent, signsIn }: { sent: Values; signsIn: boolean }) {
      const store = async (): Promise<Connection> => {
        const stored = await (saved ? saveConnection : createConnection)(
          name,
          entry.key,
          toSend(schema, sent),
        );
        setSaved(stored);
        return stored;
      };
      if (!signsIn) return store().then(() => testConnection(name));
      return signIn.start(name, store);
    },
    onSuccess(result) {
      if (result) onSaved(name, result);
      if (result?.ok) onClose();
    },
  });
  const mustSignIn = Boolean(guide?.signsIn) && !saved?.signed_in;

  function switchAccount(change: Values): void {
    const sent = { ...values, ...change };
    setValues(sent);
    save.mutate({ sent, signsIn: Boolean(guide?.signsIn) });
  }

  useEffect(() => {
    document.querySelector<HTMLElement>('.dialog [aria-invalid="true"]')?.focus();
  }, [save.data, save.error]);

  const faults = save.data ? [save.data].filter((result) => !result.switch_to) : problemsOf(save.error);
  const faultAt = (key: string): string | undefined =>
    faults.find(({ pointer }) => pointerKeys(pointer ?? "").at(-1) === key)?.message;

  function switchGuide(label: string): void {
    const next = guides.find((other) => other.label === label);
    const kept = Object.entries(values).filter(
      ([key]) => !(key in (guide?.preset ?? {})) && !next?.clears?.includes(key),
    );
    setValues({ ...Object.fromEntries(kept), ...next?.preset });
    setGuide(next);
  }

  return (
    <Dialog
      wide
      title={saved ? `Edit “${name}”` : `Connect ${entry.title}`}
      closeLabel={save.data ? "Done" : "Cancel"}
      onClose={onClose}
      onSubmit={() => save.mutate({ sent: values, signsIn: mustSignIn })}
      actions={
        <>
          {guide?.signsIn && !mustSignIn && (
            <Button disabled={save.isPending} onClick={() => save.mutate({ sent: values, signsIn: true })}>
              Reconnect
            </Button>
          )}
          <Button type="submit" look="primary" busy={save.isPending}>
            {mustSignIn ? `Sign in to ${guide?.service ?? entry.title}` : "Save and test"}
          </Button>
        </>
      }
      status={
        <>
          <SignInWaiting signIn={signIn} />
          <ErrorNotice error={save.error} />
          {save.data?.ok === false && (
            <TestFailure
              result={save.data}
              signsIn={Boolean(save.variables?.signsIn)}
              onSwitch={switchAccount}
            />
          )}
        </>
      }
    >
      {guide && guides.length > 1 && (
        <Field label={method?.label ?? "Provider"}>
          {(control) => (
            <Select
              {...control}
              options={guides.map(({ label }) => ({ value: label, label }))}
              value={guide.label}
              onChange={switchGuide}
            />
          )}
        </Field>
      )}
      <GuidedSettings
        guide={guide}
        settings={settings.filter((setting) => setting !== method)}
        brief={connection !== undefined}
        isFaulty={(key) => faultAt(key) !== undefined}
        last={
          !saved && (
            <TextField label="Name" help="What zaps call it." required value={name} onChange={setTypedName} />
          )
        }
      >
        {(setting) => (
          <SettingField
            key={setting.key}
            setting={setting}
            value={values[setting.key]}
            stored={saved?.secrets.includes(setting.key) ?? false}
            error={faultAt(setting.key)}
            onChange={(value) => setValues({ ...values, [setting.key]: value })}
          />
        )}
      </GuidedSettings>
    </Dialog>
  );
}
