# Can `sluice watch` still see BigQuery? Quiet under `sluice serve`.
groups:
  - name: sluice-watch
    rules:
      - alert: SluiceWatchBlind
        expr: |
          max without (instance, pod, project) (sluice_watch_last_success_timestamp_seconds)
          < time() - 120 # threshold
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: >-
            {{ $labels.job }} has completed no poll of any project since
            {{ if $value }}{{ $value | humanizeTimestamp }}{{ else }}it started{{ end }}.
          description: Until a poll succeeds, no alert about BigQuery's queues can fire.
          runbook_url: docs/runbook.md#sluicewatchblind

      - alert: SluiceWatchStale
        expr: |
          max without (instance, pod) (sluice_watch_last_success_timestamp_seconds)
          < time() - 120 # threshold
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: >-
            Project {{ $labels.project }} has had no complete poll since
            {{ if $value }}{{ $value | humanizeTimestamp }}{{ else }}the watch started{{ end }}.
          description: Its jobs are missing from the counts of the pools that it uses.
          runbook_url: docs/runbook.md#sluicewatchstale
