package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.JobKind;
import io.sluice.model.JobState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** The jobs that one project was told it has, and the audit that looks for them. */
final class Ledger {
  private final Map<String, ToldJob> told = new LinkedHashMap<>();
  private final Set<ToldJob> audited = new HashSet<>();
  private ToldJob inDoubt;

  /** A live view, in the order of submission. */
  Collection<ToldJob> jobs() {
    return told.values();
  }

  /** Those that the client still attends to. */
  List<ToldJob> open() {
    return jobs().stream().filter(job -> !job.released).toList();
  }

  void submitting(ToldJob job) {
    inDoubt = job;
  }

  void accepted(ToldJob job) {
    assertThat(told.put(job.last().id(), job)).as("a job with the id of %s", job.last()).isNull();
    nothingInDoubt();
  }

  void nothingInDoubt() {
    inDoubt = null;
  }

  /** The listing, the pools and the views hold these jobs and no other, each as it was or later. */
  void audit(Line line) {
    readListing(line);
    readPools(line);
    assertThat(readView(line, "")).as("jobs in the view").isEqualTo(told.size());
    for (ToldJob job : jobs()) {
      if (job.last().state() == JobState.DONE && audited.add(job)) {
        line.get(line.leases() + "/" + job.last().id());
        readResult(line, job);
      }
    }
  }

  private void readListing(Line line) {
    List<String> listed = new ArrayList<>();
    for (JsonNode entry : line.pages(line.jobs() + "?projection=full", "jobs")) {
      Sighting sighting = Sighting.ofJob(entry);
      ToldJob job = told.getOrDefault(sighting.id(), inDoubt);
      assertThat(job).as("the request for %s", sighting).isNotNull();
      assertThat(entry.at("/configuration/labels/serial").asInt()).isEqualTo(job.serial);
      job.see(sighting);
      if (job.equals(inDoubt)) {
        accepted(job);
      }
      listed.add(sighting.id());
    }
    nothingInDoubt();
    Collections.reverse(listed);
    assertThat(listed).as("the jobs of %s", line.project()).isEqualTo(List.copyOf(told.keySet()));
  }

  private void readPools(Line line) {
    for (JsonNode pool : line.get("/api/v1/pools?location=" + line.location()).path("pools")) {
      String name = pool.required("pool").asString();
      boolean isOwn = pool.required("project").asString().equals(line.project());
      // A deleted pool may go at any moment.
      if ((isOwn && !pool.path("deleted").asBoolean()) || name.equals(Administrator.SHARED)) {
        assertThat(pool.required("running").asInt())
            .as("running in %s", name)
            .isLessThanOrEqualTo(Administrator.HIGHEST_TARGET);
        readQueue(line, name);
      }
    }
  }

  private void readQueue(Line line, String pool) {
    Map<String, Map<Integer, Integer>> positionsBySerial = new HashMap<>();
    String path = "/api/v1/pools/%s/jobs?location=%s".formatted(pool, line.location());
    for (JsonNode entry : line.pages(path, "jobs")) {
      if (entry.required("project").asString().equals(line.project())) {
        ToldJob job = told.get(entry.required("jobId").asString());
        job.seeLease(entry);
        if (entry.has("position")) {
          positionsBySerial
              .computeIfAbsent(entry.required("priority").asString(), priority -> new TreeMap<>())
              .put(job.serial, entry.get("position").asInt());
        }
      }
    }
    for (Map<Integer, Integer> queue : positionsBySerial.values()) {
      assertThat(List.copyOf(queue.values())).as(pool).isSorted().doesNotHaveDuplicates();
    }
  }

  /** Returns how many jobs meet the condition. */
  int readView(Line line, String condition) {
    List<List<String>> rows =
        line.select(
            "SELECT %s FROM %s WHERE TRUE %s"
                .formatted(Sighting.VIEW_COLUMNS, line.view("JOBS"), condition));
    List<Sighting> sightings = rows.stream().map(Sighting::ofRow).toList();
    assertThat(sightings).extracting(Sighting::id).doesNotHaveDuplicates();
    for (Sighting sighting : sightings) {
      assertThat(told.get(sighting.id())).as("the request for %s", sighting).isNotNull();
      told.get(sighting.id()).see(sighting);
    }
    return sightings.size();
  }

  static String sqlOf(ToldJob query) {
    return "SELECT n, CONCAT('of job ', '%s') AS job FROM UNNEST(GENERATE_ARRAY(1, %s)) AS n ORDER BY n"
        .formatted(query.serial, query.rows);
  }

  /** A query that was seen to succeed has all of its own rows. */
  static void readResult(Line line, ToldJob job) {
    Sighting seen = job.last();
    if (job.kind == JobKind.QUERY && seen.state() == JobState.DONE && seen.error().isEmpty()) {
      assertThat(line.rowsOf(seen.id()))
          .as("the rows of %s", seen)
          .isEqualTo(
              IntStream.rangeClosed(1, job.rows)
                  .mapToObj(n -> List.of("" + n, "of job " + job.serial))
                  .toList());
    }
  }
}
