import { useQuery, useQueryClient } from "@tanstack/react-query";
import { ArrowRight, LoaderCircle, Search, SearchX } from "lucide-react";
import { Fragment, type ReactNode, useState } from "react";
import { useSearchParams } from "wouter";

import { catalogQuery } from "../api/catalog";
import { connectionsQuery } from "../api/connections";
import { Chips } from "../components/Chips";
import { ErrorNotice } from "../components/Notice";
import { Page } from "../components/Page";
import { Empty, Loaded } from "../components/states";
import { AppIcon } from "../integrations/AppIcon";
import { adapt } from "./adapt";
import { appsOf, SHELVES, shelvesOf, type Tile } from "./shelves";
import { useCreateZap } from "./useCreateZap";

export function GalleryPage(): ReactNode {
  const catalog = useQuery(catalogQuery);
  const [address] = useSearchParams();
  const [search, setSearch] = useState(address.get("q") ?? "");
  const [chosen, setChosen] = useState("");
  const cache = useQueryClient();
  const create = useCreateZap({
    replace: true,
    prepare: async (document) =>
      adapt(
        document,
        ...(await Promise.all([cache.fetchQuery(catalogQuery), cache.fetchQuery(connectionsQuery)])),
      ),
  });

  const tile = ({ example, title, app }: Tile): ReactNode => (
    <li key={example.key} className="card">
      <div className="tile-apps">
        {appsOf(example.document).map((use, index) => (
          <Fragment key={index}>
            {index > 0 && <ArrowRight />}
            <AppIcon use={use} />
          </Fragment>
        ))}
        {app && <span className="muted">{app}</span>}
        {create.isPending && create.variables.key === example.key && <LoaderCircle className="spin" />}
      </div>
      <button
        type="button"
        className="row-link"
        onClick={({ detail: clicks }) => clicks < 2 && !create.isPending && create.mutate(example)}
      >
        {title}
      </button>
      <p className="muted">{example.about}</p>
    </li>
  );

  return (
    <Page
      title="New zap"
      parent={{ href: "/zaps", label: "Zaps" }}
      summary={<p className="muted">It starts as a draft, and does nothing until you publish it.</p>}
    >
      <ErrorNotice error={create.error} />
      <div className="gallery-search">
        <span className="search">
          <Search />
          <input
            type="search"
            aria-label="Search the examples and triggers"
            placeholder="Search by app, step or word"
            value={search}
            onChange={(event) => {
              setSearch(event.target.value);
              setChosen("");
            }}
          />
        </span>
        <Chips label="Groups" options={SHELVES} value={chosen} onChange={setChosen} />
      </div>
      <Loaded query={catalog}>
        {(entries) => {
          const shelves = shelvesOf(entries, search).filter(({ title }) => !chosen || title === chosen);
          if (shelves.length === 0) {
            return (
              <Empty icon={SearchX} title="Nothing has those words">
                Try fewer, or start from scratch with a trigger.
              </Empty>
            );
          }
          return shelves.map(({ title, tiles }) => (
            <Fragment key={title}>
              <h2>{title}</h2>
              <ul className="tiles" aria-label={title}>
                {tiles.map(tile)}
              </ul>
            </Fragment>
          ));
        }}
      </Loaded>
    </Page>
  );
}
