import { expect, send, test } from "../support/fixtures";
import { upload, workbook } from "../support/sheets";
import { rowsOf } from "../support/tables";
import { hookZap } from "../support/zaps";

const CLEAN = `Name,Zip,Met on,Budget,Seats
Jörg Brandt,02134,2027-01-25,1200.5,12
"Lee, Ann",94107,2027-02-03,80,1500
`;
const ROWS = [
  ["Jörg Brandt", "02134", "2027-01-25", "1200.5", "12"],
  ["Lee, Ann", "94107", "2027-02-03", "80", "1500"],
];
const COLUMNS = ["Name:text", "Zip:text", "Met on:date", "Budget:decimal", "Seats:integer"];
const date = (number: number) => ({ number, as: "date" as const });
const SHEET = [
  ["Spring Expo"],
  [],
  [null, "Name", "Zip", "Met on", "Budget", "Seats"],
  [null, "Jörg Brandt", { number: 2134, as: "zip" as const }, date(46412), 1200.5, 12],
  [null, "Lee, Ann", 94107, date(46421), 80, 1500],
];

async function reader(server, settings = {}) {
  const steps = [{ id: "read", use: "table.read", with: { file: "{{ trigger.file }}", ...settings } }];
  await server.publish("read", { name: "Read", trigger: { use: "file.uploaded" }, steps });
  return async (file: string | Uint8Array, status?: string) => {
    const run = await upload(server, "read", file, {}, status);
    const { output, error, note } = run.steps[0];
    if (!output) return { error };
    const columns = output.table.columns.map(({ name, type }) => `${name}:${type}`);
    const [rows, failed] = [
      await rowsOf(server, run.id, output.table),
      await rowsOf(server, run.id, output.failed_rows),
    ];
    return { columns, rows, failed, note, run };
  };
}

test("a spreadsheet as people save it gives the same table as a clean one", async ({ server }) => {
  const read = await reader(server);
  const saved = {
    clean: CLEAN,
    german: `\ufeffMesse Köln;;;;\r\n;;;;\r\nName;Zip;Met on;Budget;Seats\r\nJörg Brandt;02134;25.01.2027;1.200,50 €;12\r\n;;;;\r\nLee, Ann;94107;03.02.2027;80,00 €;1.500\r\nSumme;;;1.280,50 €;1.512\r\n`,
    american: `Exported on,1/4/2027\n\nName,Zip,Met on,Budget,Seats,,\n Jörg Brandt ,="02134",1/25/2027,"$1,200.50",12,,\n"Lee, Ann",94107,2/3/2027,$80,"1,500",,`,
    unicodeText: Buffer.from(
      `\ufeffName\tZip\tMet on\tBudget\tSeats\rJörg Brandt\t02134\t25 Jan 2027\t1200.5\t12\rName\tZip\tMet on\tBudget\tSeats\rLee, Ann\t94107\t3 February 2027\t80\t1500\r`,
      "utf16le",
    ),
    hinted: `sep=|\nName|Zip|Met on|Budget|Seats\nJörg Brandt|02134|25/01/2027 00:00|1200,5|12\nLee, Ann|94107|03/02/2027 00:00|80|1500\n`,
    excel: workbook({ Cover: [["Read me"]], People: SHEET, Empty: [] }),
  };
  for (const [name, file] of Object.entries(saved)) {
    expect(await read(file), name).toMatchObject({ columns: COLUMNS, rows: ROWS, failed: [] });
  }
  expect((await read(saved.german)).note).toMatch(/Row 3 names the columns.*Row 7 has totals/);
});

test("the header is found under a title that is as wide as the rows", async ({ server }) => {
  const read = await reader(server);
  const files = [
    "Attendees\n\nEmail\nann@example.com\n",
    "Event:,Expo\nDate:,2027-01-04\nEmail,Name\nann@example.com,Ann\nbo@example.com,Bo\n",
    "Event,Expo\nEmail,Name,Phone,Title\nann@example.com,Ann,,\nbo@example.com,Bo,,\n",
    "Email,Name,Title\n\nnone,Cy,Buyer\nann@example.com,Ann,Buyer\n",
  ];
  for (const file of files) expect((await read(file)).columns![0], file).toBe("Email:text");
});

test("text that looks like a number stays as it is written", async ({ server }) => {
  const file = `Phone,Badge,Part,Country,Formula,Share,,Part\n612 345 678,9007199254740993123,12E3,NA,'=1+1,25%,x,#N/A\n`;
  expect(await (await reader(server))(file)).toMatchObject({
    columns: ["Phone", "Badge", "Part", "Country", "Formula", "Share", "Column G", "Part 2"].map(
      (name) => `${name}:text`,
    ),
    rows: [["612 345 678", "9007199254740993123", "12E3", "NA", "=1+1", "25%", "x", null]],
    note: expect.stringContaining("count as empty: 1, from row 2 on"),
  });
});

test("a word among numbers makes its column text, and the step says so", async ({ server }) => {
  const { rows, note } = await (await reader(server))("Name;Budget\nAnn;12,50-\nBo;open\nCy;１２０\n");
  expect(rows!.map((row) => row[1])).toEqual(["-12.5", "open", "120"]);
  expect(note).toBe("“Budget” is read as text, since row 3 has “open”.");
});

test("a date that has lost its format is read by its column's type", async ({ server }) => {
  const read = await reader(server, { types: [{ column: "Met", type: "date" }] });
  expect(await read("Name,Met\nAnn,46412\nBo,2027\nCy,1/25/68\n")).toMatchObject({
    rows: [
      ["Ann", "2027-01-25"],
      ["Cy", "1968-01-25"],
    ],
    failed: [["3", expect.stringContaining("is not a date"), "Bo", "2027"]],
  });
});

test("what the file does not settle is asked, and a setting answers it", async ({ server }) => {
  const latin = Buffer.from("Name,City\nJörg,Köln\n", "latin1");
  const twoTables = workbook({
    Monday: SHEET,
    Tuesday: [
      ["Name", "Share"],
      ["Ann", { number: 0.07, as: "percent" }],
    ],
  });
  const cases: [string | Uint8Array, RegExp, object, unknown[]][] = [
    [
      "Name,Met\nAnn,03/04/2027\n",
      /“03\/04\/2027” in row 2 of “Met”.*day or the month/,
      { date_order: "dmy" },
      ["Ann", "2027-04-03"],
    ],
    [
      "Name;Budget\nAnn;1,250\n",
      /“1,250” in row 2 of “Budget”.*decimal/,
      { decimal_mark: "comma" },
      ["Ann", "1.25"],
    ],
    [latin, /Line 2 is not UTF-8/, { encoding: "windows-1252" }, ["Jörg", "Köln"]],
    ["Ann,ann@example.com\n", /No row names the columns/, { header_row: 0 }, ["Ann", "ann@example.com"]],
    [twoTables, /2 sheets with rows.*“Monday”, “Tuesday”/, { sheet: "tuesday" }, ["Ann", "7%"]],
  ];
  for (const [file, question, answer, row] of cases) {
    const { error } = await (await reader(server))(file, "failed");
    expect(error).toMatchObject({
      message: expect.stringMatching(question),
      pointer: expect.stringContaining(Object.keys(answer)[0]!),
    });
    expect((await (await reader(server, answer))(file)).rows).toEqual([row]);
  }
});

test("a bad row is reported with its number in the spreadsheet, and stops no other", async ({ server }) => {
  const settings = {
    row_numbers: true,
    timezone: "Europe/Berlin",
    types: [{ column: "seats", type: "integer" }],
  };
  const lines = [
    "Name,Seats,Seen",
    '"Ann\nLee",1,2027-07-01 09:00',
    "",
    "Smith, Bo,2,2027-07-01 09:00",
    '"Cy,3,2027-07-01 09:00',
    "Di,many,2027-07-01 09:00",
    '"Ed",5,2027-01-01 09:00',
  ];
  const { rows, failed, note } = await (await reader(server, settings))(lines.join("\r\n"));
  expect(rows).toEqual([
    ["Ann\nLee", "1", "2027-07-01T07:00:00.000Z", "2"],
    ["Ed", "5", "2027-01-01T08:00:00.000Z", "7"],
  ]);
  expect(failed!.map(([row, cause]) => `${row} ${cause}`)).toEqual([
    expect.stringMatching(/^4 It has more cells than the header/),
    expect.stringMatching(/^5 .*quotation mark that is never closed/),
    expect.stringMatching(/^6 In “Seats”, .many. is not a number/),
  ]);
  expect(note).toContain("3 rows could not be read. Row 4");
});

test("a file that is no spreadsheet is refused by what it is", async ({ server }) => {
  const read = await reader(server);
  const cases: [string | Uint8Array, RegExp][] = [
    ["%PDF-1.7", /PDF/],
    ["<!DOCTYPE html><p>Sign in", /web page/],
    ["\n,,\n", /empty/],
    [workbook({ People: SHEET }).subarray(0, 300), /not a workbook that can be opened/],
    ["x".repeat(1_200_000), /Line 1 is longer/],
    ["a,".repeat(2500), /more than 2000 columns/],
  ];
  for (const [file, cause] of cases) expect((await read(file, "failed")).error.message).toMatch(cause);
  expect((await server.api("POST", "/zaps/read/upload", "")).body.detail).toBe("The file is empty.");
});

test("it reads from an address, and picks the spreadsheet among a form's files", async ({ server, sink }) => {
  sink.script({ status: 302, headers: { location: "/list.csv" } }, { body: CLEAN });
  const deliver = await hookZap(server, [
    { use: "table.read", with: { url: `${sink.url}/export` } },
    { use: "table.read", with: { file: "{{ trigger.body.files }}" } },
  ]);
  const form = new FormData();
  form.append("files", new Blob(["logo"]), "logo.png");
  form.append("files", new Blob([workbook({ People: SHEET })]), "People.XLSX");
  const body = new Response(form);
  const headers = { "content-type": body.headers.get("content-type") };
  const { runs } = (await send("POST", deliver.url, new Uint8Array(await body.arrayBuffer()), headers)).body;
  for (const { output } of (await server.waitForRun(runs[0])).steps) {
    expect(await rowsOf(server, runs[0], output.table)).toEqual(ROWS);
  }
});

test("a report's footer is left out, and short rows are not", async ({ server }) => {
  const read = await reader(server);
  const footer = '\n\n"My accounts"\n"Confidential Information - Do Not Distribute"\n"Acme"\n';
  const report = await read(`${CLEAN}Total,,,1280.5,1512\n${footer}`);
  expect(report).toMatchObject({ columns: COLUMNS, rows: ROWS, failed: [] });
  expect(report.note).toMatch(/Row 4 has totals.*from “My accounts” in row 7 on/);
  const names = async (text: string) => (await read(text)).rows!.map(([name]) => name);
  expect(await names("Name,City\nA,Rome\n\nBirch\n")).toEqual(["A", "Birch"]);
  const long = "The Birch Valley Farm Company";
  expect(await names(`Name,City\nA,Rome\n\n${long}\nB,Oslo\n\n${long},\n`)).toEqual(["A", long, "B", long]);
});

test("a phone number that Excel has cut short flags the run", async ({ server }) => {
  const read = await reader(server);
  expect(JSON.stringify((await read("Name,Phone\nA,4.91512E+11\n")).run.flag)).toContain("dropped some");
  expect((await read("Name,Revenue\nA,4.91512E+11\n")).run.flag).toBeFalsy();
});
