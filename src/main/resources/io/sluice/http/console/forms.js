import { button, h, notice } from './dom.js';

export const input = (value, attributes = {}) =>
  h('input', { value, autocomplete: 'off', autocapitalize: 'off', spellcheck: 'false', ...attributes });

export const numberInput = (value, min) => input(value, { type: 'number', min, required: true });

export const checkbox = (checked, attributes = {}) => h('input', { type: 'checkbox', checked, ...attributes });

/** `options` are pairs of value and text. */
export const select = (options, chosen) =>
  h('select', {}, options.map(([value, text]) => h('option', { value, selected: value === chosen }, text)));

let fields = 0;

export function field(label, control, hint) {
  control.id = `field-${++fields}`;
  if (hint) control.setAttribute('aria-describedby', `${control.id}-hint`);
  return h('div', { class: control.type === 'checkbox' ? 'field check' : 'field' },
    h('label', { for: control.id }, label), control, hint && h('small', { id: `${control.id}-hint` }, hint));
}

export function form(attributes, submit, ...content) {
  const onsubmit = event => {
    event.preventDefault();
    submit();
  };
  return h('form', { ...attributes, onsubmit }, ...content);
}

/** A modal form. It stays open, with the cause and what was typed, for as long as `submit` fails. */
export function dialog({ title, content, verb, danger = false, submit }) {
  const problem = notice();
  const origin = document.activeElement.closest('.card');
  let busy = false;
  const attempt = async () => {
    if (busy) return;
    busy = true;
    try {
      await submit();
      element.close();
    } catch (error) {
      problem.fail(error);
      if (!element.open) open(); // It was closed meanwhile, and the failure must not pass for success.
    }
    busy = false;
  };
  const onclose = () => {
    if (element.open) return;
    element.remove();
    // The button that opened it may have gone with its row.
    if (document.activeElement === document.body) origin?.focus({ preventScroll: true });
  };
  const element = h('dialog', { 'aria-label': title, onclose },
    form({}, attempt, h('h2', {}, title), content, problem.element,
      h('div', { class: 'bar end' },
        button('Close', () => element.close()),
        h('button', { class: danger ? 'danger' : 'primary' }, verb))));
  function open() {
    document.querySelector('main').append(element);
    element.showModal();
  }
  open();
}
