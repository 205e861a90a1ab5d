package io.sluice.client;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.sluice.model.JobState;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The lease API's bodies. It streams, since an object mapper takes longer to load than a run. */
final class LeaseJson {
  private static final JsonFactory JSON = new JsonFactory();

  private LeaseJson() {}

  static byte[] submission(LeaseRequest request, String requestId) throws IOException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    try (JsonGenerator json = JSON.createGenerator(body)) {
      json.writeStartObject();
      json.writeStringField("jobId", request.key().id());
      json.writeStringField("requestId", requestId);
      if (request.location() != null) {
        json.writeStringField("location", request.location().name());
      }
      json.writeStringField("priority", request.priority().name());
      json.writeNumberField("ttlMs", request.ttl().toMillis());
      if (!request.jobTimeout().isZero()) {
        json.writeNumberField("jobTimeoutMs", request.jobTimeout().toMillis());
      }
      json.writeObjectFieldStart("labels");
      for (Map.Entry<String, String> label : request.labels().entries().entrySet()) {
        json.writeStringField(label.getKey(), label.getValue());
      }
      json.writeEndObject();
      json.writeEndObject();
    }
    return body.toByteArray();
  }

  static byte[] outcome(@Nullable String failure) throws IOException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    try (JsonGenerator json = JSON.createGenerator(body)) {
      json.writeStartObject();
      if (failure != null) {
        json.writeObjectFieldStart("error");
        json.writeStringField("message", failure);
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
  private static Map<String, String> scalarsByPointer(byte[] body) throws IOException {
    Map<String, String> fields = new HashMap<>();
    try (JsonParser json = JSON.createParser(body)) {
      for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
        if (token.isScalarValue() && token != JsonToken.VALUE_NULL) {
          fields.put(json.getParsingContext().pathAsPointer().toString(), json.getText());
        }
      }
    } catch (JsonProcessingException notJson) {
      return Map.of();
    }
    return fields;
  }
}
