package io.sluice.http.discovery;

import io.sluice.http.wire.JsonWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** The discovery document of one API. It tells how to call each method, and nothing of bodies. */
record Document(String api, String version, String servicePath, List<Method> methods) {
  static final String ANY_OBJECT = "Object";

  void write(JsonWriter out) {
    out.text("kind", "discovery#restDescription");
    out.text("discoveryVersion", "v1");
    out.text("id", api + ":" + version);
    out.text("name", api);
    out.text("version", version);
    out.text("protocol", "rest");
    // Only the client knows by what address it reaches the service.
    out.text("rootUrl", "/");
    out.text("servicePath", servicePath);
    out.text("basePath", "/" + servicePath);
    out.text("baseUrl", "/" + servicePath);
    out.object("schemas", schemas -> schemas.object(ANY_OBJECT, Document::writeAnyObject));
    writeResource(out, methods, 0);
  }

  private static void writeAnyObject(JsonWriter out) {
    out.text("id", ANY_OBJECT);
    out.text("type", "object");
  }

  /** Writes the methods whose names share their first {@code depth} parts. */
  private void writeResource(JsonWriter out, List<Method> within, int depth) {
    Map<String, Method> own = new TreeMap<>();
    Map<String, List<Method>> nested = new TreeMap<>();
    for (Method method : within) {
      List<String> parts = method.nameParts();
      if (parts.size() == depth + 1) {
        own.put(parts.get(depth), method);
      } else {
        nested.computeIfAbsent(parts.get(depth), name -> new ArrayList<>()).add(method);
      }
    }
    writeMap(out, "methods", own, (inner, method) -> method.write(inner, api));
    writeMap(out, "resources", nested, (inner, deeper) -> writeResource(inner, deeper, depth + 1));
  }

  private static <T> void writeMap(
      JsonWriter out, String name, Map<String, T> entries, BiConsumer<JsonWriter, T> fields) {
    if (!entries.isEmpty()) {
      out.object(
          name,
          map ->
              entries.forEach(
                  (key, value) -> map.object(key, inner -> fields.accept(inner, value))));
    }
  }
}
