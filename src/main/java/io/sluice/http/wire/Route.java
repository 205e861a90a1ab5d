package io.sluice.http.wire;

import io.vertx.core.http.HttpMethod;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * One thing that a client can ask for. The endpoint runs on the event loop and must not block; it
 * turns a request down by throwing a {@link io.sluice.model.Refusal}.
 */
public record Route(
    HttpMethod method,
    PathTemplate path,
    Function<Request, Answer<?>> endpoint,
    Reach reach,
    Predicate<Request> waits) {

  /** Whose answer it is. */
  public enum Reach {
    /** The same for everyone, so it needs no token. */
    PUBLIC,
    INSTANCE,
    LEADER
  }

  private Route(HttpMethod method, String path, Function<Request, Answer<?>> endpoint) {
    this(method, new PathTemplate(path), endpoint, Reach.LEADER, request -> false);
  }

  public static Route get(String path, Function<Request, Answer<?>> endpoint) {
    return new Route(HttpMethod.GET, path, endpoint);
  }

  public static Route post(String path, Function<Request, Answer<?>> endpoint) {
    return new Route(HttpMethod.POST, path, endpoint);
  }

  public static Route patch(String path, Function<Request, Answer<?>> endpoint) {
    return new Route(HttpMethod.PATCH, path, endpoint);
  }

  public static Route delete(String path, Function<Request, Answer<?>> endpoint) {
    return new Route(HttpMethod.DELETE, path, endpoint);
  }

  /** Needs no token, and so must give everyone the same answer. */
  public Route withoutToken() {
    return new Route(method, path, endpoint, Reach.PUBLIC, waits);
  }

  /** Tells of the instance that is asked, so a standby answers it too. */
  public Route ofEachInstance() {
    return new Route(method, path, endpoint, Reach.INSTANCE, waits);
  }

  public boolean isPublic() {
    return reach == Reach.PUBLIC;
  }

  public boolean needsLeader() {
    return reach == Reach.LEADER;
  }

  /** Such requests count against the bounds on long polls. */
  public Route waitingWhen(Predicate<Request> test) {
    return new Route(method, path, endpoint, reach, test);
  }
}
