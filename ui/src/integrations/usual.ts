/** The steps and triggers that most zaps need, which a picker lists before the rest of their app's. */
const USUAL = [
  "salesforce.create_lead",
  "salesforce.upsert_person",
  "salesforce.create_record",
  "salesforce.update_record",
  "salesforce.find_record",
  "salesforce.find_records",
  "salesforce.create_task",
  "salesforce.record_created",
  "salesforce.record_updated",
];

/** For sorting: the usual ones in their order, and then all others alike. */
export const rarityOf = (key: string): number => (USUAL.includes(key) ? USUAL.indexOf(key) : USUAL.length);
