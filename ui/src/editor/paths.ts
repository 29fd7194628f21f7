import type { Branch } from "../api/document";
import { NEW_RULE } from "../form/rules/rules";

/** A path goes by its name in history, so no two of a step share one. */
export function freePathName(paths: Branch[], nameFor: (attempt: number) => string): string {
  let attempt = 1;
  while (paths.some(({ name }) => name === nameFor(attempt))) attempt++;
  return nameFor(attempt);
}

export const newPath = (paths: Branch[]): Branch => ({
  name: freePathName(paths, (attempt) => `Path ${letterOf(attempt - 1)}`),
  when: { all: [NEW_RULE] },
  steps: [],
});

export const newFallback = (paths: Branch[]): Branch => ({
  name: freePathName(paths, (attempt) => (attempt > 1 ? `Everything else ${attempt}` : "Everything else")),
  fallback: true,
  steps: [],
});

/** Adds a path at the end, where the fallback stays last. */
export const withPath = (paths: Branch[], path: Branch): Branch[] =>
  paths.toSpliced(paths.at(-1)?.fallback ? -1 : paths.length, 0, path);

/** Paths are lettered, as steps are numbered. */
export const letterOf = (path: number): string =>
  (path >= 26 ? letterOf(Math.floor(path / 26) - 1) : "") + String.fromCharCode(65 + (path % 26));

export const pathTitle = (paths: Branch[] | undefined, path: number): string =>
  paths?.[path]?.name || `Path ${letterOf(path)}`;
