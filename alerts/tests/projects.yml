rule_files: [../projects.yml]
evaluation_interval: 1m
tests:
  - name: jobs are refused for a while
    interval: 1m
    input_series:
      - series: sluice_start_timestamp_seconds{job="q", instance="a", version="1"}
        values: -9000x40
      - series: sluice_project_jobs_rejected_total{job="q", instance="a", region="US", project="alpha", reason="queue_full"}
        values: 0x10 4x20
      - series: sluice_project_jobs_rejected_total{job="q", instance="a", region="US", project="alpha", reason="admission_denied"}
        values: 0+1x30
    alert_rule_test:
      - {eval_time: 10m, alertname: SluiceQueueFull, exp_alerts: []}
      - eval_time: 11m
        alertname: SluiceQueueFull
        exp_alerts:
          - exp_labels: {severity: critical, job: q, region: US, project: alpha}
            exp_annotations:
              summary: "The queue of project alpha in US is full: 4 job(s) refused in 5 minutes."
              description: Callers get quotaExceeded, and Google's clients do not retry it.
              runbook_url: docs/runbook.md#sluicequeuefull
      - {eval_time: 17m, alertname: SluiceQueueFull, exp_alerts: []}

  - name: the very first job is refused
    interval: 1m
    input_series:
      - series: sluice_start_timestamp_seconds{job="q", instance="a", version="1"}
        values: -9000x40
      - series: sluice_project_jobs_rejected_total{job="q", instance="a", region="US", project="alpha", reason="queue_full"}
        values: _x10 1x20
    alert_rule_test:
      - {eval_time: 9m, alertname: SluiceQueueFull, exp_alerts: []}
      - eval_time: 10m
        alertname: SluiceQueueFull
        exp_alerts:
          - exp_labels: {severity: critical, job: q, region: US, project: alpha}
            exp_annotations:
              summary: "The queue of project alpha in US is full: 1 job(s) refused in 5 minutes."
              description: Callers get quotaExceeded, and Google's clients do not retry it.
              runbook_url: docs/runbook.md#sluicequeuefull
      - eval_time: 14m
        alertname: SluiceQueueFull
        exp_alerts:
          - exp_labels: {severity: critical, job: q, region: US, project: alpha}
            exp_annotations:
              summary: "The queue of project alpha in US is full: 1 job(s) refused in 5 minutes."
              description: Callers get quotaExceeded, and Google's clients do not retry it.
              runbook_url: docs/runbook.md#sluicequeuefull
      - {eval_time: 16m, alertname: SluiceQueueFull, exp_alerts: []}

  - name: a project that went idle comes back with a refusal
    interval: 1m
    input_series:
      - series: sluice_start_timestamp_seconds{job="q", instance="a", version="1"}
        values: -9000x40
      - series: sluice_project_jobs_rejected_total{job="q", instance="a", region="US", project="alpha", reason="queue_full"}
        values: 1x9 stale _x9 1x10
    alert_rule_test:
      - eval_time: 20m
        alertname: SluiceQueueFull
        exp_alerts:
          - exp_labels: {severity: critical, job: q, region: US, project: alpha}
            exp_annotations:
              summary: "The queue of project alpha in US is full: 1 job(s) refused in 5 minutes."
              description: Callers get quotaExceeded, and Google's clients do not retry it.
              runbook_url: docs/runbook.md#sluicequeuefull

  - name: after a restart the counter is born at its old value
    interval: 1m
    input_series:
      - series: sluice_start_timestamp_seconds{job="q", instance="a", version="1"}
        values: -9000x9 590x20
      - series: sluice_project_jobs_rejected_total{job="q", instance="a", region="US", project="alpha", reason="queue_full"}
        values: 3x30
    alert_rule_test:
      - {eval_time: 9m, alertname: SluiceQueueFull, exp_alerts: []}
      - eval_time: 10m
        alertname: SluiceQueueFull
        exp_alerts:
          - exp_labels: {severity: critical, job: q, region: US, project: alpha}
            exp_annotations:
              summary: "The queue of project alpha in US is full: 3 job(s) refused in 5 minutes."
              description: Callers get quotaExceeded, and Google's clients do not retry it.
              runbook_url: docs/runbook.md#sluicequeuefull
      - {eval_time: 16m, alertname: SluiceQueueFull, exp_alerts: []}

  - name: a restart does not hide the refusals before it
    interval: 1m
    input_series:
      - series: sluice_start_timestamp_seconds{job="q", instance="a", version="1"}
        values: -9000x9 590x20
      - series: sluice_project_jobs_rejected_total{job="q", instance="a", region="US", project="alpha", reason="queue_full"}
        values: 0x7 3 3 0x20
    alert_rule_test:
      - eval_time: 11m
        alertname: SluiceQueueFull
        exp_alerts:
          - exp_labels: {severity: critical, job: q, region: US, project: alpha}
            exp_annotations:
              summary: "The queue of project alpha in US is full: 3 job(s) refused in 5 minutes."
              description: Callers get quotaExceeded, and Google's clients do not retry it.
              runbook_url: docs/runbook.md#sluicequeuefull

  - name: old refusals page nobody when Prometheus is new or misses a scrape
    interval: 1m
    input_series:
      - series: sluice_start_timestamp_seconds{job="q", instance="a", version="1"}
        values: -9000x9 stale -9000x20
      - series: sluice_project_jobs_rejected_total{job="q", instance="a", region="US", project="alpha", reason="queue_full"}
        values: 8x9 stale 8x20
    alert_rule_test:
      - {eval_time: 0m, alertname: SluiceQueueFull, exp_alerts: []}
      - {eval_time: 4m, alertname: SluiceQueueFull, exp_alerts: []}
      - {eval_time: 15m, alertname: SluiceQueueFull, exp_alerts: []}

  - name: a queue is full four minutes in five
    interval: 1m
    input_series:
      - series: sluice_project_queue_fill_ratio{job="q", instance="a", region="US", project="alpha", priority="interactive"}
        values: 1 1 1 1 0.7 1 1 1 1 0.7 1 1 1 1 0.7 0.7x5
    alert_rule_test:
      - eval_time: 3m
        alertname: SluiceQueueSaturated
        exp_alerts:
          - exp_labels: {severity: critical, job: q, region: US, project: alpha, priority: interactive}
            exp_annotations:
              summary: The interactive queue of project alpha in US reached 100% of its limit.
              description: At 100% new jobs are refused.
              runbook_url: docs/runbook.md#sluicequeuesaturated
      - eval_time: 9m
        alertname: SluiceQueueSaturated
        exp_alerts:
          - exp_labels: {severity: critical, job: q, region: US, project: alpha, priority: interactive}
            exp_annotations:
              summary: The interactive queue of project alpha in US reached 100% of its limit.
              description: At 100% new jobs are refused.
              runbook_url: docs/runbook.md#sluicequeuesaturated
      - eval_time: 14m
        alertname: SluiceQueueSaturated
        exp_alerts:
          - exp_labels: {severity: critical, job: q, region: US, project: alpha, priority: interactive}
            exp_annotations:
              summary: The interactive queue of project alpha in US reached 100% of its limit.
              description: At 100% new jobs are refused.
              runbook_url: docs/runbook.md#sluicequeuesaturated
      - {eval_time: 13m, alertname: SluiceQueueNearLimit, exp_alerts: []}
      - {eval_time: 17m, alertname: SluiceQueueSaturated, exp_alerts: []}

  - name: a queue stays nearly full through a failover
    interval: 1m
    input_series:
      - series: sluice_project_queue_fill_ratio{job="q", instance="a", region="US", project="alpha", priority="interactive"}
        values: 0.9x2 stale
      - series: sluice_project_queue_fill_ratio{job="q", instance="b", region="US", project="alpha", priority="interactive"}
        values: _x3 0.9x10
      - series: sluice_project_queue_fill_ratio{job="other", instance="c", region="US", project="alpha", priority="interactive"}
        values: 0.8x13
    alert_rule_test:
      - {eval_time: 4m, alertname: SluiceQueueNearLimit, exp_alerts: []}
      - eval_time: 5m
        alertname: SluiceQueueNearLimit
        exp_alerts:
          - exp_labels: {severity: warning, job: q, region: US, project: alpha, priority: interactive}
            exp_annotations:
              summary: The interactive queue of project alpha in US is 90% full.
              description: A small burst would fill it.
              runbook_url: docs/runbook.md#sluicequeuenearlimit
      - {eval_time: 5m, alertname: SluiceQueueSaturated, exp_alerts: []}

  - name: a queue grows steadily through a failover
    interval: 1m
    input_series:
      - series: sluice_project_queue_fill_ratio{job="q", instance="a", region="US", project="alpha", priority="interactive"}
        values: 0+0.02x25 stale
      - series: sluice_project_queue_fill_ratio{job="q", instance="b", region="US", project="alpha", priority="interactive"}
        values: _x26 0.52+0.02x20
    alert_rule_test:
      - {eval_time: 25m, alertname: SluiceQueueFillingUp, exp_alerts: []}
      - eval_time: 31m
        alertname: SluiceQueueFillingUp
        exp_alerts:
          - exp_labels: {severity: warning, job: q, region: US, project: alpha, priority: interactive}
            exp_annotations:
              summary: The interactive queue of project alpha in US is 62% full and growing.
              description: At this pace it is full within 30 minutes.
              runbook_url: docs/runbook.md#sluicequeuefillingup

  - name: one burst that then stands still, and slow growth
    interval: 1m
    input_series:
      - series: sluice_project_queue_fill_ratio{job="q", instance="a", region="US", project="alpha", priority="interactive"}
        values: 0x9 0.7x30
      - series: sluice_project_queue_fill_ratio{job="other", instance="c", region="US", project="alpha", priority="interactive"}
        values: 0.41+0.002x40
    alert_rule_test:
      - {eval_time: 20m, alertname: SluiceQueueFillingUp, exp_alerts: []}
      - {eval_time: 21m, alertname: SluiceQueueFillingUp, exp_alerts: []}
      - {eval_time: 40m, alertname: SluiceQueueFillingUp, exp_alerts: []}
