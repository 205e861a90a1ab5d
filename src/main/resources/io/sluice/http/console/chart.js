// "Job concurrency": running and pending stacked, and the limit as a line.
import { card, h, notice } from './dom.js';
import { number } from './format.js';
import { select } from './forms.js';
import { loadHistory } from './history.js';
import { keyOf, live, readOnly } from './live.js';
import uPlot from './uPlot.esm.js';

const HEIGHT = 220;
const RANGES = [[5, '5 minutes'], [30, '30 minutes'], [60, '1 hour'], [360, '6 hours'], [1440, '1 day']];
let minutes = RANGES[0][0];

// Read at each drawing, so that the chart follows a change between light and dark.
const colour = (name, alpha = '') => () => getComputedStyle(document.documentElement).getPropertyValue(name).trim() + alpha;

function options() {
  const axis = { stroke: colour('--faint'), grid: { stroke: colour('--line'), width: 1 }, ticks: { show: false } };
  const area = name => ({ stroke: colour(name), fill: colour(name, '55'), width: 1.5, points: { show: false } });
  // Without a cursor, the legend shows the latest sample.
  const legend = valueAt => (plot, y, series, i) => number(valueAt(plot.data, i ?? -1));
  const clock = (plot, seconds) => new Date(seconds * 1000).toLocaleTimeString([], { timeStyle: minutes > 5 ? 'short' : 'medium', hourCycle: 'h23' });
  return {
    width: 300,
    height: HEIGHT,
    legend: { markers: { dash: (plot, series) => (plot.series[series].dash ? 'dashed' : 'solid') } },
    cursor: { y: false, drag: { x: false } },
    scales: {
      x: { range: () => [Date.now() / 1000 - minutes * 60, Date.now() / 1000] },
      y: { range: (plot, least, most) => [0, Math.max(most ?? 0, 2) * 1.1] },
    },
    axes: [
      { ...axis, size: 30, space: 70, values: (plot, ticks) => ticks.map(tick => clock(plot, tick)) },
      { ...axis, incrs: [1, 10, 100, 1e3, 1e4, 1e5, 1e6].flatMap(power => [power, 2 * power, 5 * power]) },
    ],
    series: [
      { label: 'Time', value: (plot, seconds) => (seconds == null ? 'now' : clock(plot, seconds)) },
      { label: 'Running', ...area('--running'), value: legend((data, i) => data[1].at(i)) },
      { label: 'Pending', ...area('--pending'), value: legend(pendingAt) },
      { label: 'Limit', stroke: colour('--text'), dash: [6, 4], width: 1.5, points: { show: false },
        paths: uPlot.paths.stepped({ align: 1 }), value: legend((data, i) => data[3].at(i)) },
    ],
    bands: [{ series: [2, 1] }],
  };
}

const pendingAt = ([, running, stacked], i) => (running.at(i) == null ? null : stacked.at(i) - running.at(i));

export function concurrencyChart(pool) {
  let history = [];
  const status = notice();
  const holder = h('div', { class: 'chart', role: 'img', 'aria-label': `Running and pending jobs of ${pool.pool} over time` });
  const plot = new uPlot(options(), [[], [], [], []], holder);
  const resizes = new ResizeObserver(() => requestAnimationFrame(() => plot.setSize({ width: holder.clientWidth, height: HEIGHT })));
  resizes.observe(holder);

  function draw() {
    const seen = live.samples.get(keyOf(pool)) ?? [];
    const samples = history.filter(({ time }) => time < seen[0]?.time).concat(seen);
    plot.setData([
      samples.map(({ time }) => time / 1000),
      samples.map(({ running }) => running ?? null),
      samples.map(({ running, pending }) => (running == null ? null : running + pending)),
      samples.map(({ limit }) => limit ?? null),
    ]);
    plot.setLegend({ idx: plot.cursor.idx ?? null });
  }

  async function fill() {
    if (readOnly) return status.say('Drawn since this page opened.');
    const wanted = minutes;
    status.say('Loading history…');
    const { past, error } = await loadHistory(pool, wanted * 60_000).then(past => ({ past }), error => ({ error }));
    if (wanted !== minutes) return;
    status.say(error ? `Drawn since this page opened, without history. ${error.message}` : 'The limit is drawn from when this page opened.');
    history = past ?? [];
    draw();
  }

  const range = select(RANGES, minutes);
  range.ariaLabel = 'Time range';
  range.addEventListener('change', () => {
    minutes = Number(range.value);
    draw();
    fill();
  });
  fill();
  return {
    element: card('Job concurrency', range, holder, status.element),
    draw,
    close() {
      resizes.disconnect();
      plot.destroy();
    },
  };
}
