package io.sluice.clients;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.auth.oauth2.AccessToken;
import com.google.auth.oauth2.OAuth2Credentials;
import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.BigQuery.JobListOption;
import com.google.cloud.bigquery.BigQuery.QueryResultsOption;
import com.google.cloud.bigquery.BigQueryException;
import com.google.cloud.bigquery.BigQueryOptions;
import com.google.cloud.bigquery.DataFormatOptions;
import com.google.cloud.bigquery.FieldValueList;
import com.google.cloud.bigquery.Job;
import com.google.cloud.bigquery.JobId;
import com.google.cloud.bigquery.JobInfo;
import com.google.cloud.bigquery.JobStatus;
import com.google.cloud.bigquery.QueryJobConfiguration;
import com.google.cloud.bigquery.QueryParameterValue;
import com.google.cloud.bigquery.TableId;
import com.google.cloud.bigquery.TableResult;
import io.sluice.testing.SluiceJar;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Google's Java library, against the jar. It sends every body in gzip. */
class JavaIT extends LibraryContract {
  @Override
  Outcome query(Call call, String project, String sql) {
    BigQuery client = options(project).build().getService();
    var query = QueryJobConfiguration.newBuilder(sql);
    List<List<Long>> pages = new ArrayList<>();
    try {
      TableResult page =
          call == Call.INSERT
              ? client
                  .create(JobInfo.of(query.build()))
                  .getQueryResults(QueryResultsOption.pageSize(1000))
              : client.query(query.setMaxResults(1000L).build());
      for (; page != null; page = page.getNextPage()) {
        pages.add(page.streamValues().map(row -> row.get(0).getLongValue()).toList());
      }
      return new Outcome(pages, "");
    } catch (BigQueryException e) {
      return new Outcome(pages, e.getCode() + " " + e.getReason() + " " + e.getMessage());
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void parametersComeBackInEitherTimestampEncoding(boolean int64) throws InterruptedException {
    long micros = 253_402_300_799_999_999L;
    var format = DataFormatOptions.newBuilder().useInt64Timestamp(int64).build();
    BigQuery client = options("types").setDataFormatOptions(format).build().getService();
    QueryJobConfiguration query =
        QueryJobConfiguration.newBuilder("SELECT @t AS t, @n AS n, @a AS a, @s AS s")
            .addNamedParameter("t", QueryParameterValue.timestamp(micros))
            .addNamedParameter("n", QueryParameterValue.numeric(new BigDecimal("1.25")))
            .addNamedParameter("a", QueryParameterValue.array(new Long[] {1L, 2L}, Long.class))
            .addNamedParameter(
                "s", QueryParameterValue.struct(Map.of("b", QueryParameterValue.bool(true))))
            .build();

    for (TableResult result :
        List.of(client.query(query), client.create(JobInfo.of(query)).getQueryResults())) {
      FieldValueList row = result.getValues().iterator().next();
      assertThat(row.get("t").getTimestampValue()).isEqualTo(micros);
      assertThat(row.get("n").getNumericValue()).isEqualByComparingTo("1.25");
      assertThat(row.get("a").getRepeatedValue().get(1).getLongValue()).isEqualTo(2);
      assertThat(row.get("s").getRecordValue().get("b").getBooleanValue()).isTrue();
    }
  }

  @Test
  void jobsAndLeasesAreListedAndCancelled() {
    BigQuery client = options("managed").build().getService();
    String lease = sluice.occupy("managed");
    var batch =
        QueryJobConfiguration.newBuilder("SELECT 1")
            .setPriority(QueryJobConfiguration.Priority.BATCH);
    Job job = client.create(JobInfo.of(JobId.of("mine"), batch.build()));

    assertThat(job.getStatus().getState()).isEqualTo(JobStatus.State.PENDING);
    assertThat(job.getStatistics().getStartTime()).isNull();
    assertThat(client.listJobs(JobListOption.allUsers(), JobListOption.pageSize(1)).iterateAll())
        .extracting(each -> each.getJobId().getJob())
        .containsExactly("mine", lease);
    assertThat(job.cancel()).isTrue();
    assertThat(client.getJob("mine").getStatus().getError().getReason()).isEqualTo("stopped");
  }

  @Test
  void adminStatementsAndDryRunsSucceed() throws InterruptedException {
    BigQuery client = options("admin").build().getService();
    var create =
        QueryJobConfiguration.newBuilder(
            "CREATE RESERVATION `admin.region-us.java` OPTIONS (slot_capacity = 50)");
    String reservation = "/v1/projects/admin/locations/US/reservations/java";

    Job dry = client.create(JobInfo.of(create.setDryRun(true).build()));
    assertThat(dry.getStatus().getState()).isEqualTo(JobStatus.State.DONE);
    assertThat(sluice.api().get(reservation).status()).isEqualTo(404);

    assertThat(client.query(create.setDryRun(false).build()).iterateAll()).isEmpty();
    assertThat(sluice.api().get(reservation).ok().get("slotCapacity").asInt()).isEqualTo(50);
  }

  @Test
  void aSimulatedQueryIntoATableSucceedsWithNoRows(@TempDir Path folder)
      throws InterruptedException {
    try (SluiceJar simulated = SluiceJar.serve(folder, "backend: {url: simulated, hold: 1ms}")) {
      BigQuery client = options("alpha").setHost(simulated.url().toString()).build().getService();
      var query =
          QueryJobConfiguration.newBuilder("SELECT * FROM sales.orders")
              .setDestinationTable(TableId.of("sales", "copy"))
              .setWriteDisposition(JobInfo.WriteDisposition.WRITE_TRUNCATE);

      assertThat(client.query(query.build()).iterateAll()).isEmpty();
    }
  }

  // Without a project and credentials of its own, the library would go looking for real ones.
  private BigQueryOptions.Builder options(String project) {
    return BigQueryOptions.newBuilder()
        .setHost(sluice.url().toString())
        .setProjectId(project)
        .setCredentials(OAuth2Credentials.create(new AccessToken(Sandbox.TOKEN, null)));
  }
}
