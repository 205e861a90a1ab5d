import { h, keyedList, setText } from './dom.js';

/**
 * A table whose rows are updated in place. A column has a `title`, and either `text(row)` or
 * `buttons(latest)`, where `latest()` gives the row as it was last shown.
 */
export function table(label, columns, keyOf = (row, index) => index) {
  const style = column => (column.buttons ? 'buttons' : column.style);
  const body = h('tbody');
  const head = columns.map(column => h('th', { scope: 'col', class: style(column) }, column.title));
  const element = h('div', { class: 'scroll', tabindex: 0, role: 'group', 'aria-label': label, hidden: true },
    h('table', {}, h('thead', {}, h('tr', {}, head)), body));
  const showRows = keyedList(body, keyOf, latest => {
    const cells = columns.map(column => h('td', { class: style(column), 'data-title': column.text && column.title }, column.buttons?.(() => latest)));
    return {
      element: h('tr', {}, cells),
      update(row) {
        latest = row;
        columns.forEach((column, i) => {
          if (column.text) setText(cells[i], column.text(row));
          if (column.style === 'id') cells[i].title = column.text(row);
          if (column.tone) cells[i].dataset.tone = column.tone(row);
        });
      },
    };
  });
  return {
    element,
    show(rows) {
      element.hidden = rows.length === 0;
      showRows(rows);
    },
  };
}
