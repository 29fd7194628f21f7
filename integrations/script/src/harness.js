// Runs a script on its inputs, and gives its result as JSON.
// oxlint-disable-next-line no-unused-expressions
(async function (script, inputs, log) {
  const { parse, stringify, rawJSON } = JSON;

  // A whole number that a Number would round becomes a BigInt, and is written back with the same digits.
  const exact = (_, value, { source }) =>
    typeof value === "number" &&
    !Number.isSafeInteger(value) &&
    /^-?\d+$/.test(source)
      ? BigInt(source)
      : value;
  JSON.parse = (text, reviver) =>
    parse(text, reviver ?? (/\d{16}/.test(text) ? exact : undefined));
  // oxlint-disable-next-line no-extend-native
  BigInt.prototype.toJSON = function () {
    return rawJSON(String(this));
  };

  function plain(_, value) {
    if (value instanceof Map) return Object.fromEntries(value);
    if (value instanceof Set) return [...value];
    return typeof value === "string" ? value.toWellFormed() : value;
  }

  // JSON would write each of these as null or {}, and the mistake would go unseen.
  function checked(key, value) {
    const original = this[key];
    const refuse = (what) => {
      throw new TypeError(
        `${key ? `“${key}” in its result` : "its result"} is ${what}`,
      );
    };
    if (typeof value === "number" && !Number.isFinite(value)) refuse(value);
    if (original instanceof Date && value === null) refuse("an invalid date");
    if (value instanceof Promise) refuse("a promise; put await before it");
    if (typeof value === "function") refuse("a function");
    return plain(key, value);
  }

  function show(value) {
    try {
      return typeof value === "object" && !(value instanceof Error)
        ? stringify(value, plain)
        : String(value);
    } catch {
      return Object.prototype.toString.call(value);
    }
  }

  const write = (...values) => log(values.map(show).join(" ").toWellFormed());
  globalThis.console = {
    log: write,
    info: write,
    warn: write,
    error: write,
    debug: write,
  };
  for (const [name, advice] of [
    ["fetch", "reach the network; use an HTTP request step"],
    ["require", "load modules"],
    ["setTimeout", "wait; use a delay step"],
  ]) {
    globalThis[name] = () => {
      throw new Error(`a script cannot ${advice}`);
    };
  }

  // inputData and output are what Zapier's code step calls them.
  globalThis.inputs = globalThis.inputData = JSON.parse(inputs);
  try {
    const returned = await script();
    return (
      stringify(
        (returned === undefined ? globalThis.output : returned) ?? null,
        checked,
      ) ?? "null"
    );
  } catch (thrown) {
    throw thrown instanceof Error || thrown === null
      ? thrown
      : show(thrown).toWellFormed();
  }
});
