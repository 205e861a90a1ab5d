// Builds and updates elements. A string always becomes a text node, never markup.

export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.slice('on'.length), value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? '' : value);
  }
  element.append(...children.flat().filter(child => child != null && child !== false));
  return element;
}

/** Leaves equal text alone, so that a selection survives a refresh. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Returns a function that shows items in `parent`, each in the same element for as long as its key
 * stays, so that a refresh keeps the keyboard's focus. `create` returns {element, update}.
 */
export function keyedList(parent, keyOf, create) {
  let shown = new Map();
  return items => {
    const focused = document.activeElement;
    const next = new Map();
    items.forEach((item, index) => {
      const key = keyOf(item, index);
      const entry = shown.get(key) ?? create(item);
      entry.update(item);
      next.set(key, entry);
    });
    for (const [key, { element }] of shown) if (!next.has(key)) element.remove();
    let cursor = parent.firstChild;
    for (const { element } of next.values()) {
      if (element === cursor) cursor = cursor.nextSibling;
      else parent.insertBefore(element, cursor);
    }
    shown = next;
    if (focused !== document.activeElement && focused?.isConnected) focused.focus({ preventScroll: true });
  };
}

export const button = (label, onclick, attributes = {}) => h('button', { type: 'button', onclick, ...attributes }, label);

export const card = (title, tools, ...content) =>
  h('section', { class: 'card', tabindex: -1 }, h('div', { class: 'bar' }, h('h2', {}, title), tools), ...content);

/** A line that says what is happening, or what went wrong. */
export function notice(text = '') {
  const element = h('p', { class: 'note', role: 'status' }, text);
  const say = (words, failed = false) => {
    setText(element, words);
    element.classList.toggle('error', failed);
  };
  return { element, say, fail: error => say(error.message, true) };
}
