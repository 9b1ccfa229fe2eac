import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { Pipeline } from '../pipeline/pipeline.js';
import { outcomeOf } from './json-log.js';
import type { Decision } from './log.js';

/** Callers choose method names, and each label value is kept for ever. */
const METHODS = new Set([
  ...['initialize', 'server/discover', 'ping', 'tools/call', 'tools/list', 'prompts/get', 'prompts/list'],
  ...['resources/read', 'resources/list', 'subscriptions/listen', 'tasks/get', 'GET', 'DELETE'],
]);

const GAUGES = {
  sessions: 'Sessions in the store.',
  calls: 'Requests in flight on this replica.',
  streams: 'Open GET and subscription streams on this replica.',
} as const;

export class Metrics {
  readonly #registry = new Registry();
  readonly #requests = new Counter({
    name: 'bulwark_requests_total',
    help: 'Requests, by what became of them.',
    labelNames: ['method', 'decision', 'reason'],
    registers: [this.#registry],
  });
  readonly #seconds = new Histogram({
    name: 'bulwark_call_duration_seconds',
    help: "How long tool calls take, the upstream's time included.",
    buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, 300],
    registers: [this.#registry],
  });
  readonly #gauges = Object.entries(GAUGES).map(([key, help]) => ({
    key: key as keyof typeof GAUGES,
    gauge: new Gauge({ name: `bulwark_${key}`, help, registers: [this.#registry] }),
  }));

  constructor() {
    collectDefaultMetrics({ register: this.#registry });
  }

  get contentType(): string {
    return this.#registry.contentType;
  }

  count(decision: Decision): void {
    const { method = '', refusal, ms } = decision;
    this.#requests.inc({
      method: METHODS.has(method) ? method : 'other',
      decision: outcomeOf(decision),
      reason: refusal?.reason ?? '',
    });
    if (method === 'tools/call' && ms !== undefined) this.#seconds.observe(ms / 1000);
  }

  async render(pipeline: Pipeline): Promise<string> {
    const status = await pipeline.status();
    for (const { key, gauge } of this.#gauges) gauge.set(status[key]);
    return this.#registry.metrics();
  }
}
