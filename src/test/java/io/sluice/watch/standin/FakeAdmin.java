package io.sluice.watch.standin;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The stand-in's projects and options, and the reservations of {@code admin} in the US. */
public final class FakeAdmin {
  private static final String PARENT = "projects/admin/locations/US";

  private final Map<String, ObjectNode> reservations = new TreeMap<>();
  private final Map<String, ObjectNode> assignments = new TreeMap<>();
  private final Map<String, Long> interactiveTimeouts = new HashMap<>();
  private List<String> projects = List.of();

  /** A reservation of 100 baseline slots that may scale by 400. */
  public synchronized void reserve(String name, int target, String... assignees) {
    String path = PARENT + "/reservations/" + name;
    ObjectNode reservation = object().put("name", path).put("slotCapacity", "100");
    reservation.put("edition", "ENTERPRISE").putObject("autoscale").put("maxSlots", "400");
    if (target != 0) {
      reservation.put("concurrency", Integer.toString(target));
    }
    reservations.put(name, reservation);
    for (String assignee : assignees) {
      assignments.put(
          assignee,
          object()
              .put("name", path + "/assignments/" + assignments.size())
              .put("assignee", assignee)
              .put("jobType", "QUERY")
              .put("state", "ACTIVE"));
    }
  }

  public synchronized void listProjects(String... ids) {
    projects = List.of(ids);
  }

  public synchronized void setInteractiveTimeout(String project, long millis) {
    interactiveTimeouts.put(project, millis);
  }

  synchronized JsonNode answer(Asked asked) {
    String path = asked.path();
    boolean ours = path.startsWith("/v1/" + PARENT + "/");
    if (path.endsWith("/reservations")) {
      return page("reservations", ours ? reservations.values() : List.of(), asked);
    }
    if (path.endsWith("/reservations/-/assignments")) {
      return page("assignments", ours ? assignments.values() : List.of(), asked);
    }
    if (path.endsWith(":searchAllAssignments")) {
      String assignee = asked.get("query", "").replace("assignee=", "");
      ObjectNode nearest = assignments.getOrDefault(assignee, assignments.get("organizations/1"));
      boolean found = nearest != null && path.contains("/locations/US:");
      return page("assignments", found ? List.of(nearest) : List.of(), asked);
    }
    if (path.endsWith("/queries")) {
      return options(asked.body());
    }
    assertThat(path).isEqualTo("/bigquery/v2/projects");
    return page("projects", projects.stream().map(FakeAdmin::project).toList(), asked);
  }

  private JsonNode options(String request) {
    Matcher view =
        Pattern.compile("`([^`]+)`\\.`region-us`\\.INFORMATION_SCHEMA\\.EFFECTIVE_PROJECT_OPTIONS")
            .matcher(request);
    assertThat(view.find()).as(request).isTrue();
    ObjectNode answer = object().put("jobComplete", true);
    Long millis = interactiveTimeouts.get(view.group(1));
    if (millis != null) {
      ArrayNode cells = answer.putArray("rows").addObject().putArray("f");
      Stream.of(view.group(1), "default_interactive_query_queue_timeout_ms", millis.toString())
          .forEach(value -> cells.addObject().put("v", value));
    }
    return answer;
  }

  /** Pages hold 50, as those of {@code projects.list} do. */
  private static JsonNode page(String field, Collection<ObjectNode> all, Asked asked) {
    int from = Integer.parseInt(asked.get("pageToken", "0"));
    ObjectNode page = object();
    all.stream().skip(from).limit(50).forEach(item -> page.withArrayProperty(field).add(item));
    return from + 50 < all.size() ? page.put("nextPageToken", Integer.toString(from + 50)) : page;
  }

  private static ObjectNode project(String id) {
    ObjectNode project = object().put("id", id);
    project.putObject("projectReference").put("projectId", id);
    return project;
  }

  private static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }
}
