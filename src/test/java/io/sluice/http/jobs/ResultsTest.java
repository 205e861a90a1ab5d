package io.sluice.http.jobs;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.http.wire.ApiError;
import io.sluice.http.wire.Query;
import io.sluice.model.Column;
import io.sluice.model.EndReason;
import io.sluice.model.Job;
import io.sluice.model.JobDetails;
import io.sluice.model.JobError;
import io.sluice.model.JobRecord;
import io.sluice.model.JobRequest;
import io.sluice.model.JobStatus;
import io.sluice.model.Location;
import io.sluice.model.Placement;
import io.sluice.model.Progress;
import io.sluice.model.QueueTimeout;
import io.sluice.model.ResultPage;
import io.sluice.model.SqlType;
import io.sluice.model.SqlValue;
import io.sluice.query.Queries;
import io.sluice.testing.Api;
import io.sluice.testing.Fixtures;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ResultsTest {
  private static final Column MOMENT = new Column("at", SqlType.Scalar.TIMESTAMP);

  @ParameterizedTest
  @CsvSource({
    "0, 0.0E0, 1970-01-01T00:00:00.000000Z",
    "-1, -1.0E-6, 1969-12-31T23:59:59.999999Z",
    "1700000000000000, 1.7E9, 2023-11-14T22:13:20.000000Z",
    "253402300799999999, 2.53402300799999999E11, 9999-12-31T23:59:59.999999Z",
    "-62135596800000000, -6.21355968E10, 0001-01-01T00:00:00.000000Z"
  })
  void aTimestampKeepsItsMicrosecondsInEachFormat(String micros, String seconds, String iso) {
    assertThat(options("").timestamps().format(micros)).isEqualTo(seconds);
    assertThat(options("formatOptions.useInt64Timestamp=True").timestamps().format(micros))
        .isEqualTo(micros);
    assertThat(
            options("formatOptions.timestampOutputFormat=ISO8601_STRING")
                .timestamps()
                .format(micros))
        .isEqualTo(iso);
  }

  @Test
  void nestedValuesAreEncodedAndTheTokenWinsOverTheStartIndex() {
    SqlType moments = new SqlType.Array(new SqlType.Struct(List.of(MOMENT)));
    SqlValue one =
        new SqlValue.Array(List.of(new SqlValue.Struct(List.of(new SqlValue.Scalar("1500000")))));
    var page =
        new ResultPage(
            List.of(new Column("list", moments), MOMENT),
            9,
            4,
            List.of(List.of(one, SqlValue.NULL), List.of(SqlValue.NULL, SqlValue.NULL)));

    JsonNode json =
        new Api.Answer(200, ResultJson.tableData(page, TimestampFormat.FLOAT64).body().toString())
            .json();

    assertThat(json.get("rows").toString().replace('"', '\''))
        .isEqualTo(
            "[{'f':[{'v':[{'v':{'f':[{'v':'1.5E0'}]}}]},{'v':null}]},{'f':[{'v':[]},{'v':null}]}]");
    assertThat(options("startIndex=0&pageToken=" + json.get("pageToken").asString()).firstRow())
        .isEqualTo(6);
  }

  @Test
  void aWaitIsTenSecondsUnlessToldAndNeverOverThirty() {
    assertThat(
            Stream.of("", "timeoutMs=0", "timeoutMs=600000").map(query -> options(query).waitMs()))
        .containsExactly(10_000L, 0L, 30_000L);
  }

  @Test
  void aClientThatLeavesEndsItsWait() {
    CompletableFuture<JobRecord> wait = new CompletableFuture<>();

    read(wait).cancel(false);

    assertThat(wait).isCancelled();
  }

  @ParameterizedTest
  @CsvSource({"backendError,failed", "jobRateLimitExceeded,failed", "invalidQuery,invalidQuery"})
  void aFailedJobIsAClientErrorWhoseReasonInvitesNoRetry(String reason, String given) {
    JobRequest request = Fixtures.lease(Fixtures.key("alpha/j")).request();
    var status =
        new JobStatus(
            new Job(1, request, Fixtures.ME, 0, new QueueTimeout(1)),
            Placement.onDemand(request.key().project(), Location.US),
            new Progress.Done(null, 1, EndReason.FAILED, new JobError(reason, "It broke.")));

    assertThatThrownBy(read(completedFuture(new JobRecord(status, JobDetails.NONE)))::join)
        .cause()
        .isInstanceOfSatisfying(
            ApiError.class,
            error -> {
              assertThat(error.reply().status()).isEqualTo(400);
              assertThat(error.reply().body().toString()).contains("\"reason\":\"" + given + "\"");
            });
  }

  private static CompletableFuture<?> read(CompletableFuture<JobRecord> job) {
    Queries queries =
        (Queries)
            Proxy.newProxyInstance(
                Queries.class.getClassLoader(),
                new Class<?>[] {Queries.class},
                (proxy, method, arguments) -> job);
    return new ResultReader(queries)
        .read(Fixtures.ME, new JobReference(Fixtures.key("alpha/j"), null), options(""));
  }

  private static ResultOptions options(String query) {
    return ResultOptions.ofQuery(Query.parse(query));
  }
}
