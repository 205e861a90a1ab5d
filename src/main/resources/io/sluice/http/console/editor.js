// The query editor, for DDL and INFORMATION_SCHEMA.
import { cancelJob } from './api.js';
import { button, card, h, notice } from './dom.js';
import { count, number } from './format.js';
import { field, form } from './forms.js';
import { READY_QUERIES } from './ready-queries.js';
import { scopeFields } from './scope.js';
import { runQuery } from './sql.js';
import { table } from './table.js';

const DRAFT = 'sluice.draft';
const NUMERIC = ['INTEGER', 'FLOAT', 'NUMERIC', 'BIGNUMERIC'];

const cellText = value => (typeof value === 'string' ? value : JSON.stringify(value));

function resultTable({ fields, rows }) {
  const result = table('Result', fields.map((each, i) => ({
    title: each.name,
    style: NUMERIC.includes(each.type) ? 'number' : 'wrap',
    text: row => cellText(row[i]),
    tone: row => (row[i] === null ? 'idle' : ''),
  })));
  result.show(rows);
  return result.element;
}

function summary({ fields, rows, total }) {
  if (!fields.length) return 'Done. The change is in force.';
  return rows.length < total ? `The first ${number(rows.length)} of ${count(total, 'row')}.` : `${count(total, 'row')}.`;
}

export function editorView() {
  const scope = scopeFields('editor', 'Project');
  const status = notice('Write a statement or pick a ready query, then run it.');
  const result = h('div');
  let unfinished = null;
  let busy = false;
  const keepDraft = () => sessionStorage.setItem(DRAFT, text.value);
  const text = h('textarea', {
    class: 'sql', rows: 9, required: true, spellcheck: 'false', autocapitalize: 'off', oninput: keepDraft,
    onkeydown: event => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && editor.requestSubmit(),
  }, sessionStorage.getItem(DRAFT));
  const cancel = button('Cancel query', () => cancelJob(unfinished).catch(status.fail), { hidden: true });

  function onWait(job) {
    unfinished = job;
    cancel.hidden = false;
    status.say(`Job ${job.jobId} is queued or running…`);
  }

  async function run() {
    if (busy) return;
    busy = true;
    status.say('Running…');
    result.replaceChildren();
    try {
      const answer = await runQuery(scope.read(), text.value, { onWait });
      result.replaceChildren(resultTable(answer));
      status.say(summary(answer));
    } catch (error) {
      status.fail(error);
    }
    busy = false;
    cancel.hidden = true;
  }

  const ready = Object.entries(READY_QUERIES).map(([title, query]) => button(title, () => {
    if (busy) return; // Or the running query's rows would appear under another's text.
    try {
      text.value = query(scope.read().location);
      keepDraft();
      run();
    } catch (error) {
      status.fail(error);
    }
  }));
  const editor = form({ class: 'stack' }, run,
    h('div', { class: 'scope' }, scope.fields),
    h('div', { class: 'card' },
      h('div', { class: 'bar start' }, h('span', { class: 'note' }, 'Ready queries'), ready),
      field('SQL', text),
      h('div', { class: 'bar start' }, h('button', { class: 'primary' }, 'Run'), cancel, h('span', { class: 'note' }, 'or Ctrl+Enter'))));
  return { element: h('div', { class: 'stack' }, h('h1', {}, 'Query editor'), editor, card('Result', null, status.element, result)) };
}
