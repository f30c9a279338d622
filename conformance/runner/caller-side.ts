import type { JsonObject } from "../../servers/reference/kit/json.ts";
import type { CaseSpec, Step } from "./cases.ts";
import type { Driver, Outcome } from "./driver.ts";
import { assertMatch, Mismatch } from "./match.ts";
import { patiently, Queue } from "./queue.ts";

interface Call {
  id: number;
  name: string;
  outcome: Promise<Outcome>;
  /** The reports that came before the outcome. */
  progress: unknown[];
}

/** Plays the user's part of a case through a driver, and checks what comes back. */
export class CallerSide {
  private readonly client: number;
  private readonly events = new Map<string, Queue<unknown>>();
  private readonly labelled = new Map<string, Call>();
  /** The calls whose outcome no step has checked, oldest first. */
  private readonly open: Call[] = [];
  private connection: Call | undefined;

  constructor(
    private readonly driver: Driver,
    private readonly settings: Pick<CaseSpec, "endpoint" | "options" | "callbacks">,
  ) {
    this.client = driver.newClient((event, value) => this.eventsOf(event).push(value));
  }

  /** Starts what the step tells the user to do, without waiting for it. */
  act(step: Step): void {
    const { client } = this;
    const { params = {}, options = {}, as } = step;
    if (step.connect) this.connect();
    if (step.call !== undefined) this.start(step.call, { op: "call", client, method: step.call, params, options }, as);
    if (step.cancel) this.driver.send({ op: "cancel", target: this.find(step.of).id });
    if (step.close) this.start("close", { op: "close", client }, as);
    if (step.roundTrip !== undefined)
      this.start("roundTrip", { op: "roundTrip", type: step.roundTrip, value: step.value });
    if (step.expandTemplate !== undefined) {
      this.start("expandTemplate", { op: "expandTemplate", template: step.expandTemplate, variables: params });
    }
  }

  /** Waits for and checks what the step says comes back. */
  async observe(step: Step): Promise<void> {
    if ("returns" in step || step.fails) {
      const call = this.find(step.of);
      const outcome = await patiently(`${call.name} to end`, call.outcome);
      this.open.splice(this.open.indexOf(call), 1);
      assertMatch(call.name, step.fails ? { error: step.fails } : { result: step.returns }, outcome);
      if (step.progress) assertMatch("progress", step.progress, call.progress);
    }
    for (const [event, pattern] of Object.entries(step.event ?? {})) {
      assertMatch(event, pattern, await this.eventsOf(event).next(event));
    }
  }

  /** Settles with the first error among the calls that no step has checked. */
  firstError(): Promise<Outcome> {
    const errors = this.open.map(async ({ outcome }) =>
      (await outcome).error ? outcome : new Promise<never>(() => {}),
    );
    return Promise.race(errors);
  }

  async close(): Promise<void> {
    if (!this.connection || (await patiently("connect to end", this.connection.outcome)).error) return;
    const { outcome } = this.driver.send({ op: "close", client: this.client });
    assertMatch("close", { result: null }, await patiently("close to end", outcome));
  }

  /** Throws if the case leaves a call or a callback unchecked. */
  finish(): void {
    if (this.open[0]) throw new Mismatch(`no step checks the outcome of ${this.open[0].name}`);
    for (const [event, { items }] of this.events) {
      if (items.length > 0) throw new Mismatch(`an unexpected ${event} came`, undefined, items[0]);
    }
  }

  private connect(): void {
    const { endpoint, options = {}, callbacks = [] } = this.settings;
    const order = { op: "connect", client: this.client, endpoint, options, callbacks: ["onWarning", ...callbacks] };
    this.connection = this.start("connect", order);
  }

  private start(name: string, order: JsonObject, label?: string): Call {
    const progress: unknown[] = [];
    const call = { name, progress, ...this.driver.send(order, (_, report) => progress.push(report)) };
    this.open.push(call);
    if (label !== undefined) this.labelled.set(label, call);
    return call;
  }

  private find(label: string | undefined): Call {
    const call = (label === undefined ? undefined : this.labelled.get(label)) ?? this.open.at(-1);
    if (!call) throw new Mismatch("this step needs an earlier call");
    return call;
  }

  private eventsOf(event: string): Queue<unknown> {
    if (!this.events.has(event)) this.events.set(event, new Queue());
    return this.events.get(event)!;
  }
}
