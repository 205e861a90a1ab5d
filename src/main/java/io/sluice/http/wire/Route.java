package io.sluice.http.wire;

import io.vertx.core.http.HttpMethod;
import java.util.function.Function;

/**
 * One thing that a client can ask for. The endpoint runs on the event loop and must not block; it
 * turns a request down by throwing a {@link io.sluice.model.Refusal}.
 */
public record Route(HttpMethod method, PathTemplate path, Function<Request, Answer<?>> endpoint) {
  public static Route get(String path, Function<Request, Answer<?>> endpoint) {
    return new Route(HttpMethod.GET, new PathTemplate(path), endpoint);
  }

  public static Route post(String path, Function<Request, Answer<?>> endpoint) {
    return new Route(HttpMethod.POST, new PathTemplate(path), endpoint);
  }

  public static Route patch(String path, Function<Request, Answer<?>> endpoint) {
    return new Route(HttpMethod.PATCH, new PathTemplate(path), endpoint);
  }

  public static Route delete(String path, Function<Request, Answer<?>> endpoint) {
    return new Route(HttpMethod.DELETE, new PathTemplate(path), endpoint);
  }
}
