package io.sluice.watch.standin;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** BigQuery as a watch sees it, with Google's limits on the rate of calls. */
public final class StandIn {
  private static final int CALLS_PER_SECOND = 100;
  private static final int SEARCHES_PER_MINUTE = 10;

  public final FakeAdmin admin = new FakeAdmin();

  /** What to answer instead; null for the truth. */
  public volatile Function<Asked, Said> fault = asked -> null;

  public volatile BiConsumer<Asked, Said> listener = (asked, said) -> {};
  public volatile Set<String> unreachable = Set.of();
  public volatile boolean redacting;
  public volatile int pageSize = 1_000;

  /** Every listing begins with a page that is empty and has a token. */
  public volatile boolean emptyPages;

  private final LongSupplier clock;
  private final Map<String, NavigableMap<String, FakeJob>> jobs = new HashMap<>();
  private final Map<String, Deque<Long>> recentCalls = new HashMap<>();
  private int created;
  private int overLimit;

  public StandIn(LongSupplier clock) {
    this.clock = clock;
  }

  public FakeJob submit(String project) {
    return submit(project, clock.getAsLong());
  }

  public synchronized FakeJob submit(String project, long createdAt) {
    FakeJob job = new FakeJob(project, "job_" + created, createdAt, clock);
    jobsOf(project).put(place(createdAt) + place(created++), job);
    return job;
  }

  /** How many calls were refused for their rate. */
  public synchronized int overLimit() {
    return overLimit;
  }

  public Said answer(Asked asked) {
    Said said = isOverLimit(asked) ? Said.RATE_LIMITED : fault.apply(asked);
    if (said == null) {
      JsonNode whole = asked.listsJobs() ? list(asked) : admin.answer(asked);
      said = new Said(200, Mask.parse(asked.get("fields", "")).apply(whole));
    }
    listener.accept(asked, said);
    return said;
  }

  private synchronized boolean isOverLimit(Asked asked) {
    boolean search = asked.path().endsWith(":searchAllAssignments");
    String method = asked.path().substring(asked.path().lastIndexOf('/'));
    Deque<Long> calls = recentCalls.computeIfAbsent(method, key -> new ArrayDeque<>());
    long now = clock.getAsLong();
    calls.removeIf(at -> at <= now - (search ? 60_000 : 1_000));
    calls.add(now);
    boolean over = calls.size() > (search ? SEARCHES_PER_MINUTE : CALLS_PER_SECOND);
    overLimit += over ? 1 : 0;
    return over;
  }

  private JsonNode list(Asked asked) {
    ObjectNode page = JsonNodeFactory.instance.objectNode().put("kind", "bigquery#jobList");
    if (!unreachable.isEmpty()) {
      unreachable.forEach(page.putArray("unreachable")::add);
    }
    if (emptyPages && !asked.query().containsKey("pageToken")) {
      return page.put("nextPageToken", "~ &=");
    }
    int size = Math.min(pageSize, Integer.parseInt(asked.get("maxResults", "50")));
    List<Map.Entry<String, FakeJob>> found = find(asked, size + 1);
    if (found.size() > size) {
      found = found.subList(0, size);
      page.put("nextPageToken", found.get(size - 1).getKey());
    }
    if (!found.isEmpty()) {
      ArrayNode items = page.putArray("jobs");
      boolean full = asked.get("projection", "minimal").equals("full");
      found.forEach(job -> items.add(job.getValue().json(full, redacting)));
    }
    return page;
  }

  /** Newest first. The caller has made no job, so without {@code allUsers} there are none. */
  private synchronized List<Map.Entry<String, FakeJob>> find(Asked asked, int most) {
    List<String> states = asked.query().getOrDefault("stateFilter", List.of());
    String from = place(Long.parseLong(asked.get("minCreationTime", "0")));
    String to = place(Long.parseLong(asked.get("maxCreationTime", "9999999999999")) + 1);
    String before = Collections.min(List.of(to, asked.get("pageToken", "~")));
    return jobsOf(asked.project())
        .subMap(from, true, before, false)
        .descendingMap()
        .entrySet()
        .stream()
        .filter(entry -> {
          FakeJob job = entry.getValue();
          return asked.get("allUsers", "false").equals("true")
              && !job.hidden
              && !unreachable.contains(job.location)
              && Objects.equals(job.parent, asked.get("parentJobId", null))
              && (states.isEmpty() || states.contains(job.state.toLowerCase(Locale.ROOT)));
        })
        .limit(most)
        .toList();
  }

  private NavigableMap<String, FakeJob> jobsOf(String project) {
    return jobs.computeIfAbsent(project, key -> new TreeMap<>());
  }

  private static String place(long number) {
    return Long.toString(100_000_000_000_000L + number);
  }
}
