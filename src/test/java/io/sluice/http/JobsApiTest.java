package io.sluice.http;

import static io.sluice.http.Served.invalid;
import static io.sluice.http.Served.json;
import static io.sluice.http.Served.refused;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Api;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class JobsApiTest {
  private static final String JOBS = "/bigquery/v2/projects/alpha/jobs";
  private static final String QUERIES = "/bigquery/v2/projects/alpha/queries";

  @RegisterExtension final Served served = new Served();

  @BeforeEach
  void takeTheOnlyPlace() {
    served.reserve(1);
    served.submit("holder");
  }

  @Test
  void aPendingJobRepeatsItsSettingsAndHasNoStartTime() {
    JsonNode job =
        served
            .api
            .post(
                JOBS,
                """
                {'jobReference':{'jobId':'j','location':'us'},
                 'configuration':{'labels':{'team':'a'},'job_timeout_ms':90000,
                   'query':{'query':'SELECT 1','priority':'batch','continuous':false}}}
                """)
            .ok();

    assertThat(job.get("id").asString()).isEqualTo("alpha:US.j");
    assertThat(job.get("status")).isEqualTo(json("{'state':'PENDING'}"));
    assertThat(job.get("user_email").asString()).isEqualTo("anonymous");
    assertThat(job.get("statistics").propertyNames())
        .containsExactly("creationTime", "reservation_id", "query");
    assertThat(job.at("/statistics/reservation_id").asString()).isEqualTo("admin:US.prod");
    assertThat(job.get("configuration"))
        .isEqualTo(
            json(
                """
                {'jobType':'QUERY','jobTimeoutMs':'90000','labels':{'team':'a'},
                 'query':{'query':'SELECT 1','priority':'BATCH','useLegacySql':false}}
                """));
    assertThat(served.api.get(JOBS + "/j").ok()).isEqualTo(job);
    refused(insert("j"), 409, "duplicate");
  }

  @Test
  void aPollAnswersWhenTheJobEnds() {
    insert("j").ok();
    assertThat(served.api.get(QUERIES + "/j?timeoutMs=0").ok().get("jobComplete"))
        .isEqualTo(json("false"));
    var poll = served.api.send("GET", QUERIES + "/j?timeoutMs=9999999", "");

    JsonNode cancelled = served.api.post(JOBS + "/j/cancel", "").ok().get("job");

    refused(poll.join(), 499, "stopped");
    assertThat(cancelled.at("/status/errorResult/reason").asString()).isEqualTo("stopped");
    assertThat(cancelled.get("statistics").has("startTime")).isFalse();
    assertThat(served.api.post(JOBS + "/j/cancel", "").ok().get("job")).isEqualTo(cancelled);
  }

  @Test
  void aRepeatedRequestIdGivesTheSameJob() {
    String body = "{'query':'SELECT 1','requestId':'once','timeoutMs':0}";

    assertThat(served.api.post(QUERIES, body).ok()).isEqualTo(served.api.post(QUERIES, body).ok());
    assertThat(listed("?stateFilter=pending")).hasSize(1);
  }

  @Test
  void aDryRunCreatesNoJob() {
    JsonNode job =
        served
            .api
            .post(JOBS, "{'configuration':{'dryRun':true,'query':{'query':'SELECT 1'}}}")
            .ok();
    served.api.post(QUERIES, "{'query':'SELECT 1','dry_run':true}").ok();

    assertThat(job.at("/status/state").asString()).isEqualTo("DONE");
    assertThat(job.get("jobReference").has("jobId")).isFalse();
    assertThat(listed("")).containsExactly("holder");
  }

  @Test
  void aJobIsNotFoundNorCancelledInAnotherLocation() {
    insert("j").ok();

    refused(served.api.get(JOBS + "/j?location=EU"), 404, "notFound");
    refused(served.api.post(JOBS + "/j/cancel?location=EU", ""), 404, "notFound");
    assertThat(served.api.get(JOBS + "/j?location=region-us").ok().at("/status/state").asString())
        .isEqualTo("PENDING");
  }

  @Test
  void jobsAreListedNewestFirstByStateTimeAndPage() {
    long created = insert("a").ok().at("/statistics/creationTime").asLong();
    insert("b").ok();
    served.api.post(JOBS + "/a/cancel", "").ok();

    assertThat(listed("?allUsers=True")).containsExactly("b", "a", "holder");
    assertThat(listed("?stateFilter=DONE&stateFilter=running")).containsExactly("a", "holder");
    assertThat(
            listed("?stateFilter=done&minCreationTime=" + created + "&maxCreationTime=" + created))
        .containsExactly("a");
    assertThat(listed("?stateFilter=done&minCreationTime=" + (created + 1))).isEmpty();
    assertThat(listed("?stateFilter=done&maxCreationTime=" + (created - 1))).isEmpty();
    assertThat(listed("?parentJobId=a")).isEmpty();
    String token = served.api.get(JOBS + "?maxResults=2").ok().get("nextPageToken").asString();
    assertThat(listed("?pageToken=" + token)).containsExactly("holder");
    assertThat(invalid(served.api.get(JOBS + "?pageToken=x"))).contains("pageToken");
  }

  @Test
  void aLeaseIsAQueryJobWithNoTextAndTheMinimalProjectionOmitsThat() {
    JsonNode full = served.api.get(JOBS).ok().at("/jobs/0");
    JsonNode minimal = served.api.get(JOBS + "?projection=minimal").ok().at("/jobs/0");

    assertThat(full.at("/configuration/query/query").stringValue()).isEmpty();
    assertThat(minimal.propertyNames())
        .containsExactly("kind", "id", "jobReference", "statistics", "state");
  }

  @Test
  void parametersAreKeptAsTheyWereSent() {
    String parameters =
        """
        [{'name':'rows','parameterType':{'type':'ARRAY','arrayType':{'type':'STRUCT','structTypes':[
            {'name':'a_b','type':{'type':'INT64'}},{'name':'ab','type':{'type':'DATE'}}]}},
          'parameterValue':{'arrayValues':[{'structValues':{'a_b':{'value':%s},'ab':{}}}]}}]
        """;
    insertWith("'queryParameters':" + parameters.formatted("1")).ok();

    assertThat(served.api.get(JOBS + "/j").ok().at("/configuration/query/queryParameters"))
        .isEqualTo(json(parameters.formatted("'1'")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {'parameterType':{'type':'RANGE'}} | RANGE
          {'parameterValue':{'value':'1'}} | queryParameters[0].parameterType is required
          {'parameterType':{'type':'INT64'},'parameterValue':{'arrayValues':[{}]}} | shape of
          {'parameterType':{'type':'STRUCT'},'parameterValue':{'structValues':{'x':{}}}} | lacks the field
          {'parameterType':{'type':'STRING'},'parameterValue':{'value':'\\u0000'}} | NUL
          {'name':'a','parameterType':{'type':'INT64'}},{'parameterType':{'type':'INT64'}} | [1].name is required
          {'name':'a','parameterType':{'type':'INT64'}},{'name':'A'} | given twice
          7 | must be an object
          """)
  void aMalformedParameterIsRefusedByName(String parameters, String named) {
    assertThat(invalid(insertWith("'queryParameters':[" + parameters + "]"))).contains(named);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'createSession':true | createSession
          'continuous':true | continuous
          'reservation':'none' | reservation
          'maxSlots':10 | maxSlots
          'queryResultsFormat':'ARROW' | queryResultsFormat
          'tableDefinitions':{'t':{'sourceFormat':'CSV'}} | tableDefinitions
          'connectionProperties':[{'key':'session_id','value':'s'}] | session_id
          'connectionProperties':[{'key':'time_zone','value':'Asia/Tokyo'}] | time_zone
          """)
  void whatIsNotSupportedIsRefusedByName(String field, String named) {
    assertThat(invalid(served.api.post(QUERIES, "{'query':'SELECT 1'," + field + "}")))
        .contains(named, "not supported");
    assertThat(listed("")).containsExactly("holder");
  }

  @ParameterizedTest
  @ValueSource(strings = {"load", "copy", "extract"})
  void otherTypesOfJobAreRefused(String type) {
    assertThat(invalid(served.api.post(JOBS, "{'configuration':{'%s':{}}}".formatted(type))))
        .contains(type, "not supported");
  }

  @Test
  void theSimulatedBackendTakesLegacySqlAndADestination() {
    JsonNode job =
        insertWith(
                """
                'useLegacySql':true,'writeDisposition':'WRITE_TRUNCATE','createDisposition':'CREATE_NEVER',
                'destinationTable':{'projectId':'beta','datasetId':'d','tableId':'t'}
                """)
            .ok();

    assertThat(job.at("/configuration/query/destinationTable/projectId").asString())
        .isEqualTo("beta");
  }

  @Test
  void answersHaveOnlyGooglesFieldsAndTypes() {
    GoogleApi google = GoogleApi.load("bigquery.v2.json");

    google.assertConforms(
        "Job",
        insertWith(
                "'defaultDataset':{'datasetId':'d'},'queryParameters':[{'parameterType':{'type':'INT64'}}]")
            .ok());
    google.assertConforms(
        "QueryResponse", served.api.post(QUERIES, "{'query':'SELECT 1','timeoutMs':0}").ok());
    google.assertConforms(
        "QueryResponse", served.api.post(QUERIES, "{'query':'SELECT 1','dryRun':true}").ok());
    google.assertConforms(
        "GetQueryResultsResponse", served.api.get(QUERIES + "/j?timeoutMs=0").ok());
    google.assertConforms("JobCancelResponse", served.api.post(JOBS + "/j/cancel", "").ok());
    google.assertConforms("JobList", served.api.get(JOBS + "?maxResults=2").ok());
  }

  private Api.Answer insert(String jobId) {
    return insert(jobId, "'query':'SELECT 1'");
  }

  private Api.Answer insertWith(String fields) {
    return insert("j", "'query':'SELECT 1'," + fields);
  }

  private Api.Answer insert(String jobId, String query) {
    return served.api.post(
        JOBS,
        "{'jobReference':{'jobId':'%s'},'configuration':{'query':{%s}}}".formatted(jobId, query));
  }

  private List<String> listed(String filter) {
    return served.api.get(JOBS + filter).ok().findValuesAsString("jobId");
  }
}
