package io.sluice.http;

import static io.sluice.http.Served.RESERVATIONS;
import static io.sluice.http.Served.invalid;
import static io.sluice.http.Served.json;
import static io.sluice.http.Served.refused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Api;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class ReservationApiTest {
  private static final String PROD = RESERVATIONS + "/prod";
  private static final String CREATE = RESERVATIONS + "?reservationId=prod";
  private static final String FULL =
      "{'slotCapacity':'100','autoscale':{'maxSlots':'50'},'concurrency':'5','ignoreIdleSlots':true,"
          + "'edition':'ENTERPRISE_PLUS','labels':{'cost_center':'a'}}";

  @RegisterExtension final Served served = new Served();

  @Test
  void whatBqSendsMakesAnEnterpriseReservationWithZeroValuesLeftOut() {
    JsonNode created =
        served
            .api
            .post(
                "/v1/projects/admin/locations/region-us/reservations?reservationId=prod&alt=json",
                "{'slot_capacity':0,'ignore_idle_slots':false,'multi_region_auxiliary':false,'concurrency':5}")
            .ok();

    assertThat(created)
        .isEqualTo(
            json(
                """
                {'name':'projects/admin/locations/US/reservations/prod','concurrency':'5','edition':'ENTERPRISE',
                 'creationTime':'2027-01-01T00:00:00Z','updateTime':'2027-01-01T00:00:00Z'}
                """));
    assertThat(served.api.get(PROD).ok()).isEqualTo(created);
    refused(served.api.post(CREATE, ""), 409, "duplicate");
  }

  @Test
  void snakeCaseNumbersAndEnumNumbersMeanTheSame() {
    JsonNode created =
        served
            .api
            .post(
                RESERVATIONS + "?reservation_id=prod&$alt=json;enum-encoding%3Dint",
                "{'slot_capacity':100,'autoscale':{'max_slots':50},'concurrency':5,'ignore_idle_slots':true,"
                    + "'edition':3,'labels':{'cost_center':'a'},'someFutureField':[1]}")
            .ok();

    assertThat(settings(created)).isEqualTo(json(FULL));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          # mask                            | body                                      | changes; null is a reset
          concurrency,                      | {'concurrency':7}                         | {'concurrency':'7'}
          concurrency                       | {'slotCapacity':200}                      | {'concurrency':null}
          slot_capacity,autoscale.max_slots | {'slot_capacity':200}                     | {'slotCapacity':'200','autoscale':null}
          autoscale,labels                  | {'autoscale':{'maxSlots':'100'}}          | {'autoscale':{'maxSlots':'100'},'labels':null}
          ignoreIdleSlots,max_slots,name    | {'maxSlots':0}                            | {'ignoreIdleSlots':null}
          ``                                | {'concurrency':0,'edition':0,'labels':{}} | {'concurrency':null,'labels':null}
          *                                 | {'edition':'ENTERPRISE_PLUS'}             | {'slotCapacity':null,'autoscale':null,'concurrency':null,'ignoreIdleSlots':null,'labels':null}
          """)
  void anUpdateTouchesWhatItsMaskNamesOrElseWhatItsBodyHolds(
      String mask, String body, String changes) {
    served.api.post(CREATE, FULL).ok();
    ObjectNode expected = ((ObjectNode) json(FULL)).setAll((ObjectNode) json(changes));

    JsonNode updated = served.send("PATCH", PROD + "?updateMask=" + mask, body).ok();

    assertThat(settings(updated)).isEqualTo(expected.removeNulls());
    assertThat(served.api.get(PROD).ok()).isEqualTo(updated);
  }

  @Test
  void whatWasReadCanBeSentBackAsAPostThatNamesItsMethod() throws IOException {
    ObjectNode read = (ObjectNode) served.api.post(CREATE, FULL).ok();
    byte[] body = read.put("concurrency", "9").toString().getBytes(UTF_8);

    RawClient.Response response =
        RawClient.exchange(served.server, "POST " + PROD, body, "X-HTTP-Method-Override: PATCH");

    assertThat(response.answer().ok()).isEqualTo(read);
  }

  @Test
  void whatWouldBeIgnoredOrMisreadIsRefusedByNameAndChangesNothing() {
    JsonNode before = served.api.post(CREATE, FULL).ok();
    Map<String, String> causes =
        Map.ofEntries(
            Map.entry("{'max_slots':'100'}", "maxSlots is not supported"),
            Map.entry("{'scalingMode':'ALL_SLOTS'}", "scalingMode is not supported"),
            Map.entry("{'target_job_concurrency':2}", "this API calls it concurrency"),
            Map.entry("{'autoscaleMaxSlots':50}", "this API calls it autoscale.maxSlots"),
            Map.entry("{'scalingMode':1}", "scalingMode is not supported"),
            Map.entry(
                "{'schedulingPolicy':{'concurrency':2}}", "schedulingPolicy is not supported"),
            Map.entry("{'reservationGroup':'g'}", "reservationGroup is not supported"),
            Map.entry("{'secondaryLocation':'EU'}", "secondaryLocation is not supported"),
            Map.entry("{'multiRegionAuxiliary':true}", "multiRegionAuxiliary is not supported"),
            Map.entry("{'concurrency':-1}", "concurrency -1"),
            Map.entry("{'concurrency':'many'}", "concurrency: it must be a whole number"),
            Map.entry("{'slotCapacity':'99999999999'}", "slot capacity 99999999999"),
            Map.entry("{'slotCapacity':1,'slot_capacity':2}", "slotCapacity is given twice"),
            Map.entry("{'autoscale':{'maxSlots':1.5}}", "autoscale.maxSlots"),
            Map.entry("{'ignoreIdleSlots':1}", "ignoreIdleSlots: it must be true or false"),
            Map.entry("{'edition':'GOLD'}", "edition \"GOLD\""),
            Map.entry("{'edition':9}", "edition: it must be one of"),
            Map.entry("{'edition':false}", "edition: it must be one of"));

    causes.forEach((body, cause) ->
        assertThat(invalid(served.send("PATCH", PROD, body))).as(body).contains(cause));
    assertThat(invalid(served.send("PATCH", PROD + "?updateMask=concurency", "{}")))
        .contains("\"concurency\"");
    assertThat(served.api.get(PROD).ok()).isEqualTo(before);
  }

  @Test
  void zeroValuesOfUnsupportedFieldsAreAccepted() {
    String zeros =
        "{'maxSlots':'0','scalingMode':'SCALING_MODE_UNSPECIFIED','schedulingPolicy':{'concurrency':0},"
            + "'secondaryLocation':'','reservationGroup':null,'edition':'EDITION_UNSPECIFIED'}";

    assertThat(settings(served.api.post(CREATE, zeros).ok()))
        .isEqualTo(json("{'edition':'ENTERPRISE'}"));
  }

  @Test
  void aBadNameOrATargetOnStandardIsRefused() {
    assertThat(invalid(served.api.post(RESERVATIONS, "{}"))).contains("reservationId is required");
    assertThat(invalid(served.api.post(RESERVATIONS + "?reservationId=Prod_1", "")))
        .contains("\"Prod_1\"");
    assertThat(invalid(served.api.post(RESERVATIONS + "?reservationId=none", ""))).contains("none");
    assertThat(invalid(served.api.post(CREATE, "{'edition':1,'concurrency':1}")))
        .contains("STANDARD");
    assertThat(served.api.get(RESERVATIONS).ok().get("reservations")).isEmpty();
  }

  @Test
  void theListComesInPagesByName() {
    Stream.of("c", "a", "b")
        .forEach(name -> served.api.post(RESERVATIONS + "?reservationId=" + name, "").ok());

    JsonNode first = served.api.get(RESERVATIONS + "?pageSize=2&pageToken=").ok();
    served.send("DELETE", RESERVATIONS + "/a", "").ok();
    JsonNode second =
        served
            .api
            .get(RESERVATIONS + "?page_size=2&page_token=" + first.get("nextPageToken").asString())
            .ok();

    String parent = "projects/admin/locations/US/reservations/";
    assertThat(first.findValuesAsString("name")).containsExactly(parent + "a", parent + "b");
    assertThat(second.findValuesAsString("name")).containsExactly(parent + "c");
    assertThat(second.has("nextPageToken")).isFalse();
  }

  @Test
  void anAssignedReservationIsDeletedOnlyByForce() {
    served.reserve(1);

    Api.Answer answer = served.send("DELETE", PROD, "");
    assertThat(refused(answer, 400, "failedPrecondition")).contains("force=true");
    assertThat(answer.json().at("/error/status").asString()).isEqualTo("FAILED_PRECONDITION");
    assertThat(invalid(served.send("DELETE", PROD + "?force=yes", ""))).contains("force");

    assertThat(served.send("DELETE", PROD + "?force=True", "").ok()).isEqualTo(json("{}"));
    refused(served.api.get(PROD), 404, "notFound");
    refused(served.send("PATCH", PROD, "{}"), 404, "notFound");
  }

  @Test
  void theBiReservationIsEmpty() {
    assertThat(served.api.get("/v1/projects/admin/locations/us/biReservation").ok())
        .isEqualTo(json("{'name':'projects/admin/locations/US/biReservation'}"));
  }

  private static JsonNode settings(JsonNode reservation) {
    return ((ObjectNode) reservation.deepCopy())
        .remove(List.of("name", "creationTime", "updateTime"));
  }
}
