import { sessionQuery } from "../../api/account";
import { queryClient } from "../../api/cache";
import { ApiError, hasStatus } from "../../api/client";
import type { StepDocument, ZapDocument } from "../../api/document";
import { lanesOf } from "../../api/tree";
import type { Problem, Zap } from "../../api/types";
import { getZap, publishZap, saveDraft, zapQuery } from "../../api/zaps";
import { onErrorOf } from "../onError";
import { advance, amendAll, type History, redo, startAt, undo } from "./history";
import { idsFrom, withKeys } from "./stepKeys";

const PAUSE_MS = 600;
const RETRY_MS = 3000;
/** Changes that follow each other this closely are undone together. */
const BURST_MS = 1000;

/** `unreadable`: the server refused what was sent, and would again. `failed`: it is being tried again. */
export type SaveState = "saved" | "saving" | "failed" | "unreadable" | "conflict";

/** How a change is undone: with the typing around it, by itself, or not at all. */
export type Undoing = "typing" | "alone" | "never";

export interface Snapshot extends History {
  /** The zap as the server last gave it, which the next save must find unchanged. */
  stored: Zap;
  state: SaveState;
  error?: Error;
  /** The YAML as it was typed, until the document is changed in another way. */
  yaml?: { text: string; saved: boolean; problems: Problem[] };
  /** What someone else saved first, or null if they deleted the zap. */
  conflict?: { theirs: Zap | null };
}

const documentOf = (zap: Zap): ZapDocument => zap.draft as ZapDocument;

/** A draft that saves itself. It lives outside React, so that saving goes on after its page is left. */
export class DraftStore {
  #now: Snapshot;
  readonly #listeners = new Set<() => void>();
  /** Undefined when the next save is to make the zap anew. */
  #revision: number | undefined;
  #edits = 0;
  #typedAt = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #saving: Promise<Zap> | undefined;
  /** What saves sent that got no reply, and so may have been stored. */
  #unanswered: (ZapDocument | string)[] = [];

  constructor(zap: Zap) {
    this.#now = { ...startAt(withKeys(documentOf(zap))), stored: zap, state: "saved" };
    this.#revision = zap.revision;
  }

  readonly snapshot = (): Snapshot => this.#now;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  readonly change = (
    next: ZapDocument | ((now: ZapDocument) => ZapDocument),
    undoing: Undoing = "typing",
  ): void => {
    const document = typeof next === "function" ? next(this.#now.document) : next;
    const joins = undoing === "never" || (undoing === "typing" && Date.now() - this.#typedAt < BURST_MS);
    this.#edit(joins ? { document } : advance(this.#now, document));
    if (undoing === "typing") this.#typedAt = Date.now();
  };

  /** Only the server reads YAML, so the document follows when this is saved. */
  readonly typeYaml = (text: string): void =>
    this.#edit({ yaml: { text, saved: false, problems: this.#now.yaml?.problems ?? [] } });

  /** YAML that was never read is the first thing to be undone. */
  readonly undo = (): void => {
    if (this.#now.yaml?.saved === false) this.#edit({});
    else if (this.#now.past.length > 0) this.#edit(undo(this.#now));
  };

  readonly redo = (): void => {
    if (this.#now.future.length > 0 && this.#now.yaml?.saved !== false) this.#edit(redo(this.#now));
  };

  /** Saves now, and gives the zap once nothing is left to save. */
  readonly flush = (): Promise<Zap> => {
    clearTimeout(this.#timer);
    this.#saving ??= this.#saveAll().finally(() => (this.#saving = undefined));
    return this.#saving;
  };

  /** Saves now. A failure shows in the snapshot. */
  readonly save = (): void => void this.flush().catch(() => undefined);

  /** Publishes what is here or, if one is given, the revision that was checked. */
  readonly publish = async (checked?: number): Promise<Zap> => {
    const { slug, revision } = await this.flush();
    const published = await publishZap(slug, checked ?? revision).catch((error: unknown) => {
      if (!hasStatus(error, 412)) throw error;
      throw new Error("The draft changed just now. Look it over, and publish again.");
    });
    this.receive(published);
    queryClient.setQueryData(zapQuery(slug).queryKey, published);
    return published;
  };

  /** Follows the server while nothing here is unsaved. */
  readonly receive = (zap: Zap): void => {
    const { stored, state } = this.#now;
    if (zap === stored) return;
    // A zap that is deleted and made again counts its revisions anew.
    const remade =
      zap.revision <= stored.revision &&
      Date.parse(zap.updated_at) > Date.parse(stored.updated_at) &&
      zap.yaml !== stored.yaml;
    if (state === "saved" && (remade || zap.revision > stored.revision)) this.#adopt(zap);
    else if (remade) this.#set({ state: "conflict", conflict: { theirs: zap } });
    else if (zap.revision === stored.revision) this.#set({ stored: zap });
  };

  readonly resolve = (keep: "mine" | "theirs"): void => {
    const theirs = this.#now.conflict?.theirs;
    if (keep === "theirs" && theirs) return this.#adopt(theirs);
    this.#revision = theirs?.revision;
    this.#set({ state: "saving", conflict: undefined, error: undefined });
    this.save();
  };

  /** Gives up what is unsaved. */
  readonly discard = (): void => this.#adopt(this.#now.stored);

  #set(changes: Partial<Snapshot>): void {
    this.#now = { ...this.#now, ...changes };
    this.#listeners.forEach((listener) => listener());
  }

  #edit(changes: Partial<Snapshot>): void {
    const { state } = this.#now;
    this.#edits++;
    this.#typedAt = 0;
    this.#set({
      yaml: undefined,
      ...changes,
      state: state === "failed" || state === "conflict" ? state : "saving",
    });
    this.#saveAfter(PAUSE_MS);
  }

  #saveAfter(ms: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.save, ms);
  }

  /** The history goes too: an undo would silently take the other's work back. */
  #adopt(stored: Zap): void {
    const history = startAt(withKeys(documentOf(stored), this.#now.document));
    this.#revision = stored.revision;
    this.#set({ ...history, stored, state: "saved", error: undefined, yaml: undefined, conflict: undefined });
  }

  async #saveAll(): Promise<Zap> {
    while (this.#now.state !== "saved") {
      if (this.#now.conflict)
        throw new Error("Someone else has changed this zap. Choose which draft to keep.");
      const edits = this.#edits;
      try {
        await this.#saveOnce();
      } catch (error) {
        const refused = error instanceof ApiError && [400, 413, 422].includes(error.status);
        if (refused && edits !== this.#edits) continue;
        this.#fail(error as Error, refused);
        throw error;
      }
    }
    return this.#now.stored;
  }

  async #saveOnce(): Promise<void> {
    const [edits, { document, yaml }] = [this.#edits, this.#now];
    const sent = yaml?.text ?? document;
    const stored = await saveDraft(this.#now.stored.slug, sent, this.#revision).catch((error: unknown) => {
      if (hasStatus(error, 412)) return undefined;
      if (!this.#unanswered.includes(sent)) this.#unanswered.push(sent);
      throw error;
    });
    if (!stored) return this.#meetOther();
    this.#unanswered = [];
    this.#revision = stored.revision;
    const current = edits === this.#edits;
    const state = current ? "saved" : "saving";
    // The lines of these problems are those of what was sent, which is not `stored.yaml`.
    const zap = {
      ...stored,
      problems: stored.problems.map(({ pointer, message }) => ({ pointer, message })),
    };
    if (!yaml) {
      // Only the ids are taken: a reference in place of a half-typed secret would spoil the rest of it.
      this.#set(amendAll(this.#now, idsFrom(document, documentOf(stored))));
    } else if (current) {
      const history = advance(this.#now, withKeys(documentOf(stored), document));
      this.#set({ ...history, yaml: { ...yaml, saved: true, problems: stored.problems } });
    }
    this.#set({ stored: zap, state, error: undefined });
    queryClient.setQueryData(zapQuery(zap.slug).queryKey, zap);
  }

  async #meetOther(): Promise<void> {
    const theirs = await getZap(this.#now.stored.slug).catch((error: unknown) => {
      if (hasStatus(error, 404)) return null;
      throw error;
    });
    // The draft was given up meanwhile, as when its zap is deleted from here.
    if (this.#now.state === "saved") return;
    const text = theirs && contentOf(documentOf(theirs));
    const ours = this.#unanswered.some((sent) => typeof sent !== "string" && contentOf(sent) === text);
    this.#unanswered = [];
    if (ours) this.#revision = theirs?.revision;
    else this.#set({ state: "conflict", conflict: { theirs }, error: undefined });
  }

  #fail(error: Error, refused: boolean): void {
    const { yaml } = this.#now;
    if (hasStatus(error, 401)) void queryClient.invalidateQueries(sessionQuery);
    if (!refused) this.#saveAfter(RETRY_MS);
    const problems = refused ? (error as ApiError).problems : yaml?.problems;
    this.#set({
      state: refused ? "unreadable" : "failed",
      error,
      yaml: yaml && { ...yaml, problems: problems ?? [] },
    });
  }
}

/** A document without what the server adds to it. */
function contentOf({ name, overlap, trigger, steps }: ZapDocument): string {
  const partOf = (part: StepDocument): unknown => [
    [part.name || "", part.use, part.connection, part.with ?? {}, onErrorOf(part).value],
    part.branches?.map((path) => [path.name || "", path.when, Boolean(path.fallback)]) ?? [],
    lanesOf(part).map((lane) => lane.steps.map(partOf)),
  ];
  return JSON.stringify([overlap, [{ name, ...trigger }, ...steps].map(partOf)]);
}
