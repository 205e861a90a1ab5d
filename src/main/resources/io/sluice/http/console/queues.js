// The list of pools, beside the one that the address names.
import { h, keyedList, notice, setText } from './dom.js';
import { standing } from './explain.js';
import { number } from './format.js';
import { input } from './forms.js';
import { keyOf, live, readOnly } from './live.js';
import { poolPanel } from './pool.js';

const ADDRESS = '#/queues/';

const EMPTY = readOnly
  ? 'No pools yet. They appear once a poll of BigQuery finds a job or a reservation that you may see.'
  : 'No pools to show. Create a reservation under Capacity management, or submit a job. With a token, you see the pools of the projects whose jobs it may list.';

function poolLink(first, isChosen) {
  const [state, counts] = [h('span', { class: 'chip' }), h('small')];
  const [running, pending] = [h('i', { class: 'running' }), h('i', { class: 'pending' })];
  const element = h('a', { href: ADDRESS + keyOf(first) },
    h('span', { class: 'bar' }, h('b', {}, first.pool, !first.reservationId && h('small', {}, ` ${first.location}`)), state),
    h('span', { class: 'meter' }, running, pending), counts);
  return {
    element,
    update(pool) {
      const { word, tone } = standing(pool);
      setText(state, word);
      state.dataset.tone = tone;
      setText(counts, `${number(pool.running)} running · ${number(pool.pending)} pending · limit ${number(pool.limits.limit)}`);
      const whole = Math.max(pool.limits.limit ?? 0, pool.running + pool.pending, 1);
      running.style.width = `${(100 * pool.running) / whole}%`;
      pending.style.width = `${(100 * pool.pending) / whole}%`;
      element.ariaCurrent = isChosen(pool) ? 'true' : null;
    },
  };
}

export function queuesView() {
  let chosen = null;
  let panel = null;
  const filter = input('', { type: 'search', placeholder: 'Filter pools', 'aria-label': 'Filter pools', oninput: () => showList() });
  const [totals, noMatch, absent] = [h('p', { class: 'note' }), notice(), notice()];
  // Picking a pool moves the focus past the rest of the list, which may be long.
  const list = h('nav', { class: 'pools', 'aria-label': 'Pools', onclick: () => detail.focus({ preventScroll: true }) });
  const detail = h('div', { class: 'stack', tabindex: -1 }, absent.element);
  const showLinks = keyedList(list, keyOf, first => poolLink(first, pool => keyOf(pool) === chosen));
  const saturatedFirst = () => live.pools.toSorted((a, b) => standing(a).rank - standing(b).rank);

  function showList() {
    const matching = saturatedFirst().filter(pool => pool.pool.toLowerCase().includes(filter.value.trim().toLowerCase()));
    showLinks(matching);
    noMatch.say(live.pools.length && !matching.length ? 'No pool matches the filter.' : '');
    const sum = name => number(live.pools.reduce((total, pool) => total + pool[name], 0));
    setText(totals, `${sum('running')} running and ${sum('pending')} pending in all`);
  }

  function refresh() {
    const named = location.hash.startsWith(ADDRESS) && location.hash.slice(ADDRESS.length).replace(/%3A/gi, ':');
    const wanted = named || chosen || saturatedFirst().map(keyOf)[0];
    const pool = live.pools.find(each => keyOf(each) === wanted);
    if (wanted !== chosen || !pool) {
      panel?.close();
      panel = null;
    }
    chosen = pool && wanted;
    if (pool && !panel) detail.append((panel = poolPanel(pool)).element);
    panel?.update(pool);
    absent.say(pool ? '' : live.pools.length ? 'That pool is idle, gone, or hidden from this token. Pick another.' : EMPTY);
    showList();
  }

  return {
    element: h('div', { class: 'split' }, h('div', { class: 'side' }, h('h1', {}, 'Queues'), totals, filter, list, noMatch.element), detail),
    refresh,
    close: () => panel?.close(),
  };
}
