// Capacity management: the reservations of one admin project and location, and their assignments.
import { listAll, url } from './api.js';
import { assign, move, unassign } from './assignment-forms.js';
import { button, card, h, notice } from './dom.js';
import { NOTHING, number } from './format.js';
import { deleteReservation, editReservation, EDITIONS, labelLines } from './reservation-forms.js';
import { scopeFields, scopeForm } from './scope.js';
import { table } from './table.js';

const RESERVATIONS = [
  { title: 'Name', text: each => each.id },
  { title: 'Edition', text: each => EDITIONS[each.edition] },
  { title: 'Baseline slots', style: 'number', text: each => number(each.slotCapacity ?? 0) },
  { title: 'Autoscale slots', style: 'number', text: each => number(each.autoscale?.maxSlots ?? 0) },
  { title: 'Target concurrency', style: 'number', text: each => (each.concurrency ? number(each.concurrency) : 'Automatic') },
  { title: 'Idle slots', text: each => (each.ignoreIdleSlots || each.edition === 'STANDARD' ? 'Ignores' : 'May borrow') },
  { title: 'Labels', style: 'wrap', text: each => labelLines(each) || NOTHING },
];

const ASSIGNMENTS = [
  { title: 'Assignee', text: each => each.assignee },
  { title: 'Reservation', text: each => (each.reservation === 'none' ? 'None (on demand)' : each.reservation) },
  { title: 'Job type', text: each => each.jobType },
];

export function capacityView() {
  const scope = scopeFields('capacity', 'Admin project');
  const [reservationsNote, assignmentsNote] = [notice('Loading…'), notice('Loading…')];
  let shown; // What the forms work on: {path, reservations, changed}.

  const reservations = table('Reservations', [...RESERVATIONS, {
    title: 'Actions',
    buttons: row => [
      button('Edit', () => editReservation(shown, row())),
      button('Delete', () => deleteReservation(shown, row()).catch(reservationsNote.fail)),
    ],
  }], each => each.name);
  const assignments = table('Assignments', [...ASSIGNMENTS, {
    title: 'Actions',
    buttons: row => [button('Move', () => move(shown, row())), button('Unassign', () => unassign(shown, row()))],
  }], each => each.name);

  async function load({ project, location }) {
    const path = url`/v1/projects/${project}/locations/${location}/reservations`;
    const mine = (shown = { path, reservations: shown?.path === path ? shown.reservations : [], changed: () => load({ project, location }) });
    const fill = async (list, note, empty, request) => {
      const { rows = [], error } = await request.then(rows => ({ rows }), error => ({ error }));
      if (shown !== mine) return;
      list.show(rows);
      if (error) note.fail(error);
      else note.say(rows.length ? '' : empty);
    };
    await Promise.all([
      fill(reservations, reservationsNote, `${project} has no reservations in ${location}. Create one to give projects a shared limit.`,
        listAll(path, 'reservations').then(all => (mine.reservations = all.map(each => ({ ...each, id: each.name.split('/').at(-1) }))))),
      fill(assignments, assignmentsNote, 'Nothing is assigned here. A project without an assignment runs on demand.',
        listAll(`${path}/-/assignments`, 'assignments').then(all => all.map(each => ({ ...each, reservation: each.name.split('/').at(-3) })))),
    ]);
  }

  load(scope.read());
  return {
    element: h('div', { class: 'stack' },
      h('h1', {}, 'Capacity management'),
      scopeForm(scope.fields, () => load(scope.read())),
      card('Reservations', button('Create reservation', () => {
        load(scope.read());
        editReservation(shown);
      }, { class: 'primary' }), reservations.element, reservationsNote.element),
      card('Assignments', button('Assign a project', () => load(scope.read()).then(() => assign(shown))), assignments.element, assignmentsNote.element)),
  };
}
