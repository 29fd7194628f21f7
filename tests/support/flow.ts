import { createLead, post } from "./zaps";

export const ITEM = "{{ steps.each.item }}";

/** A loop over the body's `items`. */
export function each(steps: object[], more = {}, id = "each") {
  return { id, use: "loop", with: { over: "{{ trigger.body.items }}", ...more }, steps };
}

export function tell(url: string, id: string, json: unknown = { from: id }) {
  return post(url, { json }, id);
}

export function rule(left: string, op: string, right?: unknown) {
  return { all: [{ left: `{{ ${left} }}`, op, right }] };
}

const ITEM_FIELDS = { LastName: "{{ steps.each.item.name }}", Email: "{{ steps.each.item.email }}" };

export const itemToLead = () => createLead(ITEM_FIELDS);

export function itemToPerson() {
  const fields = { ...ITEM_FIELDS, Company: "Acme" };
  return { id: "person", use: "salesforce.upsert_person", connection: "crm", with: { fields } };
}

export const numbers = (count: number) => Array.from({ length: count }, (_, n) => n + 1);

/** Each step's status by its place. */
export const statuses = (run: any) =>
  Object.fromEntries(run.steps.map((step: any) => [step.place, step.status]));
