package io.sluice.engine;

import io.sluice.model.Priority;

/** A number of jobs for each priority. */
final class Counts {
  private int interactive;
  private int batch;

  void add(Priority priority, int jobs) {
    if (priority == Priority.INTERACTIVE) {
      interactive += jobs;
    } else {
      batch += jobs;
    }
  }

  int of(Priority priority) {
    return priority == Priority.INTERACTIVE ? interactive : batch;
  }

  int total() {
    return interactive + batch;
  }
}
