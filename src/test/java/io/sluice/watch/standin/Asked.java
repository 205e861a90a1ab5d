package io.sluice.watch.standin;

import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A request to the stand-in. Its body is null for a GET. */
public record Asked(String path, Map<String, List<String>> query, String body) {
  public static Asked of(String target, String body) {
    URI uri = URI.create(target);
    Map<String, List<String>> query = new TreeMap<>();
    for (String pair : uri.getRawQuery() == null ? new String[0] : uri.getRawQuery().split("&")) {
      String[] parts = pair.split("=", 2);
      query
          .computeIfAbsent(parts[0], name -> new ArrayList<>())
          .add(URLDecoder.decode(parts[1], StandardCharsets.UTF_8));
    }
    return new Asked(uri.getPath(), query, body);
  }

  public String get(String name, String otherwise) {
    return query.containsKey(name) ? query.get(name).get(0) : otherwise;
  }

  /** The project that the path names; empty if there is none. */
  public String project() {
    Matcher project = Pattern.compile("/projects/([^/]+)").matcher(path);
    return project.find() ? project.group(1) : "";
  }

  public boolean listsJobs() {
    return path.endsWith("/jobs");
  }
}
