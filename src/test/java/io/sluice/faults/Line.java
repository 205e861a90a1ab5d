package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.Api;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletionException;
import tools.jackson.databind.JsonNode;

/** One project's way to the service, which sorts answers by what they promise. */
record Line(Api api, String project, String location, Set<String> excused) {
  /** The request may or may not have taken effect. */
  static final class Unanswered extends RuntimeException {
    Unanswered(String why) {
      super(why);
    }
  }

  /** The request has changed nothing, for a reason that the fault under test excuses. */
  static final class Refused extends RuntimeException {
    Refused(String why) {
      super(why);
    }
  }

  String leases() {
    return "/api/v1/projects/" + project + "/leases";
  }

  String jobs() {
    return "/bigquery/v2/projects/" + project + "/jobs";
  }

  String queries() {
    return "/bigquery/v2/projects/" + project + "/queries";
  }

  String region() {
    return "region-" + location.toLowerCase(Locale.ROOT);
  }

  String view(String name) {
    return "`" + region() + "`.INFORMATION_SCHEMA." + name;
  }

  JsonNode get(String path) {
    return send("GET", path, "");
  }

  JsonNode post(String path, String json) {
    return send("POST", path, json);
  }

  JsonNode send(String method, String path, String json) {
    Api.Answer answer;
    try {
      answer = api.send(method, path, json).join();
    } catch (CompletionException e) {
      assertThat(e).hasCauseInstanceOf(IOException.class);
      throw new Unanswered(e.getMessage());
    }
    if (answer.status() == 503) {
      // On a busy machine. The service has waited for some seconds, and has made no job.
      if (answer.body().contains("is loading from the store")) {
        return send(method, path, json);
      }
      throw new Unanswered(answer.body());
    }
    if (answer.status() != 200
        && excused.contains(answer.json().at("/error/errors/0/reason").asString())) {
      throw new Refused(answer.body());
    }
    assertThat(answer.status()).as("%s %s %s: %s", method, path, json, answer).isEqualTo(200);
    return answer.json();
  }

  /** Every item of a listing, whose path has a query already. */
  List<JsonNode> pages(String path, String items) {
    List<JsonNode> all = new ArrayList<>();
    JsonNode page = get(path);
    page.path(items).forEach(all::add);
    while (page.has("nextPageToken")) {
      page = get(path + "&pageToken=" + page.get("nextPageToken").asString());
      page.path(items).forEach(all::add);
    }
    return all;
  }

  /** The rows of a query on the views, with NULL as empty text. */
  List<List<String>> select(String sql) {
    JsonNode job =
        post(
            queries(),
            "{'query': %s, 'useLegacySql': false, 'maxResults': 0}".formatted(json(sql)));
    return rowsOf(job.at("/jobReference/jobId").asString());
  }

  List<List<String>> rowsOf(String jobId) {
    return pages(queries() + "/" + jobId + "?location=" + location, "rows").stream()
        .map(row -> row.findValues("v").stream().map(value -> value.asString("")).toList())
        .toList();
  }

  /** SQL as a string in a body for {@link Api}. */
  static String json(String sql) {
    return "'" + sql.replace("\n", " ").replace("'", "\\u0027") + "'";
  }
}
