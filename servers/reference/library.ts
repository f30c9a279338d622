/** The reference server's prompts and resources. */
import { unescape } from "node:querystring";
import type { PromptDefinition, ResourceDefinition } from "./kit/index.ts";
import { askName } from "./interactive.ts";
import { WHITE_PIXEL_PNG } from "./media.ts";

const NOTE_PREFIX = "note:///";

function userSays(text: string): object {
  return { role: "user", content: { type: "text", text } };
}

export const PROMPTS: PromptDefinition[] = [
  {
    listing: { name: "greet", description: "Greets someone.", arguments: [{ name: "name", required: true }] },
    suggestions: { name: ["moon", "morning", "world"] },
    get: ({ name }) => ({ description: "A greeting", messages: [userSays(`Say hello to ${name}.`)] }),
  },
  {
    listing: { name: "describe", description: "Asks about a picture." },
    get: () => ({
      messages: [
        { role: "user", content: { type: "image", mimeType: "image/png", data: WHITE_PIXEL_PNG } },
        userSays("What is in this picture?"),
      ],
    }),
  },
  {
    listing: { name: "introduce", description: "Asks the user's name, and introduces them." },
    get: async (_, context) => ({ messages: [userSays(`I am ${await askName(context, "name")}.`)] }),
  },
];

export const RESOURCES: ResourceDefinition[] = [
  {
    listing: { name: "welcome", uri: "memo:///welcome", mimeType: "text/plain" },
    read: (uri) => [{ uri, mimeType: "text/plain", text: "Welcome to the reference server." }],
  },
  {
    listing: { name: "pixel", uri: "memo:///pixel", mimeType: "image/png" },
    read: (uri) => [{ uri, mimeType: "image/png", blob: WHITE_PIXEL_PNG }],
  },
  {
    listing: { name: "badge", uri: "memo:///badge", description: "Asks the user's name, and shows it." },
    read: async (uri, context) => [{ uri, text: await askName(context, "name") }],
  },
];

export const RESOURCE_TEMPLATES: ResourceDefinition[] = [
  {
    listing: { name: "note", uriTemplate: `${NOTE_PREFIX}{name}`, mimeType: "text/plain" },
    suggestions: { name: ["ideas", "inbox", "to do"] },
    read(uri) {
      if (!uri.startsWith(NOTE_PREFIX)) return undefined;
      return [{ uri, mimeType: "text/plain", text: `a note on ${unescape(uri.slice(NOTE_PREFIX.length))}` }];
    },
  },
];
