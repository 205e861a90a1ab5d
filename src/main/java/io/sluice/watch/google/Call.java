package io.sluice.watch.google;

import io.sluice.model.Location;
import io.sluice.model.Refusal;
import io.sluice.stats.Coverage;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.node.MissingNode;

/**
 * One request, and how to read its answer.
 *
 * @param target the path and the query
 * @param body JSON to post; null for a GET
 * @param field the array that holds the answer's items
 * @param reader reads one item; null leaves it out
 */
public record Call<T>(
    Host host,
    String target,
    @Nullable String body,
    String field,
    Function<JsonNode, @Nullable T> reader) {

  static final ObjectMapper JSON = new ObjectMapper();

  public enum Host {
    BIGQUERY("https://bigquery.googleapis.com"),
    RESERVATIONS("https://bigqueryreservation.googleapis.com");

    final String url;

    Host(String url) {
      this.url = url;
    }
  }

  /**
   * An answer, or one page of it.
   *
   * @param nextToken empty on the last page; a page without items may still have one
   * @param unreachable the locations whose items are missing
   * @param answeredAt by the server's clock; {@link Job#NEVER} if it did not say
   */
  public record Page<T>(
      List<T> items, String nextToken, Set<Location> unreachable, long answeredAt) {}

  /** The target must have a query already. */
  static <T> Call<T> get(
      Host host, String target, String field, Function<JsonNode, @Nullable T> reader) {
    return new Call<>(host, target, null, field, reader);
  }

  static String parameter(String name, Object value) {
    return "&" + name + "=" + URLEncoder.encode(value.toString(), StandardCharsets.UTF_8);
  }

  /** The same call, for the page that the token stands for. */
  public Call<T> at(String pageToken) {
    return new Call<>(host, target + parameter("pageToken", pageToken), body, field, reader);
  }

  /**
   * Reads a response.
   *
   * @throws Failure unless it is a good one
   */
  public Page<T> read(int status, byte[] response, long answeredAt, long retryAfterMs) {
    JsonNode json = parse(response);
    if (status != 200) {
      throw Failure.of(status, json, retryAfterMs);
    }
    JsonNode listed = json.path(field);
    // Neither a proxy's page nor half an answer may pass for an empty list.
    if (!json.isObject() || json.has("error") || !(listed.isArray() || listed.isMissingNode())) {
      throw Failure.invalid("The answer is not the JSON of Google's API.");
    }
    if (!json.path("jobComplete").asBoolean(true)) {
      throw new Failure(Coverage.ErrorReason.UNAVAILABLE, "The query did not finish in time.");
    }
    try {
      Set<Location> unreachable = new TreeSet<>();
      json.path("unreachable").forEach(name -> unreachable.add(new Location(name.asString())));
      List<T> items = listed.valueStream().map(reader).filter(Objects::nonNull).toList();
      return new Page<>(items, json.path("nextPageToken").asString(""), unreachable, answeredAt);
    } catch (Refusal | NumberFormatException | JacksonException e) {
      throw Failure.invalid("The answer cannot be read. " + e.getMessage());
    }
  }

  private static JsonNode parse(byte[] response) {
    try {
      return JSON.readTree(response);
    } catch (JacksonException _) {
      return MissingNode.getInstance();
    }
  }
}
