import { call, url } from './api.js';
import { h } from './dom.js';
import { dialog, field, input, select } from './forms.js';

const reservationChoice = (reservations, except) =>
  select([...reservations.map(({ id }) => [id, id]), ['none', 'None (on demand)']].filter(([id]) => id !== except));

const pathOf = (path, { reservation, name }) => path + url`/${reservation}/assignments/${name.split('/').at(-1)}`;

export function assign({ path, reservations, changed }) {
  const project = input('', { required: true });
  const reservation = reservationChoice(reservations);
  dialog({
    title: 'Assign a project',
    content: [field('Project', project, 'A project id, folders/NUMBER or organizations/NUMBER.'), field('Reservation', reservation)],
    verb: 'Assign',
    submit() {
      const id = project.value.trim();
      const assignee = id.includes('/') ? id : `projects/${id}`;
      return call('POST', path + url`/${reservation.value}/assignments`, { assignee, jobType: 'QUERY' }).then(changed);
    },
  });
}

export function move({ path, reservations, changed }, assignment) {
  const destination = reservationChoice(reservations, assignment.reservation);
  const parent = assignment.name.split('/').slice(0, -3).join('/');
  dialog({
    title: `Move ${assignment.assignee}`,
    content: field('Reservation', destination, 'New jobs go there. Running and queued jobs stay where they are.'),
    verb: 'Move',
    submit: () => call('POST', `${pathOf(path, assignment)}:move`, { destinationId: `${parent}/${destination.value}` }).then(changed),
  });
}

export function unassign({ path, changed }, assignment) {
  dialog({
    title: `Unassign ${assignment.assignee}?`,
    content: h('p', {}, 'Its queued and new jobs go to the reservation that it inherits, or else run on demand.'),
    verb: 'Unassign',
    danger: true,
    submit: () => call('DELETE', pathOf(path, assignment)).then(changed),
  });
}
