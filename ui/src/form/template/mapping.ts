import { type Tag, tagsOf } from "./pieces";

/** The way to a value, from `trigger`, `steps`, `run` or a table's `row`. */
export type Path = (string | number)[];

/** Text, a field, or a number or constant as it is written. */
export type Argument = string | Mapping | { literal: string };

export interface Applied {
  name: string;
  args: Argument[];
}

/** A field and the transforms on it: the tags that a pill's menu can edit. */
export interface Mapping {
  path: Path;
  transforms: Applied[];
}

export const FALLBACK = "default";
export const NOTHING: Argument = { literal: "none" };

const TOKEN = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|-?\d+(?:\.\d+)?|\w+|\S/gs;
const NAME = /^[A-Za-z_]\w*$/;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", "\\": "\\", "'": "'", '"': '"' };

export const isMapping = (arg: Argument | undefined): arg is Mapping =>
  typeof arg === "object" && "path" in arg;

/** Reads the tokens of a mapping. Each method throws on anything else. */
class Reader {
  private next = 0;
  private readonly tokens: string[];

  constructor(source: string) {
    this.tokens = source.match(TOKEN) ?? [];
  }

  whole(): Mapping {
    const mapping = this.mapping();
    if (this.next < this.tokens.length) throw new SyntaxError();
    return mapping;
  }

  private take(pattern: RegExp): string | undefined {
    return pattern.test(this.tokens[this.next] ?? "") ? this.tokens[this.next++] : undefined;
  }

  private need(pattern: RegExp): string {
    const token = this.take(pattern);
    if (token === undefined) throw new SyntaxError();
    return token;
  }

  private text(): string | undefined {
    return this.take(/^['"]./s)
      ?.slice(1, -1)
      .replace(/\\(.)/gs, (_, letter: string) => {
        if (!ESCAPES[letter]) throw new SyntaxError();
        return ESCAPES[letter];
      });
  }

  private mapping(): Mapping {
    const path: Path = [this.need(/^(trigger|steps|run|row)$/)];
    for (let mark; (mark = this.take(/^[.[]$/));) {
      path.push(mark === "." ? this.need(NAME) : (this.text() ?? Number(this.need(/^-?\d{1,9}$/))));
      if (mark === "[") this.need(/^\]$/);
    }
    const transforms: Applied[] = [];
    while (this.take(/^\|$/))
      transforms.push({ name: this.need(NAME), args: this.take(/^\($/) ? this.args() : [] });
    return { path, transforms };
  }

  private args(): Argument[] {
    const args: Argument[] = [];
    while (!this.take(/^\)$/)) {
      if (args.length > 0) this.need(/^,$/);
      const literal = this.take(/^(-?\d|(true|false|none)$)/);
      args.push(literal ? { literal } : (this.text() ?? this.mapping()));
    }
    return args;
  }
}

/** Undefined if it is more than a field with transforms, as a sum or a condition is. */
export function readExpression(source: string): Mapping | undefined {
  try {
    return new Reader(source).whole();
  } catch {
    return undefined;
  }
}

export function readMapping({ source }: Tag): Mapping | undefined {
  return source.startsWith("{{") && source.endsWith("}}") ? readExpression(source.slice(2, -2)) : undefined;
}

function quote(text: string): string {
  return `'${text.replace(/['\\]/g, "\\$&").replaceAll("\n", "\\n").replaceAll("\r", "\\r")}'`;
}

export function writePath([root, ...keys]: Path): string {
  const write = (key: string | number): string =>
    typeof key === "number" ? `[${key}]` : NAME.test(key) ? `.${key}` : `[${quote(key)}]`;
  return root + keys.map(write).join("");
}

function writeArgument(arg: Argument): string {
  if (typeof arg === "string") return quote(arg);
  if (!isMapping(arg)) return arg.literal;
  const calls = arg.transforms.map(({ name, args }) =>
    args.length > 0 ? `${name}(${args.map(writeArgument).join(", ")})` : name,
  );
  return [writePath(arg.path), ...calls].join(" | ");
}

export const writeMapping = (mapping: Mapping): Tag => ({ source: `{{ ${writeArgument(mapping)} }}` });

export const tagFor = (path: Path): Tag => writeMapping({ path, transforms: [] });

/** The paths that a template's pills read, those of their fallbacks included. */
export function pathsOf(template: string): Path[] {
  const within = ({ path, transforms }: Mapping): Path[] => [
    path,
    ...transforms.flatMap(({ args }) => args.filter(isMapping).flatMap(within)),
  ];
  return tagsOf(template)
    .flatMap((tag) => readMapping(tag) ?? [])
    .flatMap(within);
}
