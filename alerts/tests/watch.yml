rule_files: [../watch.yml]
evaluation_interval: 1m
tests:
  - name: one project fails while another is polled
    interval: 1m
    input_series:
      - series: sluice_watch_last_success_timestamp_seconds{job="q", instance="a", project="alpha"}
        values: 0+60x5 300x25
      - series: sluice_watch_last_success_timestamp_seconds{job="q", instance="a", project="beta"}
        values: 0+60x30
    alert_rule_test:
      - {eval_time: 12m, alertname: SluiceWatchStale, exp_alerts: []}
      - eval_time: 13m
        alertname: SluiceWatchStale
        exp_alerts:
          - exp_labels: {severity: warning, job: q, project: alpha}
            exp_annotations:
              summary: Project alpha has had no complete poll since 1970-01-01 00:05:00 +0000 UTC.
              description: Its jobs are missing from the counts of the pools that it uses.
              runbook_url: docs/runbook.md#sluicewatchstale
      - {eval_time: 30m, alertname: SluiceWatchBlind, exp_alerts: []}

  - name: every project fails
    interval: 1m
    input_series:
      - series: sluice_watch_last_success_timestamp_seconds{job="q", instance="a", project="alpha"}
        values: 0+60x5 300x25
      - series: sluice_watch_last_success_timestamp_seconds{job="q", instance="a", project="beta"}
        values: 0+60x4 240x25
    alert_rule_test:
      - {eval_time: 17m, alertname: SluiceWatchBlind, exp_alerts: []}
      - eval_time: 18m
        alertname: SluiceWatchBlind
        exp_alerts:
          - exp_labels: {severity: critical, job: q}
            exp_annotations:
              summary: q has completed no poll of any project since 1970-01-01 00:05:00 +0000 UTC.
              description: Until a poll succeeds, no alert about BigQuery's queues can fire.
              runbook_url: docs/runbook.md#sluicewatchblind

  - name: no poll ever succeeded, and a restart does not start the count again
    interval: 1m
    input_series:
      - series: sluice_watch_last_success_timestamp_seconds{job="q", instance="a", project="alpha"}
        values: 0x6 stale
      - series: sluice_watch_last_success_timestamp_seconds{job="q", instance="b", project="alpha"}
        values: _x7 0x20
    alert_rule_test:
      - eval_time: 13m
        alertname: SluiceWatchBlind
        exp_alerts:
          - exp_labels: {severity: critical, job: q}
            exp_annotations:
              summary: q has completed no poll of any project since it started.
              description: Until a poll succeeds, no alert about BigQuery's queues can fire.
              runbook_url: docs/runbook.md#sluicewatchblind
      - eval_time: 8m
        alertname: SluiceWatchStale
        exp_alerts:
          - exp_labels: {severity: warning, job: q, project: alpha}
            exp_annotations:
              summary: Project alpha has had no complete poll since the watch started.
              description: Its jobs are missing from the counts of the pools that it uses.
              runbook_url: docs/runbook.md#sluicewatchstale
