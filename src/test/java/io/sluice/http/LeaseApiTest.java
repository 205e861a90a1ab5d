package io.sluice.http;

import static io.sluice.http.Served.LEASES;
import static io.sluice.http.Served.invalid;
import static io.sluice.http.Served.json;
import static io.sluice.http.Served.refused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.engine.EngineSettings;
import io.sluice.model.Command;
import io.sluice.model.Event;
import io.sluice.model.Hierarchy;
import io.sluice.model.Labels;
import io.sluice.model.Location;
import io.sluice.model.PerPriority;
import io.sluice.model.Principal;
import io.sluice.model.Priority;
import io.sluice.model.ProjectId;
import io.sluice.model.QueueTimeout;
import io.sluice.model.TimeoutOption;
import io.sluice.model.TraceContext;
import io.sluice.testing.Api;
import io.sluice.testing.Child;
import io.sluice.testing.ManualTime;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class LeaseApiTest {
  private static final long NOW = ManualTime.START;
  private static final ProjectId ALPHA = new ProjectId("alpha");

  @RegisterExtension
  final Served served =
      new Served(new EngineSettings(2_000, 1_000, 10, new PerPriority<>(2, 2), Hierarchy.FLAT));

  @Test
  void aLeaseWithNoBodyRunsOnDemandWithTheDefaults() {
    JsonNode lease = served.api.post(LEASES, "").ok();

    assertThat(lease)
        .isEqualTo(
            json(
                """
                {'project':'alpha','location':'US','jobId':%s,'priority':'INTERACTIVE','state':'RUNNING',
                 'slots':2000,'kind':'LEASE','ttlMs':60000,'creationTime':%s,'startTime':%s}
                """
                    .formatted(lease.get("jobId"), NOW, NOW)));
    assertThat(served.api.get(LEASES + "/" + lease.get("jobId").asString()).ok()).isEqualTo(lease);
  }

  @Test
  void aWaitingLeaseSaysWhereWhyAndUntilWhen() {
    served.reserve(1);
    served.submit("first");
    served.submit("second");

    JsonNode third =
        served
            .api
            .post(
                LEASES,
                "{'jobId':'third','location':'region-us','ttlMs':'5000','jobTimeoutMs':9e3}")
            .ok();

    assertThat(third)
        .isEqualTo(
            json(
                """
                {'project':'alpha','location':'US','jobId':'third','priority':'INTERACTIVE','state':'PENDING',
                 'reservationId':'admin:US.prod','waitReason':'target','position':2,'kind':'LEASE',
                 'ttlMs':5000,'creationTime':%s,'queueDeadline':%s,'jobDeadline':%s}
                """
                    .formatted(NOW, NOW + Duration.ofHours(6).toMillis(), NOW + 9_000)));
  }

  @Test
  void aPollIsAnsweredWhenThePlaceFrees() {
    served.reserve(1);
    served.submit("first");
    CompletableFuture<Api.Answer> poll = openPoll(LEASES + "?waitMs=60000");
    assertThat(poll).isNotDone();

    served.api.post(LEASES + "/first/finish", "").ok();

    assertThat(poll.join().ok().get("state").asString()).isEqualTo("RUNNING");
  }

  @Test
  void aPollThatRunsOutAnswersWithTheWaitingLease() {
    served.reserve(1);
    served.submit("first");
    served.submit("second");
    CompletableFuture<Api.Answer> poll = openPoll(LEASES + "/second/renew?waitMs=1000");

    served.embedded.advance(Duration.ofSeconds(1));

    assertThat(poll.join().ok().get("state").asString()).isEqualTo("PENDING");
  }

  @Test
  void aHoldersSilenceCountsFromWhenItLeavesItsPoll() throws IOException {
    served.reserve(1);
    served.submit("first");
    try (RawClient holder = new RawClient(served.server)) {
      byte[] body = "{\"jobId\":\"second\",\"ttlMs\":1000}".getBytes(UTF_8);
      CompletableFuture<?> poll =
          served.takenUp(() -> holder.send("POST " + LEASES + "?waitMs=60000", body));
      served.embedded.advance(Duration.ofSeconds(5));
      assertThat(served.api.get(LEASES + "/second").ok().get("state").asString())
          .isEqualTo("PENDING");

      holder.vanish();
      await().atMost(Child.PATIENCE).until(poll::isCancelled);
    }
    // This answer comes from the same event loop, so the cancellation has been passed on by then.
    served.api.get("/healthz");
    served.embedded.advance(Duration.ofSeconds(1));

    JsonNode lease = served.api.get(LEASES + "/second").ok();
    assertThat(lease.get("endReason").asString()).isEqualTo("lease_expired");
    assertThat(lease.at("/error/reason").asString()).isEqualTo("timeout");
  }

  @Test
  void stoppingAnswersOpenPollsAndRefusesNewCalls() {
    served.reserve(1);
    served.submit("first");
    CompletableFuture<Api.Answer> poll = openPoll(LEASES + "?waitMs=60000");

    served.embedded.close();
    refused(served.api.post(LEASES, ""), 503, "backendError");
    refused(served.api.get("/readyz"), 503, "backendError");
    assertThat(served.api.get("/healthz").status()).isEqualTo(200);
    served.server.close();

    assertThat(poll.join().ok().get("state").asString()).isEqualTo("PENDING");
  }

  @Test
  void finishingKeepsTheHoldersErrorAndRepeatingItChangesNothing() {
    served.submit("job");
    served.embedded.advance(Duration.ofSeconds(2));

    JsonNode done =
        served.api.post(LEASES + "/job/finish", "{'error':{'message':'disk <é> 🙂\\n'}}").ok();

    assertThat(done.get("error")).isEqualTo(json("{'reason':'failed','message':'disk <é> 🙂\\n'}"));
    assertThat(done.get("endTime").asLong()).isEqualTo(NOW + 2_000);
    assertThat(served.api.post(LEASES + "/job/finish", "").ok()).isEqualTo(done);
  }

  @Test
  void cancellingARunningLeaseAsksItsHolderToStop() {
    served.submit("job");
    served.api.post(LEASES + "/job/cancel", "{}").ok();

    JsonNode renewed = served.api.post(LEASES + "/job/renew", "").ok();
    assertThat(renewed.get("state").asString()).isEqualTo("RUNNING");
    assertThat(renewed.get("cancelRequested").asBoolean()).isTrue();
    assertThat(renewed.get("stopReason").asString()).isEqualTo("cancelled");

    JsonNode done = served.api.post(LEASES + "/job/finish", "").ok();
    assertThat(done.at("/error/reason").asString()).isEqualTo("stopped");
    assertThat(done.has("cancelRequested")).isFalse();
  }

  @Test
  void aFullQueueIsAQuotaError() {
    served.reserve(1);
    Stream.of("runs", "waits", "waits-too").forEach(served::submit);

    Api.Answer answer = served.api.post(LEASES, "");

    refused(answer, 403, "quotaExceeded");
    assertThat(answer.json().at("/error/errors/0/location").asString())
        .isEqualTo("max_queued_jobs");
  }

  @Test
  void withQueueingOffAJobWithoutAPlaceIsDenied() {
    served.reserve(1);
    served.submit("first");
    TimeoutOption option = new TimeoutOption(ALPHA, Location.US, Priority.INTERACTIVE);
    served
        .embedded
        .service()
        .administer(
            Principal.ANONYMOUS, new Command.SetQueueTimeout(option, QueueTimeout.NO_QUEUEING))
        .join();

    assertThat(refused(served.api.post(LEASES, ""), 400, "resourcesExceeded"))
        .startsWith("ADMISSION_DENIED");
  }

  @Test
  void aTakenIdIsADuplicateAndAnUnknownOneIsNotFound() {
    served.submit("job");

    refused(served.api.post(LEASES, "{'jobId':'job'}"), 409, "duplicate");
    refused(served.api.get(LEASES + "/other"), 404, "notFound");
    refused(served.api.post(LEASES + "/other/renew", ""), 404, "notFound");
  }

  @Test
  void aSubmissionThatRepeatsItsRequestIdGetsItsOwnLease() {
    String submission = "{'jobId':'job','requestId':'mine'}";
    JsonNode lease = served.api.post(LEASES, submission).ok();

    assertThat(served.api.post(LEASES, submission).ok()).isEqualTo(lease);
    refused(served.api.post(LEASES, "{'jobId':'job','requestId':'theirs'}"), 409, "duplicate");
    refused(served.api.post(LEASES, "{'jobId':'job'}"), 409, "duplicate");
    refused(served.api.post(LEASES, "{'requestId':'mine'}"), 400, "invalid");

    JsonNode done = served.api.post(LEASES + "/job/finish", "").ok();
    assertThat(served.api.post(LEASES, submission).ok()).isEqualTo(done);
  }

  @Test
  void theTraceContextAndTheLabelsReachTheService() throws IOException {
    String traceparent = "00-0123456789abcdef0123456789abcdef-0123456789abcdef-01";
    CompletableFuture<Event> first = new CompletableFuture<>();
    served.embedded.service().onCommit(events -> events.forEach(first::complete));

    byte[] body = "{\"labels\":{\"team\":\"ads\"},\"priority\":\"batch\"}".getBytes(UTF_8);
    RawClient.exchange(served.server, "POST " + LEASES, body, "Traceparent: " + traceparent)
        .answer()
        .ok();

    Event.JobSubmitted submitted = (Event.JobSubmitted) first.join();
    assertThat(submitted.status().job().request().trace())
        .isEqualTo(TraceContext.parse(traceparent));
    assertThat(submitted.status().job().priority()).isEqualTo(Priority.BATCH);
    assertThat(submitted.details().labels()).isEqualTo(Labels.of(Map.of("team", "ads")));
  }

  @Test
  void aDomainScopedProjectMayHaveItsColonEscaped() {
    served.api.post("/api/v1/projects/example.com%3Aproj/leases", "{'jobId':'job'}").ok();

    JsonNode lease = served.api.get("/api/v1/projects/example.com:proj/leases/job/").ok();

    assertThat(lease.get("project").asString()).isEqualTo("example.com:proj");
  }

  @Test
  void aBadFinishOrRenewalLeavesTheLeaseRunning() {
    served.submit("job");

    assertThat(invalid(served.api.post(LEASES + "/job/finish", "{'error':'boom'}")))
        .contains("error", "an object");
    assertThat(invalid(served.api.post(LEASES + "/job/finish", "{'error':{'msg':'x'}}")))
        .contains("\"error.msg\"");
    assertThat(invalid(served.api.post(LEASES + "/job/finish", "{'error':{}}")))
        .contains("error.message is required");
    assertThat(invalid(served.api.post(LEASES + "/job/renew", "{'ttlMs':5}")))
        .contains("\"ttlMs\"");
    assertThat(served.api.get(LEASES + "/job").ok().get("state").asString()).isEqualTo("RUNNING");
  }

  private CompletableFuture<Api.Answer> openPoll(String path) {
    AtomicReference<CompletableFuture<Api.Answer>> poll = new AtomicReference<>();
    assertThat(served.takenUp(() -> poll.set(served.api.send("POST", path, "")))).isNotDone();
    return poll.get();
  }
}
