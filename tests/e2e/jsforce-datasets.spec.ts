import { gzipSync } from "node:zlib";
import { datasetOf } from "../support/event-logs";
import { expect, test } from "../support/jsforce";

test("jsforce lists and downloads event logs", async ({ sf }) => {
  const { records } = await sf.query<any>(
    "SELECT LogFile, LogFileLength, LogFileFieldNames FROM EventLogFile WHERE EventType = 'Login' AND Interval = 'Daily'",
  );
  const csv = await sf.request<string>(records[0].LogFile);

  expect(csv).toHaveLength(records[0].LogFileLength);
  expect(csv.split("\n")[0]!.replaceAll('"', "")).toBe(records[0].LogFileFieldNames);
  expect(csv).toMatch(/\n"Login","\d{14}\.\d{3}",/);
});

test("jsforce uploads a dataset, within the rules", async ({ sf, practiceOrg }) => {
  async function upload(Operation: string, field: object, numbers = [1, 2]) {
    const names = (name: string) => ({ name, label: name, fullyQualifiedName: name });
    const objects = [
      { connector: "Test", ...names("Towns"), fields: [{ ...names("Town"), type: "Text", ...field }] },
    ];
    const MetadataJson = Buffer.from(JSON.stringify({ objects })).toString("base64");
    const headers = sf.sobject("InsightsExternalData");
    const { id } = await headers.create({ EdgemartAlias: "Towns", Format: "Csv", Operation, MetadataJson });
    const file = gzipSync("Town\nAberystwyth\n");
    for (const [at, slice] of [file.subarray(0, 15), file.subarray(15)].entries()) {
      const part = {
        InsightsExternalDataId: id,
        PartNumber: numbers[at],
        DataFile: slice.toString("base64"),
      };
      await sf.sobject("InsightsExternalDataPart").create(part);
    }
    await headers.update({ Id: id!, Action: "Process" });
    await expect(headers.update({ Id: id!, Action: "Process" })).rejects.toThrow("cannot be changed");
    const { Status, StatusMessage } = await headers.retrieve(id!);
    return StatusMessage ?? Status;
  }

  expect(await upload("Overwrite", { precision: 4 })).toBe("Completed");
  expect(await upload("Append", {}, [1, 3])).toContain("contiguous");
  expect(await upload("Append", { isUniqueId: true })).toContain("unique id");
  expect(await upload("Append", { name: "City" })).toContain("must match");
  expect(await upload("Upsert", {})).toContain("isUniqueId");
  expect(await upload("Overwrite", { name: "Bad__Name" })).toContain("invalid name");
  expect((await datasetOf(practiceOrg, "Towns")).rows).toEqual([{ Town: "Aber" }]);
});
