package io.sluice.http.wire;

import io.sluice.model.JobError;
import io.sluice.model.Refusal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An error in the one shape that every API answers with, which is Google's. The reason decides
 * whether Google's clients try again: of those here, only {@code backendError} and {@code
 * internalError} make them.
 */
public final class ApiError extends RuntimeException {
  private static final String INVALID_ARGUMENT = "INVALID_ARGUMENT";
  private static final String PERMISSION_DENIED = "PERMISSION_DENIED";

  private record Form(int code, String status, String reason, @Nullable String location) {
    Form(int code, String status, String reason) {
      this(code, status, reason, null);
    }
  }

  private final Form form;
  private final String message;
  private final Map<String, String> headers;

  private ApiError(Form form, String message, Map<String, String> headers) {
    super(message, null, false, false);
    this.form = form;
    this.message = message;
    this.headers = headers;
  }

  private ApiError(Form form, String message) {
    this(form, message, Map.of());
  }

  public static ApiError of(Refusal refusal) {
    Form form =
        switch (refusal.kind()) {
          case INVALID -> new Form(400, INVALID_ARGUMENT, "invalid");
          case INVALID_QUERY -> new Form(400, INVALID_ARGUMENT, "invalidQuery");
          case FAILED_PRECONDITION -> new Form(400, "FAILED_PRECONDITION", "failedPrecondition");
          case ADMISSION_DENIED -> new Form(400, INVALID_ARGUMENT, "resourcesExceeded");
          case ACCESS_DENIED -> new Form(403, PERMISSION_DENIED, "accessDenied");
          case QUEUE_FULL -> new Form(403, PERMISSION_DENIED, "quotaExceeded", "max_queued_jobs");
          case SERVICE_FULL -> new Form(403, PERMISSION_DENIED, "quotaExceeded");
          case NOT_FOUND -> new Form(404, "NOT_FOUND", "notFound");
          case DUPLICATE -> new Form(409, "ALREADY_EXISTS", "duplicate");
          case UNAVAILABLE -> new Form(503, "UNAVAILABLE", "backendError");
        };
    return new ApiError(form, refusal.getMessage());
  }

  /** The answer to a request for the result of a job that failed. Asking again cannot help. */
  public static ApiError ofFailedJob(JobError error) {
    String reason = error.reason();
    Form form =
        switch (reason) {
          case "stopped" -> new Form(499, "CANCELLED", reason);
          case "accessDenied", "quotaExceeded", "responseTooLarge" ->
              new Form(403, PERMISSION_DENIED, reason);
          case "notFound" -> new Form(404, "NOT_FOUND", reason);
          default -> new Form(400, INVALID_ARGUMENT, reason);
        };
    return new ApiError(form, error.message());
  }

  /** The bytes on the connection were not HTTP. */
  public static ApiError malformed(Throwable cause) {
    return of(
        Refusal.invalid(
            "Invalid HTTP request: " + Refusal.quote(String.valueOf(cause.getMessage()))));
  }

  public static ApiError noToken() {
    return unauthenticated(
        "required",
        "This service needs a token, in the header \"Authorization: Bearer TOKEN\".",
        "");
  }

  /** The reason must not quote the token. */
  public static ApiError badToken(String why) {
    return unauthenticated(
        "authError", "The token is refused: " + why + ".", ", error=\"invalid_token\"");
  }

  private static ApiError unauthenticated(String reason, String message, String detail) {
    return new ApiError(
        new Form(401, "UNAUTHENTICATED", reason),
        message,
        Map.of("WWW-Authenticate", "Bearer realm=\"sluice\"" + detail));
  }

  public static ApiError methodNotAllowed(String method, String allowed) {
    return new ApiError(
        new Form(405, "UNIMPLEMENTED", "methodNotAllowed"),
        "The method %s is not allowed on this path: use %s."
            .formatted(Refusal.quote(method), allowed),
        Map.of("Allow", allowed));
  }

  public static ApiError tooLarge(int code, String what, int limitBytes) {
    int kilobytes = limitBytes / 1024;
    String limit = kilobytes < 1024 ? kilobytes + " KB" : kilobytes / 1024 + " MB";
    return new ApiError(
        new Form(code, INVALID_ARGUMENT, "requestTooLarge"),
        "%s is larger than the limit of %s (%s bytes).".formatted(what, limit, limitBytes));
  }

  public static ApiError slowBody(Duration allowed) {
    return new ApiError(
        new Form(408, "DEADLINE_EXCEEDED", "requestTimeout"),
        "The request body did not arrive within the limit of %s ms.".formatted(allowed.toMillis()));
  }

  public static ApiError unsupportedEncoding(String encoding) {
    return new ApiError(
        new Form(415, INVALID_ARGUMENT, "invalid"),
        "Unsupported Content-Encoding %s: use gzip or none.".formatted(Refusal.quote(encoding)));
  }

  /** A fault of ours. Its details belong in the log, not with the caller. */
  public static ApiError internal() {
    return new ApiError(
        new Form(500, "INTERNAL", "internalError"), "Internal error: see the service's log.");
  }

  public Reply reply() {
    return Reply.json(out -> out.object("error", this::write))
        .withStatus(form.code())
        .withHeaders(headers);
  }

  private void write(JsonWriter out) {
    out.integer("code", form.code());
    out.text("message", message);
    out.text("status", form.status());
    out.objects("errors", List.of(form), this::writeDetail);
  }

  private void writeDetail(JsonWriter out, Form detail) {
    out.text("reason", detail.reason());
    if (detail.location() != null) {
      out.text("location", detail.location());
    }
    out.text("message", message);
  }
}
