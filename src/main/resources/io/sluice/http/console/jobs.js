// A pool's running and waiting jobs, a page at a time.
import { call, cancelJob, url } from './api.js';
import { button, card, h, notice } from './dom.js';
import { WAIT_REASONS } from './explain.js';
import { capitalized, duration, NOTHING, number } from './format.js';
import { dialog } from './forms.js';
import { table } from './table.js';

const PAGE_SIZE = 50;

function timeLeft({ queueDeadline = Infinity, jobDeadline = Infinity }) {
  const deadline = Math.min(queueDeadline, jobDeadline);
  return deadline === Infinity ? NOTHING : duration(deadline - Date.now());
}

const COLUMNS = [
  { title: 'Job', style: 'id', text: job => job.jobId },
  { title: 'Project', text: job => job.project },
  { title: 'Priority', text: job => capitalized(job.priority) },
  { title: 'State', text: job => (job.cancelRequested ? 'Stopping' : capitalized(job.state)), tone: job => job.state.toLowerCase() },
  { title: 'Position', style: 'number', text: job => number(job.position) },
  { title: 'Waited', style: 'number', text: job => duration((job.startTime ?? Date.now()) - job.creationTime) },
  { title: 'Time left', style: 'number', text: timeLeft },
  { title: 'Reason', text: job => WAIT_REASONS[job.waitReason] ?? NOTHING },
];

export function jobsCard({ pool, location }) {
  const tokens = []; // One for each page before this one.
  let nextToken;
  let asked = null;
  const status = notice('Loading jobs…');
  // Not `disabled`, which would take the keyboard's focus from the button that was just pressed.
  const turn = move => ({ target }) => {
    if (target.ariaDisabled === 'true') return;
    move();
    next.ariaDisabled = true;
    load();
  };
  const previous = button('Previous', turn(() => tokens.pop()), { hidden: true });
  const next = button('Next', turn(() => tokens.push(nextToken)), { hidden: true });

  const confirmCancel = job => dialog({
    title: 'Cancel this job?',
    content: h('p', {}, `${job.jobId} of ${job.project} leaves the queue. If it is running, it keeps its place until its work stops.`),
    verb: 'Cancel job',
    danger: true,
    submit: () => cancelJob(job).then(load),
  });
  const jobs = table('Jobs', [...COLUMNS, { title: 'Actions', buttons: job => button('Cancel', () => confirmCancel(job())) }],
    job => `${job.project}/${job.jobId}`);

  async function load() {
    const from = tokens.length ? url`&pageToken=${tokens.at(-1)}` : '';
    const mine = (asked = call('GET', url`/api/v1/pools/${pool}/jobs?location=${location}&pageSize=${PAGE_SIZE}` + from));
    const page = await mine.catch(error => ({ error }));
    if (asked !== mine) return;
    asked = null;
    if (page.error) return status.fail(page.error);
    if (!page.jobs.length && tokens.pop()) return load();
    nextToken = page.nextPageToken;
    previous.hidden = next.hidden = !tokens.length && !nextToken;
    previous.ariaDisabled = !tokens.length;
    next.ariaDisabled = !nextToken;
    jobs.show(page.jobs);
    status.say(page.jobs.length ? "Oldest first. A position counts within the job's project and priority." : 'No jobs are running or waiting here.');
  }

  return {
    element: card('Jobs', h('span', { class: 'bar' }, previous, next), jobs.element, status.element),
    refresh: () => asked ?? load(),
  };
}
