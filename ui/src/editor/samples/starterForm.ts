import type { Settings } from "../../api/document";
import { textOf, valueAt } from "../../form/values";

const escaped = (text: string): string => text.replace(/[&"<]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** An HTML form that posts to the hook, with its spam trap if it has one. */
export function starterForm(url: string, settings: Settings = {}): string {
  const trap = textOf(valueAt(settings, "/form/honeypot")).trim();
  return [
    `<form method="post" action="${escaped(url)}" accept-charset="UTF-8">`,
    '<label>Name <input name="name" required></label>',
    '<label>Email <input name="email" type="email" required></label>',
    '<label>Company <input name="company"></label>',
    trap && `<input name="${escaped(trap)}" autocomplete="off" style="display:none">`,
    "<button>Send</button></form>",
  ].join(" ");
}
