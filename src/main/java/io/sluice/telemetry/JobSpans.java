package io.sluice.telemetry;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanId;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceId;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.sluice.model.EndReason;
import io.sluice.model.Event;
import io.sluice.model.Job;
import io.sluice.model.JobStatus;
import io.sluice.model.Progress;
import io.sluice.model.TraceContext;
import io.sluice.stats.Snapshot;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Makes a span of each job's wait and one of its run. Each is made once it is over, from the times
 * in the event: nothing is held for a waiting job, and a restart in between loses nothing.
 */
record JobSpans(Tracer tracer) {
  private static final String WAIT = "sluice.wait";
  private static final String RUN = "sluice.run";

  void record(Event event) {
    if (!(event instanceof Event.JobEvent change)) {
      return;
    }
    JobStatus status = change.status();
    TraceContext caller = status.job().request().trace();
    Progress.Running run = status.run();
    if (status.progress() instanceof Progress.Done done) {
      ended(status, done, caller);
    } else if (caller != null
        && run != null
        && (event instanceof Event.JobStarted || event instanceof Event.JobSubmitted)) {
      span(WAIT, under(caller), status, status.job().createdAt(), run.startedAt(), null);
    }
  }

  private void ended(JobStatus status, Progress.Done done, @Nullable TraceContext caller) {
    long createdAt = status.job().createdAt();
    Context parent = caller == null ? Context.root() : under(caller);
    Progress.Running run = done.run();
    if (run == null) {
      span(WAIT, parent, status, createdAt, done.endedAt(), done.reason());
      return;
    }
    if (caller == null) {
      // With no trace to join, the wait was kept until now to be the root of the job's own.
      parent = parent.with(span(WAIT, parent, status, createdAt, run.startedAt(), null));
    }
    span(RUN, parent, status, run.startedAt(), done.endedAt(), done.reason());
  }

  private Span span(
      String name, Context parent, JobStatus status, long from, long to, @Nullable EndReason end) {
    Span span =
        tracer
            .spanBuilder(name)
            .setParent(parent)
            .setStartTimestamp(from, TimeUnit.MILLISECONDS)
            .startSpan();
    if (span.isRecording()) {
      describe(span, status);
      if (end != null) {
        span.setAttribute("sluice.end_reason", Scope.labelValue(end));
        if (Snapshot.Outcome.of(end) == Snapshot.Outcome.FAILED) {
          span.setStatus(StatusCode.ERROR, Scope.labelValue(end));
        }
      }
    }
    span.end(to, TimeUnit.MILLISECONDS);
    return span;
  }

  private static void describe(Span span, JobStatus status) {
    Job job = status.job();
    span.setAttribute("sluice.job_id", job.key().id())
        .setAttribute("sluice.job_kind", Scope.labelValue(job.kind()))
        .setAttribute("sluice.project", job.project().id())
        .setAttribute("sluice.priority", Scope.labelValue(job.priority()))
        .setAttribute("sluice.region", status.pool().location().name())
        .setAttribute("sluice.pool_type", Scope.labelValue(Snapshot.PoolType.of(status.pool())))
        .setAttribute("sluice.pool", status.pool().label());
  }

  private static Context under(TraceContext caller) {
    return Context.root()
        .with(
            Span.wrap(
                SpanContext.createFromRemoteParent(
                    TraceId.fromLongs(caller.traceIdHigh(), caller.traceIdLow()),
                    SpanId.fromLong(caller.spanId()),
                    TraceFlags.fromByte(caller.flags()),
                    TraceState.getDefault())));
  }
}
