package io.sluice.client;

import io.sluice.model.JobState;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** The lease API's bodies. It streams, since an object mapper takes longer to load than a run. */
final class LeaseJson {
  private static final JsonFactory JSON = new JsonFactory();

  private LeaseJson() {}

  static byte[] submission(LeaseRequest request, String requestId) {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    try (JsonGenerator json = JSON.createGenerator(ObjectWriteContext.empty(), body)) {
      json.writeStartObject();
      json.writeStringProperty("jobId", request.key().id());
      json.writeStringProperty("requestId", requestId);
      if (request.location() != null) {
        json.writeStringProperty("location", request.location().name());
      }
      json.writeStringProperty("priority", request.priority().name());
      json.writeNumberProperty("ttlMs", request.ttl().toMillis());
      if (!request.jobTimeout().isZero()) {
        json.writeNumberProperty("jobTimeoutMs", request.jobTimeout().toMillis());
      }
      json.writeObjectPropertyStart("labels");
      for (Map.Entry<String, String> label : request.labels().entries().entrySet()) {
        json.writeStringProperty(label.getKey(), label.getValue());
      }
      json.writeEndObject();
      json.writeEndObject();
    }
    return body.toByteArray();
  }

  static byte[] outcome(@Nullable String failure) {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    try (JsonGenerator json = JSON.createGenerator(ObjectWriteContext.empty(), body)) {
      json.writeStartObject();
      if (failure != null) {
        json.writeObjectPropertyStart("error");
        json.writeStringProperty("message", failure);
        json.writeEndObject();
      }
      json.writeEndObject();
    }
    return body.toByteArray();
  }

  /**
   * Reads an answer.
   *
   * @throws IOException for one that is not final: the service is busy or stopping, or something
   *     else answered in its stead, as a proxy does during a restart
   */
  static Lease answer(int status, byte[] body) throws IOException, Declined {
    Map<String, String> fields = scalarsByPointer(body);
    String error = fields.get("/error/message");
    for (JobState state : JobState.values()) {
      if (status == 200 && state.name().equals(fields.get("/state"))) {
        return new Lease(
            state,
            Boolean.parseBoolean(fields.get("/cancelRequested")),
            fields.get("/reservationId"),
            fields.get("/waitReason"),
            Long.parseLong(fields.getOrDefault("/position", "0")),
            error);
      }
    }
    String foreign = "its answer (HTTP " + status + ") is not that of a Sluice service";
    if (status >= 500 || status == 408 || status == 429) {
      throw new TryLater(error == null ? foreign : error);
    }
    if (error == null) {
      throw new IOException(foreign);
    }
    throw new Declined(error);
  }

  /** Empty for a body that is not JSON. */
  private static Map<String, String> scalarsByPointer(byte[] body) {
    Map<String, String> fields = new HashMap<>();
    try (JsonParser json = JSON.createParser(ObjectReadContext.empty(), body)) {
      for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
        if (token.isScalarValue() && token != JsonToken.VALUE_NULL) {
          fields.put(json.streamReadContext().pathAsPointer().toString(), json.getString());
        }
      }
    } catch (JacksonException notJson) {
      return Map.of();
    }
    return Map.copyOf(fields);
  }
}
