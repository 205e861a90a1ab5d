rule_files: [../service.yml]
evaluation_interval: 1m
tests:
  - name: a target stops answering, and another program that is down is not ours
    interval: 1m
    input_series:
      - series: up{job="q", instance="a"}
        values: 1x4 0x200
      - series: sluice_start_timestamp_seconds{job="q", instance="a", version="1"}
        values: 0x4 stale
      - series: up{job="other", instance="c"}
        values: 0x200
    alert_rule_test:
      - {eval_time: 6m, alertname: SluiceDown, exp_alerts: []}
      - eval_time: 7m
        alertname: SluiceDown
        exp_alerts:
          - exp_labels: {severity: critical, job: q, instance: a}
            exp_annotations:
              summary: Sluice at a does not answer scrapes.
              description: The process is down or out of reach, or it refuses the scrape's token.
              runbook_url: docs/runbook.md#sluicedown
      - eval_time: 3h
        alertname: SluiceDown
        exp_alerts:
          - exp_labels: {severity: critical, job: q, instance: a}
            exp_annotations:
              summary: Sluice at a does not answer scrapes.
              description: The process is down or out of reach, or it refuses the scrape's token.
              runbook_url: docs/runbook.md#sluicedown

  - name: a pod is replaced by one with another address
    interval: 1m
    input_series:
      - series: up{job="q", instance="a"}
        values: 1x4 0 stale
      - series: sluice_start_timestamp_seconds{job="q", instance="a", version="1"}
        values: 0x4 stale
      - series: up{job="q", instance="b"}
        values: _x7 1x20
      - series: sluice_start_timestamp_seconds{job="q", instance="b", version="1"}
        values: _x7 400x20
    alert_rule_test:
      - {eval_time: 8m, alertname: SluiceDown, exp_alerts: []}
      - {eval_time: 11m, alertname: SluiceMetricsAbsent, exp_alerts: []}

  - name: one of two deployments vanishes
    interval: 1m
    input_series:
      - series: sluice_start_timestamp_seconds{job="q", instance="a", version="1"}
        values: 0x4 stale
      - series: sluice_start_timestamp_seconds{job="other", instance="c", version="1"}
        values: 0x20
    alert_rule_test:
      - {eval_time: 9m, alertname: SluiceMetricsAbsent, exp_alerts: []}
      - eval_time: 10m
        alertname: SluiceMetricsAbsent
        exp_alerts:
          - exp_labels: {severity: critical, job: q}
            exp_annotations:
              summary: Prometheus has no metrics from Sluice (job q).
              description: Until they return, no alert about its queues can fire.
              runbook_url: docs/runbook.md#sluicemetricsabsent

  - name: Sluice was never scraped
    interval: 1m
    alert_rule_test:
      - eval_time: 5m
        alertname: SluiceMetricsAbsent
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Prometheus has no metrics from Sluice.
              description: Until they return, no alert about its queues can fire.
              runbook_url: docs/runbook.md#sluicemetricsabsent

  - name: a failover is quiet, and the leader of another deployment is no help
    interval: 1m
    input_series:
      - series: sluice_leader{job="q", instance="a"}
        values: 1 1 0x10
      - series: sluice_leader{job="q", instance="b"}
        values: 0 0 0 1 1 0x10
      - series: sluice_leader{job="other", instance="c"}
        values: 1x20
    alert_rule_test:
      - {eval_time: 2m, alertname: SluiceNoLeader, exp_alerts: []}
      - {eval_time: 4m, alertname: SluiceNoLeader, exp_alerts: []}
      - eval_time: 6m
        alertname: SluiceNoLeader
        exp_alerts:
          - exp_labels: {severity: critical, job: q}
            exp_annotations:
              summary: No instance of q is the leader.
              description: Every instance is a standby, so no job is accepted or started.
              runbook_url: docs/runbook.md#sluicenoleader

  - name: the lead goes back and forth, unlike in an upgrade
    interval: 1m
    input_series:
      - series: sluice_leader{job="q", instance="a"}
        values: 1 0 1 0 1 0 0x20
      - series: sluice_leader{job="q", instance="b"}
        values: 0 1 0 1 0 1 1x20
      - series: sluice_leader{job="upgraded", instance="a"}
        values: 1 _ 0 1 1x20
      - series: sluice_leader{job="upgraded", instance="b"}
        values: 0 1 1 _ 0x20
    alert_rule_test:
      - {eval_time: 4m, alertname: SluiceLeaderFlapping, exp_alerts: []}
      - eval_time: 5m
        alertname: SluiceLeaderFlapping
        exp_alerts:
          - exp_labels: {severity: warning, job: q}
            exp_annotations:
              summary: The lead of q was taken or lost 10 times in 15 minutes.
              description: Each change fails the requests under way, and aborts running writes.
              runbook_url: docs/runbook.md#sluiceleaderflapping
      - {eval_time: 18m, alertname: SluiceLeaderFlapping, exp_alerts: []}

  - name: the engine stops
    interval: 1m
    input_series:
      - series: sluice_engine_tick_timestamp_seconds{job="q", instance="a"}
        values: 0+60x5 300x5
      - series: sluice_leader{job="q", instance="a"}
        values: 1x12
      - series: sluice_engine_tick_timestamp_seconds{job="q", instance="b"}
        values: 0x12
      - series: sluice_leader{job="q", instance="b"}
        values: 0x12
    alert_rule_test:
      - {eval_time: 6m, alertname: SluiceEngineStalled, exp_alerts: []}
      - eval_time: 7m
        alertname: SluiceEngineStalled
        exp_alerts:
          - exp_labels: {severity: critical, job: q, instance: a}
            exp_annotations:
              summary: The engine at a last ran 2m 0s ago.
              description: While it stands still, no job starts and no deadline is enforced.
              runbook_url: docs/runbook.md#sluiceenginestalled

  - name: a scrape every four minutes is not a stall
    interval: 1m
    input_series:
      - series: sluice_engine_tick_timestamp_seconds{job="q", instance="a"}
        values: 0 _x3 240 _x3 480
    alert_rule_test:
      - {eval_time: 7m, alertname: SluiceEngineStalled, exp_alerts: []}

  - name: watch has neither a leader nor an engine
    interval: 1m
    input_series:
      - series: sluice_leader{job="q", instance="a"}
        values: 0x10
      - series: sluice_watch_last_success_timestamp_seconds{job="q", instance="a", project="alpha"}
        values: 0+60x10
      - series: sluice_engine_tick_timestamp_seconds{job="other", instance="c"}
        values: 0x10
      - series: sluice_watch_last_success_timestamp_seconds{job="other", instance="c", project="alpha"}
        values: 0+60x10
    alert_rule_test:
      - {eval_time: 10m, alertname: SluiceNoLeader, exp_alerts: []}
      - {eval_time: 10m, alertname: SluiceEngineStalled, exp_alerts: []}

  - name: one cut is quiet, and repeated ones are not
    interval: 1m
    input_series:
      - series: sluice_backend_limit_cuts_total{job="q", instance="a"}
        values: 0x4 1x24 2+1x30
    alert_rule_test:
      - {eval_time: 10m, alertname: SluiceBackendThrottled, exp_alerts: []}
      - {eval_time: 20m, alertname: SluiceBackendThrottled, exp_alerts: []}
      - eval_time: 50m
        alertname: SluiceBackendThrottled
        exp_alerts:
          - exp_labels: {severity: warning, job: q}
            exp_annotations:
              summary: The SQL backend of q had its limit cut 10 time(s) in 10 minutes.
              description: Queries keep running out of the memory that they share.
              runbook_url: docs/runbook.md#sluicebackendthrottled

  - name: projects stay folded
    interval: 1m
    input_series:
      - series: sluice_folded_projects{job="q", instance="a", region="US"}
        values: 7x60
      - series: sluice_folded_projects{job="q", instance="a", region="EU"}
        values: 0x60
    alert_rule_test:
      - {eval_time: 59m, alertname: SluiceProjectsFolded, exp_alerts: []}
      - eval_time: 60m
        alertname: SluiceProjectsFolded
        exp_alerts:
          - exp_labels: {severity: info, job: q, region: US}
            exp_annotations:
              summary: 7 project(s) in US are reported together as _other.
              description: More projects are active than metrics.max_projects allows series for.
              runbook_url: docs/runbook.md#sluiceprojectsfolded
