// Puts a pool's numbers into words.
import { count, number } from './format.js';

export const WAIT_REASONS = {
  threshold: 'No free place',
  target: 'At the target',
  batch_limit: 'Batch limit',
  backend: 'Backend is full',
};

const REMEDIES = {
  threshold: 'More slots would start waiting jobs.',
  target: 'A higher target would start waiting jobs, as far as the slots have room.',
  batch_limit: 'Batch jobs wait because the other places are kept for interactive ones.',
  backend: 'Queries wait for the SQL backend; see backend.max_concurrency.',
};

/** The lowest rank is listed first. */
export function standing({ running, pending, deleted, limits }) {
  if (deleted) return { rank: 2, word: 'Deleted', tone: 'idle' };
  if (pending > 0) return { rank: 0, word: 'Queueing', tone: 'pending' };
  if (running > 0 && running >= limits.limit) return { rank: 1, word: 'Full', tone: 'pending' };
  return running > 0 ? { rank: 2, word: 'Running', tone: 'running' } : { rank: 3, word: 'Idle', tone: 'idle' };
}

function whyLimit({ deleted, limits: { own, borrowed, idle, threshold, target, limit } }) {
  if (deleted) return 'This reservation was deleted. It is listed until its last jobs end.';
  if (threshold == null) {
    return target
      ? `The target job concurrency is ${number(target)}. BigQuery may run fewer, and does not publish its own limit.`
      : 'BigQuery sets the limit of this pool dynamically, and does not publish it.';
  }
  const is = `The limit is ${number(limit)}`;
  if (own == null) return `${is}: that many jobs ran while another waited. BigQuery sets it dynamically, and does not publish it.`;
  if (target > 0 && target <= threshold) return `${is}, the target job concurrency; the slots have room for ${count(threshold, 'job')}.`;
  if (threshold < own + borrowed + idle) return `${is}, because the SQL backend takes no more of this pool's queries.`;
  const loans = borrowed + idle > 0 ? `, ${number(borrowed)} borrowed and ${number(idle)} idle that it may borrow` : '';
  const unreached = target > 0 ? ` That is below the target of ${number(target)}.` : '';
  return `${is}: ${count(own, 'place')} in its own slots${loans}.${unreached}`;
}

export function explain(pool) {
  const { batchLimit } = pool.limits;
  return [
    whyLimit(pool),
    batchLimit != null && pool.batch.running + pool.batch.pending > 0 && `Batch jobs may take ${count(batchLimit, 'place')}.`,
    ...pool.waitReasons.map(reason => REMEDIES[reason]),
    pool.complete === false && 'Some of its projects could not be read, so the counts may be too low.',
  ].filter(Boolean).join(' ');
}
