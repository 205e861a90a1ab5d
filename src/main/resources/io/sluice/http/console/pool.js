// One pool: its counts, its chart, its projects and its jobs.
import { concurrencyChart } from './chart.js';
import { card, h, notice, setText } from './dom.js';
import { explain } from './explain.js';
import { duration, NOTHING, number } from './format.js';
import { jobsCard } from './jobs.js';
import { readOnly } from './live.js';
import { table } from './table.js';

const MOST_PROJECTS = 100;

const oldestWait = ({ pending, interactive, batch }) =>
  pending ? duration(Math.max(interactive.oldestWaitMs, batch.oldestWaitMs)) : NOTHING;

const FIGURES = [
  { title: 'Running', style: 'number', text: load => number(load.running) },
  { title: 'Pending', style: 'number', text: load => number(load.pending) },
  { title: 'Oldest wait', style: 'number', text: oldestWait },
];
const TILES = FIGURES.toSpliced(2, 0, { title: 'Limit', text: pool => number(pool.limits.limit) });

const SHARES = [
  { title: 'Project', text: share => share.project },
  ...FIGURES,
  { title: 'Queue used', style: 'number', text: share => `${number(100 * Math.max(share.interactive.queueFill, share.batch.queueFill))}%` },
  { title: 'Fair share of slots', style: 'number', text: share => number(share.fairShareSlots) },
];

export function poolPanel(first) {
  const values = TILES.map(() => h('dd'));
  const why = h('p');
  const chart = concurrencyChart(first);
  const [shares, sharesNote] = [table('Projects', SHARES, share => share.project), notice()];
  const jobs = readOnly || first.deleted ? null : jobsCard(first);
  const element = h('div', { class: 'stack' },
    card(first.pool, h('span', { class: 'note' }, `${first.reservationId ? 'Reservation' : 'On demand'} in ${first.location}`),
      h('dl', { class: 'tiles' }, TILES.map(({ title }, i) => h('div', {}, h('dt', {}, title), values[i]))), why),
    chart.element,
    card('Shares by project', null, shares.element, sharesNote.element),
    jobs?.element);
  return {
    element,
    update(pool) {
      TILES.forEach(({ text }, i) => setText(values[i], text(pool)));
      setText(why, explain(pool));
      chart.draw();
      const many = pool.projects.length > MOST_PROJECTS;
      shares.show(many ? pool.projects.toSorted((a, b) => b.pending + b.running - a.pending - a.running).slice(0, MOST_PROJECTS) : pool.projects);
      if (many) sharesNote.say(`The ${MOST_PROJECTS} busiest of ${number(pool.projects.length)} projects.`);
      else sharesNote.say(pool.projects.length ? '' : 'No project has jobs here now.');
      jobs?.refresh();
    },
    close() {
      chart.close();
      element.remove();
    },
  };
}
