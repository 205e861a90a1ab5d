# Is a project's queue full, or about to be? The limit is per project, location and priority.
groups:
  - name: sluice-projects
    rules:
      # increase() misses what a counter is born with. So its whole value counts when the process
      # is new, or when the series is new on a target that Prometheus was already scraping.
      - alert: SluiceQueueFull
        expr: |
          sum without (instance, pod, reason) (
            (
              sluice_project_jobs_rejected_total{reason="queue_full"} > 0
              and ignoring (region, project, reason, version)
                time() - sluice_start_timestamp_seconds < 300
            ) or (
              sluice_project_jobs_rejected_total{reason="queue_full"}
              unless sluice_project_jobs_rejected_total offset 5m
              unless ignoring (region, project, reason, version)
                (sluice_start_timestamp_seconds unless sluice_start_timestamp_seconds offset 5m)
            ) or increase(sluice_project_jobs_rejected_total{reason="queue_full"}[5m])
          ) > 0 # threshold
        labels:
          severity: critical
        annotations:
          summary: >-
            The queue of project {{ $labels.project }} in {{ $labels.region }} is full:
            {{ $value | printf "%.0f" }} job(s) refused in 5 minutes.
          description: Callers get quotaExceeded, and Google's clients do not retry it.
          runbook_url: docs/runbook.md#sluicequeuefull

      # No `for`: a queue that drains a little now and then would keep resetting it.
      - alert: SluiceQueueSaturated
        expr: |
          max without (instance, pod) (max_over_time(sluice_project_queue_fill_ratio[2m]))
          >= 0.95 # threshold
        labels:
          severity: critical
        annotations:
          summary: >-
            The {{ $labels.priority }} queue of project {{ $labels.project }} in
            {{ $labels.region }} reached {{ $value | humanizePercentage }} of its limit.
          description: At 100% new jobs are refused.
          runbook_url: docs/runbook.md#sluicequeuesaturated

      - alert: SluiceQueueNearLimit
        expr: |
          max without (instance, pod) (sluice_project_queue_fill_ratio) > 0.8 # threshold
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: >-
            The {{ $labels.priority }} queue of project {{ $labels.project }} in
            {{ $labels.region }} is {{ $value | humanizePercentage }} full.
          description: A small burst would fill it.
          runbook_url: docs/runbook.md#sluicequeuenearlimit

      # The trend's window is no longer than `for`, so one burst that then stands still is quiet.
      - alert: SluiceQueueFillingUp
        expr: |
          (
            max without (instance, pod) (sluice_project_queue_fill_ratio)
            and predict_linear(
              (max without (instance, pod) (sluice_project_queue_fill_ratio))[10m:30s], 30 * 60
            ) >= 1
          ) > 0.4 # threshold
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: >-
            The {{ $labels.priority }} queue of project {{ $labels.project }} in
            {{ $labels.region }} is {{ $value | humanizePercentage }} full and growing.
          description: At this pace it is full within 30 minutes.
          runbook_url: docs/runbook.md#sluicequeuefillingup
