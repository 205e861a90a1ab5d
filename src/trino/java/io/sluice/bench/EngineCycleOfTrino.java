package io.sluice.bench;

import io.airlift.units.DataSize;
import io.airlift.units.Duration;
import io.trino.Session;
import io.trino.execution.ManagedQueryExecution;
import io.trino.execution.QueryInfo;
import io.trino.execution.QueryState;
import io.trino.execution.StateMachine.StateChangeListener;
import io.trino.execution.resourcegroups.InternalResourceGroup;
import io.trino.operator.RetryPolicy;
import io.trino.server.BasicQueryInfo;
import io.trino.server.BasicQueryStats;
import io.trino.spi.ErrorCode;
import io.trino.spi.resourcegroups.SchedulingPolicy;
import io.trino.testing.TestingSession;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.stream.IntStream;

/** The cycle in Trino's resource groups: a root, and a subgroup for each project. */
final class EngineCycleOfTrino implements EngineCycle {
  private static final Session SESSION = TestingSession.testSessionBuilder().build();
  private static final BasicQueryInfo INFO =
      new BasicQueryInfo(
          SESSION.getQueryId(),
          SESSION.toSessionRepresentation(),
          Optional.empty(),
          QueryState.RUNNING,
          true,
          URI.create("query"),
          "SELECT 1",
          Optional.empty(),
          Optional.empty(),
          BasicQueryStats.immediateFailureQueryStats(),
          null,
          null,
          Optional.empty(),
          RetryPolicy.NONE);
  private static final DataSize NO_MEMORY = DataSize.ofBytes(0);

  private final InternalResourceGroup root =
      new InternalResourceGroup("root", (group, export) -> {}, Runnable::run);
  private final Queue<Query> running = new ArrayDeque<>();

  EngineCycleOfTrino(String policy, int projects) {
    limited(root).setSchedulingPolicy(SchedulingPolicy.valueOf(policy));
    List<InternalResourceGroup> groups =
        IntStream.range(0, projects)
            .mapToObj(i -> limited(root.getOrCreateSubGroup("project-" + i)))
            .toList();
    for (int job = 0; job < LIMIT + QUEUED; job++) {
      submit(groups.get(job % projects));
    }
  }

  @Override
  public void run() {
    Query oldest = running.remove();
    oldest.state = QueryState.FINISHED;
    oldest.listener.stateChanged(oldest.state);
    submit(oldest.group);
  }

  @Override
  public int running() {
    return root.getRunningQueries();
  }

  @Override
  public int queued() {
    return root.getQueuedQueries();
  }

  private void submit(InternalResourceGroup group) {
    group.run(new Query(group));
  }

  private static InternalResourceGroup limited(InternalResourceGroup group) {
    group.setSoftMemoryLimitBytes(Long.MAX_VALUE);
    group.setSoftConcurrencyLimit(LIMIT);
    group.setHardConcurrencyLimit(LIMIT);
    group.setMaxQueuedQueries(QUEUED);
    return group;
  }

  /** A query that does no work, so that only the scheduler is measured. */
  private final class Query implements ManagedQueryExecution {
    final InternalResourceGroup group;
    QueryState state = QueryState.QUEUED;
    StateChangeListener<QueryState> listener;

    Query(InternalResourceGroup group) {
      this.group = group;
    }

    @Override
    public void startWaitingForResources() {
      state = QueryState.RUNNING;
      running.add(this);
    }

    @Override
    public void fail(Throwable cause) {
      throw new IllegalStateException("Trino refused a query.", cause);
    }

    @Override
    public void addStateChangeListener(StateChangeListener<QueryState> listener) {
      this.listener = listener;
    }

    @Override
    public Session getSession() {
      return SESSION;
    }

    @Override
    public DataSize getUserMemoryReservation() {
      return NO_MEMORY;
    }

    @Override
    public DataSize getTotalMemoryReservation() {
      return NO_MEMORY;
    }

    @Override
    public Duration getTotalCpuTime() {
      return Duration.ZERO;
    }

    @Override
    public BasicQueryInfo getBasicQueryInfo() {
      return INFO;
    }

    @Override
    public QueryInfo getFullQueryInfo() {
      throw new UnsupportedOperationException("The scheduler does not ask for this.");
    }

    @Override
    public QueryState getState() {
      return state;
    }

    @Override
    public boolean isDone() {
      return state.isDone();
    }

    @Override
    public Optional<ErrorCode> getErrorCode() {
      return Optional.empty();
    }
  }
}
