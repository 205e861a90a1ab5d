package io.sluice.monitoring.dashboards;

import java.util.Locale;
import tools.jackson.databind.node.ObjectNode;

/** The three dashboards, and the ways between them. */
enum Page {
  OVERVIEW("Overview"),
  POOL("Pool"),
  PROJECT("Project");

  private final String heading;

  Page(String heading) {
    this.heading = heading;
  }

  String heading() {
    return heading;
  }

  /** For a pool or a project, also the name of its label and of its variable. */
  String subject() {
    return heading.toLowerCase(Locale.ROOT);
  }

  String uid() {
    return "sluice-" + subject();
  }

  /** A link for the top of a dashboard. */
  ObjectNode link() {
    return link(heading, "").put("keepTime", true);
  }

  /** A link to what was clicked, whose labels Grafana offers under {@code source}. */
  ObjectNode link(String source) {
    return link(
        "Open the " + subject(),
        "&var-region=${%1$s.region}&var-%2$s=${%1$s.%2$s}&${__url_time_range}"
            .formatted(source, subject()));
  }

  private ObjectNode link(String title, String parameters) {
    String deployment = "${datasource:queryparam}&${job:queryparam}&${instance:queryparam}";
    return Json.of(
            """
            {type: link, icon: dashboard, tooltip: '', tags: [], asDropdown: false,
             targetBlank: false, includeVars: false, keepTime: false}
            """)
        .put("title", title)
        .put("url", "/d/" + uid() + "?" + deployment + parameters);
  }
}
