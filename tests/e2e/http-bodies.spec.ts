import { expect, test } from "../support/fixtures";
import { oneStep } from "../support/web";
import { hookZap } from "../support/zaps";

const request = (server, settings) => oneStep(server, "http.request", settings);
const formOf = ({ text, headers }) =>
  new Response(text, { headers: { "content-type": headers["content-type"] } }).formData();

async function upload(server, url, files, status = "succeeded") {
  const body = new FormData();
  body.set("note", "R&D\r\n--x");
  for (const [name, text] of files) body.append("cv", new File([text], name, { type: "text/plain" }));
  const { runs } = await (await fetch(url, { method: "POST", body })).json();
  return server.waitForRun(runs[0], status);
}

test("values stay text in a form and in XML", async ({ server, sink }) => {
  const body = { name: 'A&B=<"é">\u0001', tags: ["x", "y"], rows: [{ id: "007" }] };
  const form = {
    name: "{{ trigger.body.name }}",
    tag: "{{ trigger.body.tags }}",
    more: { rows: "{{ trigger.body.rows }}" },
  };
  await (
    await request(server, { url: sink.url, form })
  )(body);
  await (
    await request(server, { url: sink.url, xml: "<a>{{ trigger.body.name }}</a>" })
  )(body);
  expect([...(await formOf(sink.requests[0]))]).toEqual([
    ["name", body.name],
    ["tag", "x"],
    ["tag", "y"],
    ["more[rows][0][id]", "007"],
  ]);
  expect(sink.requests[1]).toMatchObject({ method: "POST", text: "<a>A&amp;B=&lt;&quot;é&quot;&gt;</a>" });
});

test("files are uploaded with a form, and whole again on a retry", async ({ server, sink }) => {
  const { deliver } = await request(server, {
    url: sink.url,
    form: { 'a "b"\r\nX': "{{ trigger.body.note }}" },
    files: { "docs[]": "{{ trigger.body.cv }}" },
    headers: { "Content-Type": "multipart/form-data" },
  });
  sink.script({ status: 503 });
  const long = "x".repeat(300_000);
  await upload(server, deliver.url, [
    ["Lébenslauf 1.txt", "one"],
    ["b.txt", long],
  ]);
  expect(sink.requests).toHaveLength(2);
  for (const sent of sink.requests) {
    const form = await formOf(sent);
    expect(Number(sent.headers["content-length"])).toBe(Buffer.byteLength(sent.text));
    expect(form.get('a "b"\r\nX')).toBe("R&D\r\n--x");
    const files = form.getAll("docs[]").map(async (file) => [file.name, file.type, await file.text()]);
    expect(await Promise.all(files)).toEqual([
      ["Lébenslauf 1.txt", "text/plain", "one"],
      ["b.txt", "text/plain", long],
    ]);
  }
});

test("one file is the whole body, and anything else fails before it is sent", async ({ server, sink }) => {
  const put = await request(server, { method: "PUT", url: sink.url, file: "{{ trigger.body.cv }}" });
  await upload(server, put.deliver.url, [["a.txt", "one"]]);
  for (const [cv, cause] of [
    [undefined, "exactly one file"],
    ["/etc/hosts", "not a file"],
    [{ name: "a.txt", file: "0".repeat(32) }, "No such file came"],
  ]) {
    expect((await put({ n: 1, cv }, "failed")).reason).toContain(cause);
  }
  expect(sink.requests).toMatchObject([
    { text: "one", headers: { "content-type": "text/plain", "content-length": "3" } },
  ]);
});

test("a download is a file for later steps", async ({ server, sink }) => {
  const disposition = `attachment; filename="x.csv"; filename*=UTF-8''..%2Fr%C3%A9sum%C3%A9.csv`;
  sink.script({ body: "a,b", headers: { "content-type": "text/csv", "content-disposition": disposition } });
  const deliver = await hookZap(server, [
    { id: "get", use: "http.request", with: { url: sink.url, download: true } },
    { use: "http.request", with: { url: sink.url, file: "{{ steps.get.file }}" } },
  ]);
  const { steps } = await server.waitForRun((await deliver({ n: 1 }))[0]);
  expect(steps[0].output.file).toMatchObject({ name: "résumé.csv", content_type: "text/csv", size: 3 });
  expect(sink.requests[1].text).toBe("a,b");
});

test("a test shows the form and sends nothing, and two bodies are a problem", async ({ server, sink }) => {
  const { slug } = await request(server, {
    url: sink.url,
    form: { tag: ["a", "b"], n: "{{ trigger.body.n }}" },
  });
  await server.ok("PUT", `/zaps/${slug}/sample`, {
    origin: "typed",
    label: "A",
    trigger: { body: { n: 1 } },
  });
  const { steps } = await server.ok("POST", `/zaps/${slug}/test`, {});
  expect(steps[0].would_write.values.form).toEqual({ tag: ["a", "b"], n: "1" });
  expect(sink.requests).toEqual([]);
  await expect(request(server, { url: sink.url, json: { a: 1 }, form: { a: 1 } })).rejects.toThrow(
    "not both",
  );
});
