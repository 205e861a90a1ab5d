// Queue timeouts: what holds for a project, where it comes from, and a form to set it.
import { button, card, h, notice } from './dom.js';
import { capitalized, duration, number } from './format.js';
import { dialog, field, input, select } from './forms.js';
import { scopeFields, scopeForm } from './scope.js';
import { checkedId, region, runQuery, view } from './sql.js';
import { table } from './table.js';

const PRIORITIES = ['interactive', 'batch'];
const QUEUEING_OFF = -1;
const UNITS = [[3_600_000, 'hours'], [60_000, 'minutes'], [1000, 'seconds'], [1, 'milliseconds']];

const optionName = priority => `default_${priority}_query_queue_timeout_ms`;

function describe(ms) {
  if (ms == null) return 'Not set';
  if (ms === QUEUEING_OFF) return 'Queueing is off';
  return ms % (ms < 3_600_000 ? 1000 : 60_000) ? `${number(ms)} ms` : duration(ms);
}

const SOURCES = { projects: 'Set on this project', organizations: 'Inherited from the organization', own: 'Set on the organization', DEFAULT: 'The default' };

const LEVELS = [
  {
    title: 'Project',
    view: 'EFFECTIVE_PROJECT_OPTIONS',
    source: 'option_set_level',
    target: ({ project }) => `PROJECT \`${checkedId(project)}\``,
    name: ({ project }) => project,
    unset: 'Inherit from the organization',
  },
  {
    title: 'Organization',
    view: 'ORGANIZATION_OPTIONS',
    source: "'own'",
    target: () => 'ORGANIZATION',
    name: () => 'the organization',
    unset: 'Use the default',
  },
];

function change(level, scope, { priority, ms }, changed) {
  const mode = select([['wait', 'Wait for at most…'], ['off', 'Do not queue: refuse the job'], ['unset', level.unset]], ms === QUEUEING_OFF ? 'off' : 'wait');
  const start = ms > 0 ? ms : 600_000;
  const [size] = UNITS.find(([each]) => start % each === 0);
  const amount = input(start / size, { type: 'number', min: 0, step: 'any', required: true });
  const unit = select(UNITS, size);
  const enable = () => (amount.disabled = unit.disabled = mode.value !== 'wait');
  mode.addEventListener('change', enable);
  enable();
  dialog({
    title: `${capitalized(priority)} timeout of ${level.name(scope)}`,
    content: [
      field('When there is no free place', mode, 'Jobs that already wait keep their deadline.'),
      h('div', { class: 'pair' }, field('Timeout', amount, 'At most 48 hours.'), field('Unit', unit)),
    ],
    verb: 'Save',
    submit() {
      const value = { wait: Math.round(amount.valueAsNumber * unit.value), off: QUEUEING_OFF, unset: 'NULL' }[mode.value];
      const option = `\`${region(scope.location)}.${optionName(priority)}\``;
      return runQuery(scope, `ALTER ${level.target(scope)} SET OPTIONS (${option} = ${value})`).then(changed);
    },
  });
}

function levelCard(level, changed) {
  let shown;
  const status = notice();
  const list = table(`${level.title} timeouts`, [
    { title: 'Priority', style: 'quarter', text: row => capitalized(row.priority) },
    { title: 'Timeout', style: 'quarter', text: row => describe(row.ms) },
    { title: 'Source', text: row => SOURCES[row.source ?? 'DEFAULT'] },
    { title: 'Actions', buttons: row => button('Change', () => change(level, shown, row(), () => changed(shown))) },
  ]);
  async function read(scope) {
    const { rows } = await runQuery(scope, `SELECT option_name, option_value, ${level.source} AS source FROM ${view(scope.location, level.view)}`);
    return PRIORITIES.map(priority => {
      const [, value, source] = rows.find(([name]) => name === optionName(priority)) ?? [];
      return { priority, ms: value && Number(value), source };
    });
  }
  return {
    element: card(level.title, null, list.element, status.element),
    async load(scope) {
      if (scope !== shown) list.show([]);
      shown = scope;
      status.say('Loading…');
      const { rows = [], error } = await read(scope).then(rows => ({ rows }), error => ({ error }));
      if (scope !== shown) return;
      list.show(rows);
      if (error) status.fail(error);
      else status.say(`For ${level.name(scope)} in ${scope.location}.`);
    },
  };
}

export function timeoutsView() {
  const scope = scopeFields('timeouts', 'Project');
  const load = chosen => Promise.all(cards.map(each => each.load(chosen)));
  const cards = LEVELS.map(level => levelCard(level, load));
  load(scope.read());
  return {
    element: h('div', { class: 'stack' },
      h('h1', {}, 'Queue timeouts'),
      h('p', { class: 'note' }, "How long a job may wait for a place. A project's own value overrides the organization's."),
      scopeForm(scope.fields, () => load(scope.read())),
      cards.map(each => each.element)),
  };
}
