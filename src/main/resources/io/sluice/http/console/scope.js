// The project and location that the administrative views work in. They last as long as the tab.
import { h } from './dom.js';
import { field, form, input } from './forms.js';
import { live } from './live.js';

function firstGuess() {
  const { project = 'admin', location = 'US' } = live.pools.find(pool => pool.reservationId) ?? live.pools[0] ?? {};
  return { project, location };
}

/** Two fields, and `read()` for their values. */
export function scopeFields(name, projectLabel) {
  const key = `sluice.scope.${name}`;
  const known = JSON.parse(sessionStorage.getItem(key)) ?? firstGuess();
  const project = input(known.project, { required: true });
  const location = input(known.location, { required: true, size: 12 });
  return {
    fields: [field(projectLabel, project), field('Location', location)],
    read() {
      const scope = { project: project.value.trim(), location: location.value.trim().replace(/^region-/i, '') };
      sessionStorage.setItem(key, JSON.stringify(scope));
      return scope;
    },
  };
}

export const scopeForm = (fields, submit) => form({ class: 'scope' }, submit, fields, h('button', {}, 'Show'));
