package io.sluice.monitoring;

import com.sun.net.httpserver.HttpServer;
import io.sluice.testing.Child;
import io.sluice.testing.Programs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** A real Alertmanager on loopback, run from the documented file, and the webhook that it calls. */
record Alertmanager(Child child, String address, HttpServer webhook, List<JsonNode> pages)
    implements AutoCloseable {

  static Alertmanager start(Path home) throws IOException {
    Path program = Programs.require("prometheus-alertmanager");
    List<JsonNode> pages = new CopyOnWriteArrayList<>();
    HttpServer webhook =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    webhook.createContext(
        "/pager",
        exchange -> {
          new ObjectMapper().readTree(exchange.getRequestBody()).get("alerts").forEach(pages::add);
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    webhook.start();

    Path configuration =
        Examples.adapt(
            "alertmanager.yml",
            home,
            Map.of(":5001/", ":" + webhook.getAddress().getPort() + "/", "wait: 10s", "wait: 1s"));
    String address = "127.0.0.1:" + Child.freePort();
    Child child =
        Child.start(
            program.toString(),
            "--config.file=" + configuration,
            "--storage.path=" + home.resolve("alertmanager"),
            "--web.listen-address=" + address,
            "--cluster.listen-address=");
    child.awaitOutput(Pattern.compile("Listening on"));
    return new Alertmanager(child, address, webhook, pages);
  }

  @Override
  public void close() {
    child.close();
    webhook.stop(0);
  }
}
