import { expect, test as base } from "../support/fixtures";

const test = base.extend({
  server: async ({ server, dovecot }, use) => {
    await server.connect("inbox", "imap", dovecot.settings("sales"));
    await use(server);
  },
});

const enquiry = (name: string, place: string) => ({
  subject: `Enquiry from ${name}`,
  text: `🏠 ${name} is interested in ${place} and would like a viewing.\n`,
});

const zap = (rules: object[]) => ({
  name: "Viewings",
  trigger: { use: "email.received", connection: "inbox", with: { rules } },
  steps: [{ use: "filter", with: { all: [{ left: "{{ trigger.fields.Place }}", op: "is_not_empty" }] } }],
});

function highlight(text: string, value: string) {
  const start = Array.from(text.slice(0, text.indexOf(value))).length;
  return { start, end: start + value.length };
}

test("a highlight gives a rule, which finds the value in new mail", async ({ server, dovecot }) => {
  const ask = (question: object) => server.ok("POST", "/connections/inbox/queries/rule", question);
  const sample = enquiry("Ann Lee", "12 Oak Street");
  const others = [enquiry("Bo Ek", "The Old Mill"), { subject: "Lunch", text: "Meet in town and eat?" }];
  const place = await ask({ sample, others, highlight: highlight(sample.text, "12 Oak Street") });
  expect(place).toMatchObject({ value: "12 Oak Street", others: ["The Old Mill", null] });
  const name = await ask({
    sample,
    others,
    highlight: { in: "subject", ...highlight(sample.subject, "Ann Lee") },
  });
  expect(name.others).toEqual(["Bo Ek", null]);

  const rules = [
    { ...place.rule, name: "Place" },
    { ...name.rule, name: "Name" },
  ];
  await server.publish("viewings", zap(rules));
  const { subject, text } = enquiry("Cy Young", "<b>Flat 2</b>,<br>Elm Road");
  const headers = "From: portal@example.com\r\nContent-Type: text/html; charset=utf-8";
  await dovecot.deliver("sales", `${headers}\r\nSubject: ${subject}\r\n\r\n<p>${text}</p>`);
  await dovecot.deliver("sales", `${headers}\r\nSubject: Re: Hi\r\n\r\nOK<br>On 4 Jan, Bo wrote:<br>${text}`);
  await server.ok("POST", "/zaps/viewings/run", {});
  const [{ id }] = await server.waitForRuns({ status: "succeeded" }, 1);
  expect((await server.waitForRun(id)).trigger.fields).toEqual({
    Place: "Flat 2, Elm Road",
    Name: "Cy Young",
  });
  await server.waitForRuns({ status: "filtered" }, 1);
});

test("a highlight or a rule that cannot be used says why", async ({ server }) => {
  const sample = { subject: "Re: Hi", text: "Forty seats.\nOn 4 Jan, Bo wrote:\n> How many?" };
  for (const [question, words] of [
    [{ highlight: { start: 5, end: 6 } }, "Highlight the value itself"],
    [{ highlight: { start: 9, end: 2 } }, "Highlight the value itself"],
    [{ highlight: { start: 1, end: 3 } }, "whole words"],
    [{ highlight: highlight(sample.text, "many") }, "that this one quotes"],
    [{ rule: { name: "", after: "x".repeat(201) } }, "at most 200"],
    [{}, "either a highlight or a rule"],
  ] as const) {
    const { body } = await server.api("POST", "/connections/inbox/queries/rule", { sample, ...question });
    expect(JSON.stringify(body)).toContain(words);
  }
  const { problems } = await server.ok("PUT", "/zaps/viewings", zap([{ name: "Place" }, { name: "Place " }]));
  expect(problems).toMatchObject([{ pointer: "/trigger/with/rules/1/name" }]);
});
