package io.sluice.http.wire;

import io.sluice.model.Principal;
import io.sluice.model.ProjectId;
import io.sluice.model.TraceContext;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import org.jspecify.annotations.Nullable;

/** A request that has found its route, with its body read. */
public record Request(
    Principal caller,
    PathTemplate template,
    RequestPath path,
    Query query,
    MultiMap headers,
    Fields body) {
  private static final CharSequence TRACEPARENT = HttpHeaders.createOptimized("traceparent");

  /** The value of one of the route's path variables. */
  public String variable(String name) {
    return template.value(name, path);
  }

  /** The path's {@code {project}}. */
  public ProjectId project() {
    return new ProjectId(variable("project"));
  }

  public @Nullable TraceContext trace() {
    return TraceContext.parse(headers.get(TRACEPARENT));
  }
}
