import { expect, test } from "../support/jsforce";

const polling = { pollInterval: 20, pollTimeout: 5000 };

test("jsforce inserts by Bulk API 2.0, and reads each row's verdict", async ({ sf, practiceOrg }) => {
  const input = [
    { LastName: "Lee", Company: "Acme" },
    { LastName: "Bo", Company: "" },
  ];
  const results = await sf.bulk2.loadAndWaitForResults({
    object: "Lead",
    operation: "insert",
    input,
    ...polling,
  });
  const [lead] = await practiceOrg.records("Lead");
  expect(results).toEqual({
    successfulResults: [{ sf__Id: lead.Id, sf__Created: "true", ...input[0] }],
    failedResults: [
      {
        sf__Id: "",
        sf__Error: "REQUIRED_FIELD_MISSING:Required fields are missing: [Company]:Company --",
        ...input[1],
      },
    ],
    unprocessedRecords: [],
  });
});

test("an empty cell leaves a field alone, and #N/A clears it", async ({ sf, practiceOrg }) => {
  const { id } = await sf
    .sobject("Lead")
    .create({ LastName: "Lee", Company: "Acme", Title: "CEO", Phone: "555" });
  const input = `Id,Title,Phone,Description\n${id},#N/A,,"say ""hi"""\n`;
  await sf.bulk2.loadAndWaitForResults({ object: "Lead", operation: "update", input, ...polling });
  const [lead] = await practiceOrg.records("Lead");
  expect([lead.Title, lead.Phone, lead.Description]).toEqual([undefined, "555", 'say "hi"']);
});

test("an unknown column, or other line endings than the job's, fail the job", async ({ sf }) => {
  const load = (input: string) =>
    sf.bulk2.loadAndWaitForResults({ object: "Lead", operation: "insert", input, ...polling });
  await expect(load("LastName,Nope\nLee,x\n")).rejects.toThrow("Field name not found : Nope");
  await expect(load("LastName,Company\r\nLee,Acme\r\n")).rejects.toThrow("LineEnding is invalid");
});
