// Calls Sluice's public APIs with this tab's token.

const TOKEN = 'sluice.token';

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;
export const keepToken = token => sessionStorage.setItem(TOKEN, token);
export const forgetToken = () => sessionStorage.removeItem(TOKEN);

/** A tag for templates that escapes each value as one part of a URL. */
export const url = (texts, ...values) => String.raw(texts, ...values.map(encodeURIComponent));

const PATIENCE_MS = 20_000;

/** Fails with a message for the user. A 401 also fires `unauthenticated` on the window. */
export async function call(method, path, body) {
  const token = sessionStorage.getItem(TOKEN);
  const response = await fetch(path, {
    method,
    headers: { 'Content-Type': 'application/json', ...(token && { Authorization: `Bearer ${token}` }) },
    body: body && JSON.stringify(body),
    // Giving up on a change would not undo it.
    signal: method === 'GET' ? AbortSignal.timeout(PATIENCE_MS) : null,
  }).catch(() => {
    throw new Error('Sluice does not answer. Check that it is running.');
  });
  // A proxy's page is not JSON, even with a 200, and nor is half an answer.
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  const message = answer?.error?.message ?? `The answer (HTTP ${response.status}) is not Sluice's, or is incomplete.`;
  if (response.status === 401 && token === sessionStorage.getItem(TOKEN)) {
    dispatchEvent(new CustomEvent('unauthenticated', { detail: message }));
  }
  const denied = message.startsWith('Access Denied');
  throw new Error(denied ? `${message} Ask an administrator for a role, or sign in with another token.` : message);
}

/** Every page of a list. */
export async function listAll(path, name) {
  const items = [];
  let page = {};
  do {
    page = await call('GET', path + (page.nextPageToken ? url`?pageToken=${page.nextPageToken}` : ''));
    items.push(...(page[name] ?? []));
  } while (page.nextPageToken);
  return items;
}

export const cancelJob = ({ kind, project, jobId }) =>
  call('POST', kind === 'LEASE'
    ? url`/api/v1/projects/${project}/leases/${jobId}/cancel`
    : url`/bigquery/v2/projects/${project}/jobs/${jobId}/cancel`);
