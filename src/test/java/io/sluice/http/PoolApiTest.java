package io.sluice.http;

import static io.sluice.http.Served.LEASES;
import static io.sluice.http.Served.RESERVATIONS;
import static io.sluice.http.Served.invalid;
import static io.sluice.http.Served.json;
import static io.sluice.http.Served.refused;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class PoolApiTest {
  private static final String PROD_JOBS = "/api/v1/pools/admin:US.prod/jobs";

  @RegisterExtension final Served served = new Served();

  @Test
  void aPoolShowsItsCountsAndEveryTermOfItsLimit() {
    served.reserve(4);
    Stream.of("a", "b", "c", "d", "e").forEach(served::submit);
    served.embedded.advance(Duration.ofMillis(21_600));

    String loads =
        """
        'running':4,'pending':1,
        'interactive':{'running':4,'pending':1,'oldestWaitMs':21600,'timeoutUsed':0.001,'queueFill':0.001},
        'batch':{'running':0,'pending':0,'oldestWaitMs':0,'timeoutUsed':0,'queueFill':0}
        """;
    assertThat(served.api.get("/api/v1/pools").ok())
        .isEqualTo(
            json(
                """
                {'pools':[{'pool':'admin:US.prod','project':'admin','location':'US',
                  'reservationId':'admin:US.prod',%s,'waitReasons':['target'],
                  'limits':{'own':10,'borrowed':0,'idle':90,'threshold':100,'target':4,'limit':4,
                            'interactivePeak':5,'headroom':3,'batchLimit':1},
                  'slots':{'capacity':1000,'allocated':40},
                  'projects':[{'project':'alpha','fairShareSlots':100,%s}]}]}
                """
                    .formatted(loads, loads)));
  }

  @Test
  void pagesNeitherRepeatNorSkipWhenJobsEndInBetween() {
    served.reserve(1);
    Stream.of("a", "b", "c", "d").forEach(served::submit);

    JsonNode first = served.api.get(PROD_JOBS + "?pageSize=2").ok();
    served.api.post(LEASES + "/a/finish", "").ok();
    JsonNode second =
        served
            .api
            .get(PROD_JOBS + "?pageSize=2&pageToken=" + first.get("nextPageToken").asString())
            .ok();

    assertThat(first.findValuesAsString("jobId")).containsExactly("a", "b");
    assertThat(second.findValuesAsString("jobId")).containsExactly("c", "d");
    assertThat(second.findValuesAsString("position")).containsExactly("1", "2");
    assertThat(second.has("nextPageToken")).isFalse();
  }

  @Test
  void theLocationPicksAmongAProjectsOnDemandPools() {
    served.submit("home");
    served.api.post(LEASES, "{'jobId':'abroad','location':'EU'}").ok();

    assertThat(jobIds("/api/v1/pools/alpha/jobs")).containsExactly("home");
    assertThat(jobIds("/api/v1/pools/alpha/jobs?location=eu")).containsExactly("abroad");
    assertThat(jobIds("/api/v1/pools/example.com:idle/jobs")).isEmpty();
    assertThat(served.api.get("/api/v1/pools").ok().findValuesAsString("location"))
        .containsExactly("EU", "US");
    assertThat(served.api.get("/api/v1/pools?location=us").ok().findValuesAsString("location"))
        .containsExactly("US");
  }

  @Test
  void aDeletedReservationIsShownUntilItsLastJobEnds() {
    served.reserve(1);
    served.submit("job");
    served.send("DELETE", RESERVATIONS + "/prod?force=true", "").ok();

    assertThat(served.api.get("/api/v1/pools").ok().at("/pools/0/deleted").asBoolean()).isTrue();
    assertThat(jobIds(PROD_JOBS)).containsExactly("job");
  }

  @Test
  void anUnknownPoolOrABadPageIsRefused() {
    refused(served.api.get(PROD_JOBS), 404, "notFound");
    served.reserve(1);
    refused(served.api.get(PROD_JOBS + "?location=EU"), 404, "notFound");
    assertThat(invalid(served.api.get(PROD_JOBS + "?pageSize=-1"))).contains("pageSize");
    assertThat(invalid(served.api.get(PROD_JOBS + "?pageToken=2"))).contains("pageToken");
    assertThat(invalid(served.api.get(PROD_JOBS + "?pageToken=nonsense"))).contains("pageToken");
  }

  private List<String> jobIds(String path) {
    return served.api.get(path).ok().findValuesAsString("jobId");
  }
}
