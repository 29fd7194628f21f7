import type { ReactNode } from "react";

export interface GuideStep {
  title: string;
  text?: ReactNode;
  /** Shown under the text, such as an address to copy. */
  aside?: ReactNode;
  /** The settings that this step tells how to find. */
  settings?: string[];
  /** Those of them that this way requires, though another way may not. */
  needs?: string[];
}

/** One way to set up a connection. Settings that no step names are offered under "More options". */
export interface Guide {
  /** Tells it from the type's other guides, such as a provider's name. */
  label: string;
  /** Settings that it fills in, and by which a stored connection is recognised as its own. */
  preset?: Record<string, string>;
  /** Settings that it knows better, and that must not linger from another guide. */
  clears?: string[];
  /** It ends with a sign-in through the browser. */
  signsIn?: boolean;
  /** Whose sign-in page that is, if the type's title does not say. */
  service?: string;
  /** A name to offer for the connection. */
  name?: string;
  steps: GuideStep[];
}
