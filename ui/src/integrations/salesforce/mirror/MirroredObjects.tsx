import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";

import { askConnection } from "../../../api/connections";
import { runZap } from "../../../api/zaps";
import { Badge } from "../../../components/Badge";
import { Button } from "../../../components/Button";
import { ErrorNotice } from "../../../components/Notice";
import { useEditing } from "../../../editor/editing";
import { useSettled } from "../../../form/queries";
import "./mirror.css";

interface Events {
  items: { object: string; sent: boolean }[];
}

/** How each object's changes will arrive, which the settings alone don't tell, and a way to refresh one. */
export default function MirroredObjects(): ReactNode {
  const { zap, draft } = useEditing();
  const [, navigate] = useLocation();
  const { connection = "", with: settings = {} } = draft.document.trigger;
  const objects = Array.isArray(settings.objects) ? settings.objects.map(String) : [];
  const listens = settings.by !== "polling";
  const asked = useSettled(objects.join(), 500);
  const events = useQuery({
    queryKey: ["change-events", connection, asked],
    queryFn: () => askConnection<Events>(connection, "change_events", { objects: asked.split(",") }),
    enabled: listens && Boolean(connection && asked),
    placeholderData: keepPreviousData,
  });
  const refresh = useMutation({
    mutationFn: (object: string) => runZap(zap.slug, { object, mode: "full" }),
    onSuccess: ({ runs }) => navigate(`/runs/${runs[0]}`),
  });
  if (!connection || objects.length === 0) return null;

  const isSent = (name: string) => listens && events.data?.items.find(({ object }) => object === name)?.sent;
  const isOn = zap.state === "on";
  return (
    <section className="mirrored" aria-label="How changes arrive">
      <h3>How changes arrive</h3>
      <ul>
        {objects.map((name, index) => (
          <li key={index}>
            <span className="clip">{name}</span>
            {isSent(name) && <Badge tone="good">Within seconds</Badge>}
            {isSent(name) === false && <Badge>At the next check</Badge>}
            {isOn && (
              <Button
                look="quiet"
                icon={RefreshCw}
                label={`Read all of ${name} again now`}
                busy={refresh.isPending && refresh.variables === name}
                onClick={() => refresh.mutate(name)}
              />
            )}
          </li>
        ))}
      </ul>
      {listens && objects.some((name) => isSent(name) === false) && (
        <p className="muted">
          For changes within seconds, select the object in Setup, under Change Data Capture, and give the
          connection's user View All Records on it. Without an add-on, Salesforce allows five.
        </p>
      )}
      <ErrorNotice error={refresh.error ?? (listens ? events.error : null)} />
      {isOn && <Tables />}
    </section>
  );
}

function Tables(): ReactNode {
  const db = useEditing().draft.document.steps.find(({ use }) => use === "sql.load")?.connection;
  return (
    db && <Link href={`/explorer/sql?${new URLSearchParams({ db })}`}>See the tables in the explorer</Link>
  );
}
