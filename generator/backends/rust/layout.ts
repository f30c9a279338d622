/** Breaks lines where rustfmt would, given the SDK's rustfmt.toml. It has no build that runs in Node. */

const WIDTH = 120;
const STEP = "    ";

/** A signature, a call or a list: on one line if that fits, or else an item a line. */
export function fit(indent: string, open: string, items: string[], close: string): string {
  const line = indent + open + items.join(", ") + close;
  if (line.length <= WIDTH) return line;
  const lines = items.map((item) => `${indent}${STEP}${item},`);
  return [indent + open.trimEnd(), ...lines, indent + close.trimStart()].join("\n");
}

/** A constant, whose value moves to the next line before it is broken up. */
export function assignment(left: string, open: string, items: string[], close: string): string {
  const value = open + items.join(", ") + close;
  if (`${left} = ${value}`.length > WIDTH && (STEP + value).length <= WIDTH) return `${left} =\n${STEP}${value}`;
  return open === "" ? `${left} = ${value}` : fit("", `${left} = ${open}`, items, close);
}

export function ifAll(tests: string[]): string {
  const line = `${STEP}if ${tests.join(" && ")}`;
  if (`${line} {`.length <= WIDTH) return `${line} {`;
  return `${line.length <= WIDTH ? line : `${STEP}if ${tests.join(`\n${STEP}${STEP}&& `)}`}\n${STEP}{`;
}

/** A string literal, continued over as many lines as it needs. */
export function wrapLiteral(indent: string, quoted: string): string {
  const lines = [indent];
  for (const word of quoted.split(/(?<= )(?! )/)) {
    if (lines.at(-1)!.length + word.length >= WIDTH) lines.push(`${indent} `);
    lines[lines.length - 1] += word;
  }
  return lines.join("\\\n");
}
