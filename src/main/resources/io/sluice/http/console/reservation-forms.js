import { call, listAll, url } from './api.js';
import { h } from './dom.js';
import { count } from './format.js';
import { checkbox, dialog, field, input, numberInput, select } from './forms.js';

export const EDITIONS = { STANDARD: 'Standard', ENTERPRISE: 'Enterprise', ENTERPRISE_PLUS: 'Enterprise Plus' };

export const labelLines = ({ labels = {} }) => Object.entries(labels).map(pair => pair.join('=')).join('\n');

const parseLabels = text => Object.fromEntries(text.split('\n').filter(line => line.trim()).map(line => {
  const [key, ...value] = line.split('=');
  return [key.trim(), value.join('=').trim()];
}));

/** Creates a reservation if there is no `old` one. */
export function editReservation({ path, changed }, old) {
  const name = input('', { required: true });
  const edition = select(Object.entries(EDITIONS), old?.edition ?? 'ENTERPRISE');
  const baseline = numberInput(old ? old.slotCapacity ?? 0 : 100, 0);
  const autoscale = numberInput(old?.autoscale?.maxSlots ?? 0, 0);
  const ignoreIdle = checkbox(old?.ignoreIdleSlots);
  const override = checkbox(Boolean(old?.concurrency), { role: 'switch' });
  const target = numberInput(old?.concurrency ?? 10, 1);
  const labels = h('textarea', { rows: 2 }, labelLines(old ?? {}));

  const enable = () => {
    override.disabled = edition.value === 'STANDARD';
    override.checked &&= !override.disabled;
    target.disabled = !override.checked;
  };
  for (const control of [edition, override]) control.addEventListener('change', enable);
  enable();

  const read = () => ({
    edition: edition.value,
    slotCapacity: baseline.valueAsNumber,
    autoscale: { maxSlots: autoscale.valueAsNumber },
    ignoreIdleSlots: ignoreIdle.checked,
    concurrency: override.checked ? target.valueAsNumber : 0,
    labels: parseLabels(labels.value),
  });
  const before = read();

  async function submit() {
    const after = read();
    // Only what was edited is sent, so that someone else's change to another field stays.
    const edited = Object.keys(after).filter(key => JSON.stringify(after[key]) !== JSON.stringify(before[key]));
    if (!old) await call('POST', path + url`?reservationId=${name.value.trim()}`, after);
    else if (edited.length) await call('PATCH', path + url`/${old.id}?updateMask=${edited}`, after);
    await changed();
  }

  dialog({
    title: old ? `Edit ${old.id}` : 'Create reservation',
    verb: old ? 'Save' : 'Create',
    submit,
    content: [
      !old && field('Name', name, 'Lower-case letters, digits and dashes.'),
      field('Edition', edition),
      h('div', { class: 'pair' },
        field('Baseline slots', baseline, 'Lent to others while unused.'),
        field('Autoscale slots', autoscale, 'On top of the baseline.')),
      h('details', { open: override.checked }, h('summary', {}, 'Advanced settings'),
        field('Override automatic target job concurrency', override, 'Not available in the Standard edition.'),
        field('Target job concurrency', target, 'The most jobs that run at once. The rest wait.'),
        field('Ignore idle slots', ignoreIdle, 'Never borrow from other reservations.'),
        field('Labels', labels, 'One key=value on each line.')),
    ],
  });
}

export async function deleteReservation({ path, changed }, { id, name }) {
  const [, project, , location] = name.split('/');
  const [assignments, { pools }] = await Promise.all([
    listAll(path + url`/${id}/assignments`, 'assignments'),
    call('GET', url`/api/v1/pools?location=${location}`),
  ]);
  const pool = pools.find(each => each.reservationId === `${project}:${each.location}.${id}` && !each.deleted);
  const queued = pool ? count(pool.pending, 'queued job') : 'its queued jobs';
  dialog({
    title: `Delete ${id}?`,
    content: h('p', {}, `${count(assignments.length, 'assignment')} will be removed, and ${queued} will time out. Running jobs will finish.`),
    verb: 'Delete reservation',
    danger: true,
    submit: () => call('DELETE', path + url`/${id}?force=${assignments.length > 0}`).then(changed),
  });
}
