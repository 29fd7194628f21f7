import { answer, button, checkPage, expect, region, test } from "./dashboard";
import { box, choice, expectSaved, insertField, openStep, pick } from "./forms";

const URL = "https://example.com/leads";
const LEAD = {
  name: "Dr. Anna van der Berg",
  email: "Anna@Example.COM",
  "Job title": "CTO",
  phone: "",
  tags: ["crm", "billing"],
};
const request = (json: unknown, more = {}) => ({ use: "http.request", with: { url: URL, json, ...more } });

test("a field is picked, dragged or clicked into ordinary text", async ({ dashboard: page, server }) => {
  await openStep(page, server, request({ greeting: "", role: "", mail: "" }), LEAD);
  await box(page, "greeting").click();
  await page.keyboard.type("Hello !");
  await page.keyboard.press("ArrowLeft");
  await button(page, "Insert a field into greeting").click();
  const options = page.getByRole("dialog").getByRole("option");
  await expect(options.first()).toHaveText(/Anna|CTO/);
  await expect(options.nth(-2)).toHaveText("Headers › User-agent Forms/1.0");
  await checkPage(page, "mapping-picker");
  await pick(page, "berg");
  await page.keyboard.type(", hi");
  await expect(box(page, "greeting")).toHaveText("Hello Name, hi!");
  await expect(box(page, "greeting")).toHaveAccessibleDescription("Hello Dr. Anna van der Berg, hi!");

  const panel = region(page, "Fields to use");
  await button(panel, "Job title CTO").dragTo(box(page, "role"));
  await button(page, "Insert a field into role").click();
  await expect(page.getByRole("dialog").getByRole("combobox")).toBeFocused();
  const mail = page.getByLabel("mail", { exact: true });
  await mail.click({ position: { x: 4, y: 20 } });
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(mail).toBeFocused();
  await panel.getByRole("button", { name: "Email" }).click();
  await expectSaved(server).toEqual(
    request({
      greeting: "Hello {{ trigger.body.name }}, hi!",
      role: "{{ trigger.body['Job title'] }}",
      mail: "{{ trigger.body.email }}",
    }).with,
  );
  await checkPage(page, "mapping");
});

test("a pill's menu adds transforms and fallbacks, by keyboard alone", async ({
  dashboard: page,
  server,
}) => {
  await openStep(
    page,
    server,
    request({ domain: "{{ trigger.body.email }}", phone: "{{ trigger.body.mobile }}" }),
    LEAD,
  );
  await expect(box(page, "phone")).toHaveAccessibleDescription("Mobile is missing in the sample");
  await box(page, "domain").focus();
  await page.keyboard.press("Enter");
  await expect(button(page, "Add a transform")).toBeFocused();
  await page.keyboard.press("Enter");
  await checkPage(page, "mapping-transforms");
  await pick(page, "lower");
  await page.keyboard.press("Enter");
  await pick(page, "split");
  await page.keyboard.type("@");
  await page.keyboard.press("Tab");
  await page.keyboard.type("-1");
  await expect(page.getByRole("dialog").getByText("example.com", { exact: true })).toBeVisible();
  await checkPage(page, "mapping-pill");
  await page.keyboard.press("Escape");
  await expect(box(page, "domain")).toBeFocused();

  await box(page, "phone").getByText("Mobile").click();
  await answer(page, "Add a fallback");
  await answer(page, "Fall back on a field");
  await pick(page, "phone");
  await answer(page, "Add a fallback");
  await page.keyboard.type("it's }} \\ unknown");
  await checkPage(page, "mapping-fallback");
  await answer(page, "Done");
  await expect(box(page, "phone")).toHaveAccessibleDescription(/^it's }} \\ unknown The fallback/);
  await expectSaved(server).toMatchObject({
    json: {
      domain: "{{ trigger.body.email | lower | split('@', -1) }}",
      phone: "{{ trigger.body.mobile | default(trigger.body.phone) | default('it\\'s }} \\\\ unknown') }}",
    },
  });

  await box(page, "domain").getByText("Email").click();
  await answer(page, "Remove Lower case");
  await box(page, "Separator").clear();
  await answer(page, "Done");
  await expect(box(page, "domain")).toHaveAccessibleDescription("Anna@Example.COM");
});

test("typed text stays text, and a pill is edited as one character", async ({ dashboard: page, server }) => {
  await openStep(page, server, request({ note: "", copy: "" }), LEAD);
  const typed = "{{ trigger.body.name }} {% endraw %} {{{%<b>{";
  await box(page, "note").click();
  await page.keyboard.type(typed);
  await insertField(page, "note", "CTO");
  await expect(box(page, "note")).toHaveAccessibleDescription(`${typed}CTO`);
  await page.keyboard.press("Backspace");
  await expect(box(page, "note")).toHaveText(typed);
  await page.keyboard.press("ControlOrMeta+z");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("ControlOrMeta+c");
  await box(page, "copy").click();
  await page.keyboard.press("ControlOrMeta+v");

  const input = await page.context().newCDPSession(page);
  await input.send("Input.imeSetComposition", { text: "に", selectionStart: 1, selectionEnd: 1 });
  await input.send("Input.insertText", { text: "日本" });
  await page.keyboard.type("😀");
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Shift+Enter");
  await page.keyboard.type("end");
  await expectSaved(server).toMatchObject({ json: { copy: expect.stringMatching(/ }}日本\nend$/) } });
  await page.reload();
  await expect(box(page, "copy")).toHaveAccessibleDescription(`${typed}CTO日本 end`);
  await expect(box(page, "copy").locator(".pill")).toHaveText(["Job title"]);
});

test("an edit keeps nested data, formulas and long numbers as they were", async ({
  dashboard: page,
  server,
}) => {
  const json = {
    id: "LONG_NUMBER",
    zip: "02134",
    nothing: null,
    nested: { list: [1, true, { "a/b": "{{trigger.body.name|upper}}" }] },
    loop: "{% for tag in trigger.body.tags %}{{ tag }};{% endfor %}",
    sum: "{{ {'CTO': {'n': 2}}[trigger.body['Job title']].n * 3 }}",
  };
  await openStep(page, server, request(json), LEAD);
  await expect(box(page, "sum")).toHaveAccessibleDescription("6");
  await box(page, "loop").press("ControlOrMeta+End");
  await page.keyboard.type(" done");
  await expect(box(page, "loop")).toHaveAccessibleDescription("crm;billing; done");
  await box(page, "id").press("End");
  await page.keyboard.type("1");
  await choice(page, "Kind of nested").selectOption("Text");
  await choice(page, "Kind of nested").selectOption("Fields");
  await checkPage(page, "mapping-nested");
  await box(page, "sum").locator(".pill").click();
  await checkPage(page, "mapping-formula");
  await box(page, "Formula").fill("{{ 1 / 0 }}");
  await page.keyboard.press("Escape");
  await expect(box(page, "sum")).toHaveAttribute("aria-invalid", "true");
  await expectSaved(server).toMatchObject({
    json: { ...json, id: expect.any(Number), loop: `${json.loop} done`, sum: "{{ 1 / 0 }}" },
  });
  expect((await server.ok("GET", "/zaps/form")).yaml).toContain("id: 90071992547409931\n");
});

test("a request is made of rows, choices, a duration and a secret", async ({ dashboard: page, server }) => {
  await openStep(page, server, { use: "http.request" }, LEAD);
  await checkPage(page, "form-empty");
  await box(page, "URL").fill(URL);
  await choice(page, "Method").selectOption("PUT");
  await button(page, "Add a row to Data").click();
  await page.keyboard.type("seats");
  await page.keyboard.press("Tab");
  await page.keyboard.type("12");
  await choice(page, "Kind of seats").selectOption("Number");
  await button(page, "More options").click();
  await button(page, "Add a row to Headers").click();
  await page.keyboard.type("Authorization");
  await page.keyboard.press("Tab");
  await page.keyboard.type("Bearer hunter2");
  await box(page, "Time limit").fill("1");
  await choice(page, "Unit of Time limit").selectOption("minutes");
  const headers = { Authorization: expect.stringMatching(/^secret:/) };
  await expectSaved(server).toEqual(request({ seats: 12 }, { method: "PUT", timeout: "1m", headers }).with);

  await page.goto(`${server.url}/zaps/form?step=step&field=/headers/Authorization`);
  await expect(page.getByPlaceholder("Stored. Type here to replace it.")).toBeFocused();
  await checkPage(page, "form-request");
  await choice(page, "Kind of Data").selectOption("One value");
  await box(page, "Data").clear();
  await insertField(page, "Data", "Body");
  await insertField(page, "Method", "CTO");
  await expect(box(page, "Method")).toHaveAccessibleDescription(/CTO/);
  await button(page, "Use a fixed value for Method").click();
  await expect(choice(page, "Method")).toBeFocused();
  await expectSaved(server).toEqual(request("{{ trigger.body }}", { timeout: "1m", headers }).with);
  await page.setViewportSize({ width: 380, height: 800 });
  await checkPage(page, "form-phone");
});

test("an earlier step's output, or a field that the sample lacks, can be picked", async ({
  dashboard: page,
  server,
}) => {
  const earlier = { id: "ask", name: "Look up", ...request(undefined) };
  await openStep(page, server, request({ code: "", fax: "" }), LEAD, [earlier]);
  await insertField(page, "code", "status");
  await expect(box(page, "code")).toHaveText("Look up › Status");
  await expect(box(page, "code")).toHaveAccessibleDescription(/Known once the earlier step has run/);
  await insertField(page, "fax", "Fax number");
  await expectSaved(server).toMatchObject({
    json: { code: "{{ steps.ask.status }}", fax: "{{ trigger.body['Fax number'] }}" },
  });
});

test("without a sample, fields come from the catalog", async ({ dashboard: page, server }) => {
  const steps = [{ id: "step", ...request({ due: "" }) }];
  await server.ok("PUT", "/zaps/form", { name: "Form", trigger: { use: "schedule.tick" }, steps });
  await page.goto(`${server.url}/zaps/form?step=step`);
  await button(page, "Insert a field into due").click();
  await expect(page.getByText("Choose a sample to see its fields")).toBeVisible();
  await checkPage(page, "mapping-no-sample");
  await pick(page, "local time");
  await expectSaved(server).toMatchObject({ json: { due: "{{ trigger.local_time }}" } });
});

test("a trigger's settings are plain, with choices from its connection", async ({
  dashboard: page,
  server,
  dovecot,
}) => {
  await server.connect("inbox", "imap", dovecot.settings("sales"));
  await server.ok("PUT", "/zaps/form", {
    name: "Form",
    trigger: { use: "email.received", connection: "inbox" },
    steps: [],
  });
  await page.goto(`${server.url}/zaps/form?step=trigger`);
  await expect(choice(page, "Folder")).toContainText(/inbox/i);
  await page.getByRole("textbox", { name: /^Subject/ }).fill("{{ demo");
  await page.getByRole("button", { name: "More options" }).click();
  await page.getByRole("switch", { name: /automatic/i }).click();
  await expect
    .poll(async () => (await server.ok("GET", "/zaps/form")).draft.trigger.with)
    .toEqual({ subject_contains: "{{ demo", include_automatic: true });
  await checkPage(page, "form-trigger");
});
