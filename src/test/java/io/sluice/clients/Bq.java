package io.sluice.clients;

import io.sluice.testing.Child;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Google's {@code bq}, in a sandbox. */
record Bq(Sandbox sandbox, Path bin) {
  Bq(Sandbox sandbox) {
    this(sandbox, Sandbox.installed("gcloud/bin/bq").getParent());
    // gcloud's cached answer to whether this is one of Google's machines.
    sandbox.write("gcloud/gce", "False");
  }

  /** The output of a query of the project {@code alpha} that must succeed. */
  String query(String flags, String sql) {
    return Sandbox.Exit.of(start("--project_id=alpha query " + flags, sql)).ok();
  }

  /** Returns once the job has ended. */
  void cancel(String jobId) {
    Sandbox.Exit.of(start("--project_id=alpha cancel " + jobId)).ok();
  }

  /** Starts it with the words, which are split at spaces, and then any SQL as it is. */
  Child start(String words, String... sql) {
    List<String> command = new ArrayList<>();
    command.add(bin.resolve("bq").toString());
    command.addAll(List.of("--api=" + sandbox.service(), "--oauth_access_token=" + Sandbox.TOKEN));
    command.addAll(List.of(words.split(" ", -1)));
    command.addAll(List.of(sql));
    return sandbox.start(
        command,
        Map.of(
            "PATH",
            bin + ":/usr/bin:/bin",
            "CLOUDSDK_PYTHON",
            bin.resolve("python").toString(),
            "CLOUDSDK_CONFIG",
            sandbox.home().resolve("gcloud").toString(),
            "CLOUDSDK_AUTH_ACCESS_TOKEN",
            Sandbox.TOKEN,
            "CLOUDSDK_CORE_CHECK_GCE_METADATA",
            "false",
            "CLOUDSDK_CORE_DISABLE_USAGE_REPORTING",
            "true",
            "CLOUDSDK_CORE_DISABLE_PROMPTS",
            "1",
            "CLOUDSDK_COMPONENT_MANAGER_DISABLE_UPDATE_CHECK",
            "true"));
  }
}
