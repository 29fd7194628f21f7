import { checkPage, expect, region, test } from "./dashboard";
import { edit, openCard } from "./editor";

const onCrm = (id: string, use: string, settings: object) => ({ id, use, connection: "crm", with: settings });
const zap = {
  name: "Logins",
  trigger: { use: "salesforce.new_event_log", connection: "crm", with: { event_types: ["Login"] } },
  steps: [
    onCrm("logs", "salesforce.read_event_logs", { files: "{{ trigger.files }}" }),
    onCrm("upload", "analytics.upload", { table: "{{ steps.logs.table }}", dataset: "Logins" }),
  ],
};

test("event logs and datasets have forms", async ({ dashboard: page, server, practiceOrg }) => {
  await server.connectOrg(practiceOrg);
  await edit(page, server, zap);
  await expect(region(page, "Trigger: New event log")).toContainText("Login/20");
  await checkPage(page, "new-event-log");
  await expect(await openCard(page, "Step 1: Read event logs")).toContainText("Log files");
  await checkPage(page, "read-event-logs");
  await expect(await openCard(page, "Step 2: Upload to a dataset")).toContainText("What to do");
  await checkPage(page, "upload-dataset");
});
