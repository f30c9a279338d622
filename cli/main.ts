import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { LANGUAGES } from "../generator/languages.ts";

const EXIT_FAILURE = 1;
const EXIT_USAGE = 2;

function parseLanguage(name: string): string {
  if (!LANGUAGES.includes(name)) throw new InvalidArgumentError(`The languages are ${LANGUAGES.join(", ")}.`);
  return name;
}

function parseInteger(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}

function languagesOption(): Option {
  return new Option("--lang <languages>", "languages, separated by commas")
    .argParser((list) => [...new Set(list.split(",").map((name) => parseLanguage(name.trim())))])
    .default(LANGUAGES, "all");
}

const program = new Command("sextet")
  .description("One spec of the Model Context Protocol, six native clients, one conformance suite")
  .exitOverride();

/** Each command's module is loaded only when it runs, which keeps the others quick. */
function command(name: string, description: string): Command {
  const action = async (...args: unknown[]): Promise<void> => {
    const module: { run(...args: unknown[]): Promise<void> } = await import(`./commands/${name}.ts`);
    await module.run(...args);
  };
  return program.command(name).description(description).action(action);
}

function serverCommand(name: string, description: string): Command {
  return command(name, description)
    .usage("[options] (--url <url> | -- <command>...)")
    .argument("[command...]", "a server to run on stdio")
    .requiredOption("--lang <language>", "the SDK to go through", parseLanguage)
    .option("--url <url>", "a Streamable HTTP server");
}

command("generate", "write the SDKs")
  .addOption(languagesOption())
  .option("--out <dir>", "the folder that gets one folder for each language", "sdks")
  .option("--extend <file>", "a spec file with your own methods and types");

command("conformance", "run the conformance suite")
  .addOption(languagesOption())
  .option("--filter <text>", "run only the cases whose name has this text")
  .addOption(new Option("--driver <command>", "a driver of your own, in place of the six").conflicts("lang"))
  .option("--report <dir>", "write results.json, junit.xml and index.html there")
  .option("--local", "run the drivers as local processes, which is the default");

serverCommand("list", "print a server's tools as JSON");

serverCommand("call", "print the result of one tool call as JSON")
  .requiredOption("--tool <name>", "the tool to call")
  .option("--args <json>", "its arguments, as a JSON object", "{}");

command("serve", "run the reference server")
  .option("--port <number>", "the port on 127.0.0.1; 0 takes a free one", parseInteger(0, 65_535), 3000)
  .addOption(new Option("--stdio", "serve on stdin and stdout").conflicts("port"));

command("bench", "measure client CPU for each call, beside the official SDKs")
  .addOption(languagesOption())
  .option("--calls <number>", "calls to measure, after as many to warm up", parseInteger(1, 1_000_000), 10_000)
  .option("--rounds <number>", "runs to take the median of", parseInteger(1, 99), 3);

command("drift", "compare the spec with the published schemas").argument("<dir>", "the folder of published schemas");

command("round-trip", "pass the published examples through each SDK's types")
  .argument("<dir>", "the folder of published schemas")
  .addOption(languagesOption());

command("requirements", "write the page that maps the specifications' requirements to cases");

command("setup", "install or name the tools that the tests need").addOption(languagesOption());

// A reader such as `head` may close the pipe before the output ends.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_USAGE;
  } else {
    const { kind, syscall, message } = error as { kind?: string; syscall?: string; message: string };
    // Anything else is a bug in Sextet, and its stack is wanted.
    if (kind === undefined && syscall === undefined) throw error;
    console.error(`error: ${kind ?? "config"}: ${message}`);
    process.exitCode = EXIT_FAILURE;
  }
}
