// Picks the view that the address names, and tells it of each poll.
import { forgetToken, hasToken } from './api.js';
import { capacityView } from './capacity.js';
import { h, setText } from './dom.js';
import { editorView } from './editor.js';
import { readOnly, startPolling } from './live.js';
import { queuesView } from './queues.js';
import { signInView } from './sign-in.js';
import { timeoutsView } from './timeouts.js';

// A view is {element}, and perhaps refresh() and close().
const VIEWS = [
  { name: 'queues', title: 'Queues', open: queuesView },
  { name: 'capacity', title: 'Capacity management', open: capacityView },
  { name: 'timeouts', title: 'Queue timeouts', open: timeoutsView },
  { name: 'query', title: 'Query editor', open: editorView },
].slice(0, readOnly ? 1 : undefined);

const [main, nav, connection, metrics, signOut] =
  ['main', 'nav', '#connection', '#metrics', '#sign-out'].map(selector => document.querySelector(selector));
let view = null;
let opened = null;
let stopPolling;

function show(next, title) {
  view?.close?.();
  view = next;
  document.title = `${title} · Sluice`;
  main.replaceChildren(view.element);
}

function route() {
  const wanted = VIEWS.find(({ name }) => name === location.hash.split('/')[1]) ?? VIEWS[0];
  if (wanted !== opened) {
    opened = wanted;
    VIEWS.forEach((each, i) => (nav.children[i].ariaCurrent = each === wanted ? 'page' : null));
    show(wanted.open(), wanted.title);
  }
  view.refresh?.();
}

function start() {
  signOut.hidden = !hasToken();
  metrics.hidden = hasToken(); // A link carries no token.
  stopPolling = startPolling(error => {
    setText(connection, error ? `${error.message} What you see may be out of date; trying again.` : '');
    if (!error) route();
  });
}

addEventListener('hashchange', () => opened && route());
addEventListener('unauthenticated', ({ detail }) => {
  const refusal = hasToken() ? detail : '';
  stopPolling();
  forgetToken();
  opened = null;
  signOut.hidden = metrics.hidden = true;
  setText(connection, '');
  show(signInView(refusal, () => {
    stopPolling();
    start();
  }), 'Sign in');
  main.querySelector('input').focus();
});
signOut.addEventListener('click', () => {
  sessionStorage.clear();
  location.reload();
});

nav.append(...VIEWS.map(({ name, title }) => h('a', { href: `#/${name}` }, title)));
if (readOnly) nav.append(h('span', { class: 'note' }, 'Watching BigQuery, read-only'));
start();
