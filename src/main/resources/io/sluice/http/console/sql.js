// Runs SQL through jobs.query.
import { call, url } from './api.js';

const MOST_ROWS = 1000;

/** A name cannot be a parameter, so it is checked before it enters a statement. */
export function checkedId(id) {
  if (!/^[A-Za-z0-9][A-Za-z0-9.:-]*$/.test(id)) throw new Error(`"${id}" is not the id of a project or a location.`);
  return id;
}

export const region = location => `region-${checkedId(location).toLowerCase()}`;

export const view = (location, name) => `\`${region(location)}\`.INFORMATION_SCHEMA.${name}`;

const parameter = ([name, value]) => ({
  name,
  parameterType: { type: typeof value === 'number' ? 'INT64' : 'STRING' },
  parameterValue: { value: String(value) },
});

/** A cell as a string, an array, an object or null. */
function decode(field, value) {
  if (value === null) return null;
  if (field.mode === 'REPEATED') return value.map(item => decode({ ...field, mode: 'NULLABLE' }, item.v));
  if (field.fields) return Object.fromEntries(field.fields.map((inner, i) => [inner.name, decode(inner, value.f[i].v)]));
  return field.type === 'TIMESTAMP' ? timestamp(BigInt(value)) : value;
}

function timestamp(micros) {
  const fraction = ((micros % 1_000_000n) + 1_000_000n) % 1_000_000n;
  const whole = new Date(Number((micros - fraction) / 1000n)).toISOString().slice(0, 19).replace('T', ' ');
  return `${whole}${`.${String(fraction).padStart(6, '0')}`.replace(/\.?0*$/, '')} UTC`;
}

/** Waits for the first rows. `onWait` is given the job whenever it proves to be unfinished. */
export async function runQuery({ project, location }, query, { parameters = {}, onWait } = {}) {
  const queries = url`/bigquery/v2/projects/${project}/queries`;
  let answer = await call('POST', queries, {
    query,
    location,
    useLegacySql: false,
    queryParameters: Object.entries(parameters).map(parameter),
    maxResults: MOST_ROWS,
    timeoutMs: 1000,
    formatOptions: { useInt64Timestamp: true },
  });
  while (!answer.jobComplete) {
    const { jobId } = answer.jobReference;
    onWait?.({ kind: 'QUERY', project, jobId });
    answer = await call('GET', queries + url`/${jobId}?maxResults=${MOST_ROWS}&timeoutMs=10000&formatOptions.useInt64Timestamp=true`);
  }
  const fields = answer.schema?.fields ?? [];
  const rows = (answer.rows ?? []).map(row => fields.map((field, i) => decode(field, row.f[i].v)));
  return { fields, rows, total: Number(answer.totalRows ?? 0) };
}
