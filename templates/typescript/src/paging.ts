import type { CallOptions } from "./call.js";
import { decidePage } from "./generated/decisions.js";
import * as messages from "./generated/messages.js";
import type { PagedOperation, Params } from "./operation.js";
import type { Runtime } from "./runtime.js";

/** Yields the items of every page. A page is fetched when the one before it is used up. */
export async function* paginate<Page extends { nextCursor?: string }, Item>(
  runtime: Runtime,
  operation: PagedOperation<Page, Item>,
  params: Params,
  options: CallOptions | undefined,
): AsyncGenerator<Item, void> {
  const { maxPages } = runtime.settings;
  const cursors = new Set<string | undefined>();
  let cursor: string | undefined;
  for (;;) {
    cursors.add(cursor);
    const page = await runtime.invoke(operation, { ...params, cursor }, options);
    yield* page[operation.paging.itemsKey as keyof Page] as Item[];
    cursor = page.nextCursor;
    const facts = { hasCursor: cursor !== undefined, seen: cursors.has(cursor), pagesLeft: cursors.size < maxPages };
    switch (decidePage(facts)) {
      case "stop":
        return;
      case "failLoop":
        throw messages.cursorLoop(operation.method);
      case "failLimit":
        throw messages.tooManyPages(operation.method, maxPages);
      case "fetchNext":
        break;
    }
  }
}
