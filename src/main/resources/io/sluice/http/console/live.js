// Polls the pools, and remembers their counts for the chart.
import { call } from './api.js';

const PERIOD_MS = 2000;
const MOST_SAMPLES = 1200;

export const readOnly = document.documentElement.dataset.mode === 'watch';

/** A deleted reservation and its successor may both be listed, as may a project in two locations. */
export const keyOf = pool => `${pool.location}/${pool.pool}${pool.deleted ? '/deleted' : ''}`;

export const live = { pools: [], samples: new Map() };

function remember(pools) {
  const time = Date.now();
  live.pools = pools;
  live.samples = new Map(pools.map(pool => {
    const samples = live.samples.get(keyOf(pool)) ?? [];
    samples.push({ time, running: pool.running, pending: pool.pending, limit: pool.limits.limit });
    return [keyOf(pool), samples.length > MOST_SAMPLES ? thinned(samples) : samples];
  }));
}

/** Spaces the older half evenly at half the density, so that an open tab does not grow. */
function thinned(samples) {
  const recent = samples.splice(MOST_SAMPLES / 2);
  const spacing = (recent[0].time - samples[0].time) / (MOST_SAMPLES / 4);
  const slot = sample => Math.floor(sample.time / spacing);
  return samples.filter((sample, i) => i === 0 || slot(sample) !== slot(samples[i - 1])).concat(recent);
}

function rememberGap() {
  for (const samples of live.samples.values()) {
    if (samples.at(-1).running != null) samples.push({ time: Date.now() });
  }
}

/** Calls `report` after each poll, with the error if it failed. Returns a function that stops. */
export function startPolling(report) {
  let stopped = false;
  async function poll() {
    if (stopped) return;
    const { pools, error } = await call('GET', '/api/v1/pools').catch(error => ({ error }));
    if (stopped) return;
    setTimeout(poll, PERIOD_MS); // First, so that a fault in drawing cannot freeze the page on old counts.
    if (error) rememberGap();
    else remember(pools);
    report(error);
  }
  poll();
  return () => (stopped = true);
}
