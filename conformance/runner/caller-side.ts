import type { JsonObject } from "../../servers/reference/kit/json.ts";
import type { CaseSpec, Step } from "./cases.ts";
import type { Driver, Outcome } from "./driver.ts";
import { assertMatch, Mismatch } from "./match.ts";
import { patiently, Queue } from "./queue.ts";
import type { TunnelWire } from "./tunnel-wire.ts";

interface Call {
  id: number;
  name: string;
  outcome: Promise<Outcome>;
  /** The reports that came before the outcome. */
  progress: unknown[];
}

interface Event {
  value: unknown;
  ask: unknown;
}

/** Plays the user's part of a case through a driver, and checks what comes back. */
export class CallerSide {
  /** What `keep` has taken from results. */
  readonly kept: JsonObject = {};
  private client!: number;
  private readonly events = new Map<string, Queue<Event>>();
  /** The latest question to a handler that a step has claimed. */
  private ask: unknown;
  private readonly labelled = new Map<string, Call>();
  /** The calls whose outcome no step has checked, oldest first. */
  private readonly open: Call[] = [];
  private connection: Call | undefined;

  constructor(
    private readonly driver: Driver,
    private readonly settings: Pick<CaseSpec, "endpoint" | "options" | "callbacks" | "handlers">,
    private readonly tunnel: TunnelWire | undefined,
  ) {
    if (tunnel) tunnel.order = (order) => driver.send({ ...order, client: this.client });
  }

  /** Starts what the step tells the user to do, without waiting for it. */
  act(step: Step): void {
    if (step.connect || step.reconnect) this.connect();
    const { client, ask } = this;
    const { params = {}, options = {}, as } = step;
    if (step.answer !== undefined) this.driver.send({ op: "answer", ask, result: step.answer });
    if (step.refuse !== undefined) this.driver.send({ op: "answer", ask, failure: step.refuse });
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
      for (const [name, path] of Object.entries(step.keep ?? {})) {
        this.kept[name] = path.split(".").reduce<unknown>((owner, key) => (owner as JsonObject)[key], outcome);
      }
    }
    for (const [event, pattern] of Object.entries(step.event ?? {})) {
      const { value, ask } = await this.eventsOf(event).next(event);
      assertMatch(event, pattern, value);
      this.ask = ask ?? this.ask;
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
      if (items.length > 0) throw new Mismatch(`an unexpected ${event} came`, undefined, items[0]!.value);
    }
  }

  private connect(): void {
    const { endpoint, options = {}, callbacks = [], handlers = [] } = this.settings;
    const client = (this.client = this.driver.newClient((event, value, ask) => {
      if (!this.tunnel?.take(event, value)) this.eventsOf(event).push({ value, ask });
    }));
    const order = { op: "connect", client, endpoint, options, callbacks: ["onWarning", ...callbacks], handlers };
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

  private eventsOf(event: string): Queue<Event> {
    if (!this.events.has(event)) this.events.set(event, new Queue());
    return this.events.get(event)!;
  }
}
