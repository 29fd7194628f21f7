import { Tabs } from "@base-ui/react/tabs";
import { type ReactNode, useState } from "react";
import { useSearchParams } from "wouter";

import type { Catalog, Connection, Zap } from "../api/types";
import { Notice } from "../components/Notice";
import { Page } from "../components/Page";
import { Loading } from "../components/states";
import { ZapActions } from "../pages/zaps/ZapActions";
import { ZapBadges } from "../pages/zaps/ZapFacts";
import { Column } from "./cards/Column";
import { DraftNotices } from "./DraftNotices";
import { EditingContext, type Place } from "./editing";
import { CopyButton } from "./fit/CopyButton";
import { MisfitNotice } from "./fit/MisfitNotice";
import { RefusalNotice } from "./RefusalNotice";
import { InlineName } from "./InlineName";
import { firstPlace } from "./problems";
import { useSample } from "./samples/useSample";
import { useTests } from "./testing/useTests";
import { Toolbar } from "./Toolbar";
import { useDraft } from "./useDraft";
import { useOutlook } from "./useOutlook";
import { Versions } from "./versions/Versions";
import { YamlTab } from "./YamlTab";

interface Props {
  zap: Zap;
  catalog: Catalog;
  connections: Connection[];
}

export function ZapEditor({ zap, catalog, connections }: Props): ReactNode {
  const draft = useDraft(zap);
  const sampling = useSample(draft);
  const tests = useTests(draft, sampling);
  const outlook = useOutlook(draft, sampling.chosen?.trigger, tests.outputs);
  const [search] = useSearchParams();
  const [tab, setTab] = useState("steps");
  const [place, setPlace] = useState(() => firstPlace(draft, search));
  const { name } = draft.document;
  // Until the server has read the YAML, an edit anywhere else would throw it away.
  const unreadYaml = draft.yaml?.saved === false;

  function goTo(next: Place | undefined): void {
    setTab("steps");
    setPlace(next);
  }

  const rename = (text: string): void => draft.change((now) => ({ ...now, name: text }));
  const waiting =
    draft.state === "saving" ? (
      <Loading />
    ) : (
      <p className="muted">This shows again once the YAML is saved.</p>
    );
  return (
    <EditingContext value={{ zap, catalog, connections, draft, sampling, tests, outlook, place, goTo }}>
      <Page
        title={name || zap.slug}
        heading={
          unreadYaml ? undefined : (
            <InlineName label="Zap name" value={name} placeholder="Name this zap" onChange={rename} />
          )
        }
        parent={{ href: "/zaps", label: "Zaps" }}
        badges={<ZapBadges zap={zap} />}
        actions={
          <ZapActions zap={zap} onDeleted={draft.discard}>
            <CopyButton />
          </ZapActions>
        }
      >
        {zap.health?.ok === false && (
          <Notice tone="bad" title="The trigger is failing">
            {zap.health.message}
          </Notice>
        )}
        <MisfitNotice />
        <RefusalNotice />
        <Tabs.Root
          className="editor"
          value={tab}
          onValueChange={(next: string) => {
            draft.save();
            setTab(next);
          }}
        >
          <div className="editor-top">
            <div className="editor-bar">
              <Tabs.List className="editor-tabs" aria-label="View">
                <Tabs.Tab value="steps">Steps</Tabs.Tab>
                <Tabs.Tab value="yaml">YAML</Tabs.Tab>
                <Tabs.Tab value="versions">Versions</Tabs.Tab>
              </Tabs.List>
              <Toolbar />
            </div>
            {/* The YAML tab marks its own errors, and a notice would move the text under the caret. */}
            {!(tab === "yaml" && draft.state === "unreadable" && draft.yaml?.problems.length) && (
              <DraftNotices draft={draft} />
            )}
          </div>
          <Tabs.Panel value="steps" tabIndex={-1}>
            {unreadYaml ? waiting : <Column />}
          </Tabs.Panel>
          <Tabs.Panel value="yaml" tabIndex={-1}>
            <YamlTab />
          </Tabs.Panel>
          <Tabs.Panel value="versions" tabIndex={-1}>
            {unreadYaml ? waiting : <Versions />}
          </Tabs.Panel>
        </Tabs.Root>
      </Page>
    </EditingContext>
  );
}
