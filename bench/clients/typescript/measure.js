/** The part that every contestant shares. docs/benchmark.md describes the arguments and the output. */
const [era, warmUpCalls, calls, text, target, ...args] = process.argv.slice(2);

export const job = {
  era,
  url: target.startsWith("http:") ? new URL(target) : undefined,
  command: { command: target, args },
};

/** @param {(text: string) => Promise<{ content: { text?: string }[] }>} echo */
export async function measure(echo) {
  /** @param {string} count */
  const repeat = async (count) => {
    for (let call = 0; call < Number(count); call += 1) {
      if ((await echo(text)).content[0].text !== text) throw new Error("wrong result");
    }
  };
  await repeat(warmUpCalls);
  const startCpu = process.cpuUsage();
  const start = performance.now();
  await repeat(calls);
  const { user, system } = process.cpuUsage(startCpu);
  console.log(JSON.stringify({ cpuSeconds: (user + system) / 1e6, wallSeconds: (performance.now() - start) / 1e3 }));
}
