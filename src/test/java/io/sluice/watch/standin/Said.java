package io.sluice.watch.standin;

import java.nio.charset.StandardCharsets;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** An answer of the stand-in. */
public record Said(int status, JsonNode body) {
  public static final Said DENIED = error(403, "accessDenied", "Access Denied");
  public static final Said RATE_LIMITED = error(403, "rateLimitExceeded", "Exceeded rate limits");
  public static final Said TOO_MANY = error(429, "rateLimitExceeded", "Too many requests");
  public static final Said DOWN = error(503, "backendError", "The service is unavailable.");

  public static Said error(int status, String reason, String message) {
    ObjectNode body = JsonNodeFactory.instance.objectNode();
    ObjectNode error = body.putObject("error").put("code", status).put("message", message);
    error.putArray("errors").addObject().put("reason", reason).put("message", message);
    return new Said(status, body);
  }

  public byte[] bytes() {
    return body.toString().getBytes(StandardCharsets.UTF_8);
  }
}
