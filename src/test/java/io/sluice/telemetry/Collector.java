package io.sluice.telemetry;

import com.google.protobuf.ByteString;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceRequest;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.metrics.v1.HistogramDataPoint;
import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.metrics.v1.NumberDataPoint;
import io.opentelemetry.proto.metrics.v1.ResourceMetrics;
import io.opentelemetry.proto.trace.v1.Span;
import io.sluice.testing.Exposition;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** An OTLP receiver on loopback, which decodes with the protocol's own classes. */
final class Collector implements AutoCloseable {
  final List<ResourceMetrics> exports = new CopyOnWriteArrayList<>();
  final List<Span> spans = new CopyOnWriteArrayList<>();
  final AtomicInteger requests = new AtomicInteger();

  /** Requests are answered once this is complete, with that status. */
  volatile CompletableFuture<Integer> status = CompletableFuture.completedFuture(200);

  volatile String authorization;

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;

  Collector() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::receive);
    server.setExecutor(threads);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Ours, without those that the SDK keeps of its own exports. */
  List<Metric> latestMetrics() {
    return exports.getLast().getScopeMetricsList().stream()
        .filter(scope -> scope.getScope().getName().equals("io.sluice"))
        .flatMap(scope -> scope.getMetricsList().stream())
        .toList();
  }

  /** The latest export as the series that Prometheus would make of it. */
  Map<Exposition.Series, Double> latestSeries() {
    Map<Exposition.Series, Double> series = new HashMap<>();
    for (Metric metric : latestMetrics()) {
      List<NumberDataPoint> numbers =
          metric.hasSum()
              ? metric.getSum().getDataPointsList()
              : metric.getGauge().getDataPointsList();
      for (NumberDataPoint point : numbers) {
        series.put(
            new Exposition.Series(metric.getName(), map(point.getAttributesList())),
            point.getAsDouble());
      }
      metric
          .getHistogram()
          .getDataPointsList()
          .forEach(point -> add(metric.getName(), point, series));
    }
    return series;
  }

  static Map<String, String> map(List<KeyValue> attributes) {
    Map<String, String> map = new TreeMap<>();
    attributes.forEach(pair -> map.put(pair.getKey(), pair.getValue().getStringValue()));
    return map;
  }

  static String hex(ByteString id) {
    return HexFormat.of().formatHex(id.toByteArray());
  }

  @Override
  public void close() {
    status.complete(200);
    server.stop(0);
    threads.shutdownNow();
  }

  private static void add(
      String name, HistogramDataPoint point, Map<Exposition.Series, Double> series) {
    Map<String, String> labels = map(point.getAttributesList());
    series.put(new Exposition.Series(name + "_count", labels), (double) point.getCount());
    series.put(new Exposition.Series(name + "_sum", labels), point.getSum());
    double below = 0;
    for (int i = 0; i < point.getBucketCountsCount(); i++) {
      Map<String, String> bucket = new TreeMap<>(labels);
      bucket.put(
          "le",
          i < point.getExplicitBoundsCount()
              ? Double.toString(point.getExplicitBounds(i))
              : "+Inf");
      below += (double) point.getBucketCounts(i);
      series.put(new Exposition.Series(name + "_bucket", bucket), below);
    }
  }

  private void receive(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] body = exchange.getRequestBody().readAllBytes();
      authorization = exchange.getRequestHeaders().getFirst("Authorization");
      requests.incrementAndGet();
      int answer = status.join();
      if (answer == 200 && exchange.getRequestURI().getPath().equals("/v1/metrics")) {
        exports.addAll(ExportMetricsServiceRequest.parseFrom(body).getResourceMetricsList());
      } else if (answer == 200) {
        ExportTraceServiceRequest.parseFrom(body).getResourceSpansList().stream()
            .flatMap(resource -> resource.getScopeSpansList().stream())
            .forEach(scope -> spans.addAll(scope.getSpansList()));
      }
      exchange.sendResponseHeaders(answer, -1);
    }
  }
}
