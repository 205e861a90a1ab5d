package io.sluice.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.engine.EngineSettings;
import io.sluice.http.auth.AuthSettings;
import io.sluice.model.Location;
import io.sluice.service.Admission;
import io.sluice.service.Declarations;
import io.sluice.service.ServiceSettings;
import io.sluice.telemetry.Telemetry;
import io.sluice.testing.Api;
import io.sluice.testing.Child;
import io.sluice.testing.EmbeddedService;
import io.sluice.testing.Folders;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import tools.jackson.databind.JsonNode;

/** The server on the real service, fresh for each test. A test fails if it logs an error. */
final class Served implements BeforeEachCallback, AfterEachCallback {
  static final String LEASES = "/api/v1/projects/alpha/leases";
  static final String RESERVATIONS = "/v1/projects/admin/locations/US/reservations";
  static final HttpSettings LOOPBACK =
      new HttpSettings(
          new ListenAddress("127.0.0.1", 0), Location.US, false, null, null, HttpLimits.defaults());

  private static final Logger ROOT_LOG = Logger.getLogger("");

  private final List<CompletableFuture<?>> calls = new CopyOnWriteArrayList<>();
  private final List<ApiServer> servers = new ArrayList<>();
  private final ErrorLog errors = new ErrorLog();
  private final ServiceSettings settings;
  private Path data;
  private volatile RuntimeException failure;

  EmbeddedService embedded;
  Telemetry telemetry;
  ApiServer server;
  Api api;

  Served() {
    this(EngineSettings.DEFAULTS);
  }

  Served(EngineSettings engine) {
    settings = EmbeddedService.settings(engine, Declarations.NONE);
  }

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    ROOT_LOG.addHandler(errors);
    data = Files.createTempDirectory("sluice-http");
    embedded = new EmbeddedService(data, settings);
    telemetry = Telemetry.start(() -> embedded.service().snapshot(), "test", Map.of());
    server = start(LOOPBACK);
    api = new Api(server.url());
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    embedded.close();
    servers.forEach(ApiServer::close);
    telemetry.close();
    ROOT_LOG.removeHandler(errors);
    Folders.delete(data);
    assertThat(errors.lines).as("errors in the log").isEmpty();
  }

  /** One more server on the same service. */
  ApiServer start(HttpSettings http) {
    ApiServer started = ApiServer.start(http, recordingAdmission(), embedded.queries(), telemetry);
    servers.add(started);
    return started;
  }

  ApiServer start(AuthSettings auth, HttpLimits limits) {
    return start(new HttpSettings(LOOPBACK.listen(), Location.US, false, auth, null, limits));
  }

  /** Sends a request, and returns the service's future for it once the service has taken it up. */
  CompletableFuture<?> takenUp(Runnable request) {
    int before = calls.size();
    request.run();
    await().atMost(Child.PATIENCE).until(() -> calls.size() > before);
    embedded.settle();
    return calls.get(before);
  }

  /** Makes each later call to the service fail. */
  void failWith(RuntimeException cause) {
    failure = cause;
  }

  /** The errors logged so far, which then no longer fail the test. */
  List<String> takeLoggedErrors() {
    List<String> taken = List.copyOf(errors.lines);
    errors.lines.clear();
    return taken;
  }

  /** Makes the reservation {@code admin:US.prod}, and assigns every project to it. */
  void reserve(int target) {
    api.post(
            RESERVATIONS + "?reservationId=prod",
            "{'slotCapacity':100,'concurrency':%s}".formatted(target))
        .ok();
    api.post(RESERVATIONS + "/prod/assignments", "{'assignee':'organizations/1','jobType':'QUERY'}")
        .ok();
  }

  JsonNode submit(String jobId) {
    return api.post(LEASES, "{'jobId':'%s'}".formatted(jobId)).ok();
  }

  Api.Answer send(String method, String path, String json) {
    return api.send(method, path, json).join();
  }

  /** Asserts the one error shape, and returns the message. */
  static String refused(Api.Answer answer, int code, String reason) {
    assertThat(answer.status()).as(answer.body()).isEqualTo(code);
    JsonNode error = answer.json().get("error");
    assertThat(error.get("code").intValue()).isEqualTo(code);
    assertThat(error.get("status").asString()).matches("[A-Z_]+");
    assertThat(error.at("/errors/0/reason").asString()).isEqualTo(reason);
    assertThat(error.at("/errors/0/message")).isEqualTo(error.get("message"));
    return error.get("message").asString();
  }

  static String invalid(Api.Answer answer) {
    return refused(answer, 400, "invalid");
  }

  /** Parses JSON in which ' stands for ". */
  static JsonNode json(String text) {
    return new Api.Answer(200, text.replace('\'', '"')).json();
  }

  private Admission recordingAdmission() {
    return (Admission)
        Proxy.newProxyInstance(
            Admission.class.getClassLoader(),
            new Class<?>[] {Admission.class},
            (proxy, method, arguments) -> {
              if (failure != null) {
                return CompletableFuture.failedFuture(new CompletionException(failure));
              }
              Object result = method.invoke(embedded.service(), arguments);
              if (result instanceof CompletableFuture<?> call) {
                calls.add(call);
              }
              return result;
            });
  }

  private static final class ErrorLog extends Handler {
    final List<String> lines = new CopyOnWriteArrayList<>();

    @Override
    public void publish(LogRecord line) {
      if (line.getLevel().equals(Level.SEVERE)) {
        lines.add(line.getMessage() + ": " + line.getThrown());
      }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }
}
