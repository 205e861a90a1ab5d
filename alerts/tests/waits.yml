rule_files: [../waits.yml]
evaluation_interval: 1m
tests:
  - name: a frozen queue pages once half a timeout is used
    interval: 1m
    input_series:
      - series: sluice_oldest_pending_age_seconds{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 0+60x40
      - series: sluice_jobs_started_total{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 9x40
      - series: sluice_queue_timeout_used_ratio{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 0+0.02x40
    alert_rule_test:
      - {eval_time: 24m, alertname: SluiceQueueStalled, exp_alerts: []}
      - eval_time: 26m
        alertname: SluiceQueueStalled
        exp_alerts:
          - exp_labels: {severity: critical, job: q, region: US, pool_type: reservation, pool: "admin:US.prod", priority: interactive}
            exp_annotations:
              summary: No interactive job has started in pool admin:US.prod (US) for 15 minutes; the oldest has waited 26m 0s.
              description: Unless a place frees, the waiting jobs time out.
              runbook_url: docs/runbook.md#sluicequeuestalled

  - name: a frozen queue whose timeout is unknown
    interval: 1m
    input_series:
      - series: sluice_oldest_pending_age_seconds{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 0+60x40
      - series: sluice_jobs_started_total{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 9x40
    alert_rule_test:
      - {eval_time: 15m, alertname: SluiceQueueStalled, exp_alerts: []}
      - eval_time: 16m
        alertname: SluiceQueueStalled
        exp_alerts:
          - exp_labels: {severity: critical, job: q, region: US, pool_type: reservation, pool: "admin:US.prod", priority: interactive}
            exp_annotations:
              summary: No interactive job has started in pool admin:US.prod (US) for 15 minutes; the oldest has waited 16m 0s.
              description: Unless a place frees, the waiting jobs time out.
              runbook_url: docs/runbook.md#sluicequeuestalled

  - name: a frozen queue whose jobs time out after ten minutes
    interval: 1m
    input_series:
      - series: sluice_oldest_pending_age_seconds{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 0+60x9 540x20
      - series: sluice_jobs_started_total{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 9x30
      - series: sluice_queue_timeout_used_ratio{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 0+0.1x9 0.9x20
    alert_rule_test:
      - eval_time: 16m
        alertname: SluiceQueueStalled
        exp_alerts:
          - exp_labels: {severity: critical, job: q, region: US, pool_type: reservation, pool: "admin:US.prod", priority: interactive}
            exp_annotations:
              summary: No interactive job has started in pool admin:US.prod (US) for 15 minutes; the oldest has waited 9m 0s.
              description: Unless a place frees, the waiting jobs time out.
              runbook_url: docs/runbook.md#sluicequeuestalled

  - name: a frozen queue stays frozen through a failover
    interval: 1m
    input_series:
      - series: sluice_oldest_pending_age_seconds{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 0+60x19 stale
      - series: sluice_jobs_started_total{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 9x19 stale
      - series: sluice_oldest_pending_age_seconds{job="q", instance="b", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: _x20 1200+60x10
      - series: sluice_jobs_started_total{job="q", instance="b", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: _x20 0x10
    alert_rule_test:
      - eval_time: 21m
        alertname: SluiceQueueStalled
        exp_alerts:
          - exp_labels: {severity: critical, job: q, region: US, pool_type: reservation, pool: "admin:US.prod", priority: interactive}
            exp_annotations:
              summary: No interactive job has started in pool admin:US.prod (US) for 15 minutes; the oldest has waited 21m 0s.
              description: Unless a place frees, the waiting jobs time out.
              runbook_url: docs/runbook.md#sluicequeuestalled

  - name: jobs start as the new leader takes over
    interval: 1m
    input_series:
      - series: sluice_oldest_pending_age_seconds{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 0+60x19 stale
      - series: sluice_jobs_started_total{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 9x19 stale
      - series: sluice_oldest_pending_age_seconds{job="q", instance="b", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: _x20 1200+60x10
      - series: sluice_jobs_started_total{job="q", instance="b", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: _x20 2x10
    alert_rule_test:
      - {eval_time: 21m, alertname: SluiceQueueStalled, exp_alerts: []}

  - name: the queue was empty in between
    interval: 1m
    input_series:
      - series: sluice_oldest_pending_age_seconds{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 60x4 0x9 60+60x10
      - series: sluice_jobs_started_total{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 9x25
    alert_rule_test:
      - {eval_time: 18m, alertname: SluiceQueueStalled, exp_alerts: []}

  - name: a long queue that moves
    interval: 1m
    input_series:
      - series: sluice_oldest_pending_age_seconds{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 3600x30
      - series: sluice_jobs_started_total{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 0+1x30
      - series: sluice_queue_timeout_used_ratio{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 0.6x30
    alert_rule_test:
      - {eval_time: 0m, alertname: SluiceQueueStalled, exp_alerts: []}
      - {eval_time: 30m, alertname: SluiceQueueStalled, exp_alerts: []}
      - {eval_time: 30m, alertname: SluiceQueueTimeoutNear, exp_alerts: []}

  - name: a job nears its timeout
    interval: 1m
    input_series:
      - series: sluice_queue_timeout_used_ratio{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 0.7 0.9x5
    alert_rule_test:
      - {eval_time: 2m, alertname: SluiceQueueTimeoutNear, exp_alerts: []}
      - eval_time: 3m
        alertname: SluiceQueueTimeoutNear
        exp_alerts:
          - exp_labels: {severity: warning, job: q, region: US, pool_type: reservation, pool: "admin:US.prod", priority: interactive}
            exp_annotations:
              summary: A waiting interactive job in pool admin:US.prod (US) has used 90% of its queue timeout.
              description: At 100% it fails without having run.
              runbook_url: docs/runbook.md#sluicequeuetimeoutnear

  - name: jobs time out, and cancelled ones do not count
    interval: 1m
    input_series:
      - series: sluice_start_timestamp_seconds{job="q", instance="a", version="1"}
        values: -9000x40
      - series: sluice_jobs_dropped_total{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive", reason="queue_timeout"}
        values: 5x14 7x20
      - series: sluice_jobs_dropped_total{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive", reason="cancelled"}
        values: 0+1x35
    alert_rule_test:
      - {eval_time: 0m, alertname: SluiceJobsTimingOut, exp_alerts: []}
      - {eval_time: 14m, alertname: SluiceJobsTimingOut, exp_alerts: []}
      - eval_time: 15m
        alertname: SluiceJobsTimingOut
        exp_alerts:
          - exp_labels: {severity: warning, job: q, region: US, pool_type: reservation, pool: "admin:US.prod", priority: interactive}
            exp_annotations:
              summary: 2 interactive job(s) timed out in the queue of pool admin:US.prod (US) in 10 minutes.
              description: They failed without having run.
              runbook_url: docs/runbook.md#sluicejobstimingout
      - {eval_time: 26m, alertname: SluiceJobsTimingOut, exp_alerts: []}

  - name: a counter is born above 0 after a restart
    interval: 1m
    input_series:
      - series: sluice_start_timestamp_seconds{job="q", instance="a", version="1"}
        values: -9000x4 stale
      - series: sluice_jobs_dropped_total{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive", reason="queue_timeout"}
        values: 0x4 stale
      - series: sluice_start_timestamp_seconds{job="q", instance="b", version="1"}
        values: _x20 1190x20
      - series: sluice_jobs_dropped_total{job="q", instance="b", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive", reason="queue_timeout"}
        values: _x20 12x20
    alert_rule_test:
      - eval_time: 20m
        alertname: SluiceJobsTimingOut
        exp_alerts:
          - exp_labels: {severity: warning, job: q, region: US, pool_type: reservation, pool: "admin:US.prod", priority: interactive}
            exp_annotations:
              summary: 12 interactive job(s) timed out in the queue of pool admin:US.prod (US) in 10 minutes.
              description: They failed without having run.
              runbook_url: docs/runbook.md#sluicejobstimingout
      - {eval_time: 31m, alertname: SluiceJobsTimingOut, exp_alerts: []}

  - name: a standby takes over, and its counter is born above 0
    interval: 1m
    input_series:
      - series: sluice_start_timestamp_seconds{job="q", instance="a", version="1"}
        values: -9000x40
      - series: sluice_jobs_dropped_total{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive", reason="queue_timeout"}
        values: _x20 12x20
    alert_rule_test:
      - eval_time: 20m
        alertname: SluiceJobsTimingOut
        exp_alerts:
          - exp_labels: {severity: warning, job: q, region: US, pool_type: reservation, pool: "admin:US.prod", priority: interactive}
            exp_annotations:
              summary: 12 interactive job(s) timed out in the queue of pool admin:US.prod (US) in 10 minutes.
              description: They failed without having run.
              runbook_url: docs/runbook.md#sluicejobstimingout
      - {eval_time: 31m, alertname: SluiceJobsTimingOut, exp_alerts: []}

  - name: one job in ten is denied here, and one in a hundred there
    interval: 1m
    input_series:
      - series: sluice_jobs_rejected_total{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive", reason="admission_denied"}
        values: 0+10x20
      - series: sluice_jobs_submitted_total{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 0+100x20
      - series: sluice_jobs_rejected_total{job="other", instance="c", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive", reason="admission_denied"}
        values: 0+1x20
      - series: sluice_jobs_submitted_total{job="other", instance="c", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 0+100x20
    alert_rule_test:
      - {eval_time: 10m, alertname: SluiceAdmissionDenied, exp_alerts: []}
      - eval_time: 11m
        alertname: SluiceAdmissionDenied
        exp_alerts:
          - exp_labels: {severity: warning, job: q, region: US, pool_type: reservation, pool: "admin:US.prod", priority: interactive}
            exp_annotations:
              summary: Pool admin:US.prod (US) refuses 10% of its interactive jobs with ADMISSION_DENIED.
              description: They cannot start at once, and may not wait.
              runbook_url: docs/runbook.md#sluiceadmissiondenied

  - name: a pool whose very first job is denied, and the next one too
    interval: 1m
    input_series:
      - series: sluice_jobs_rejected_total{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive", reason="admission_denied"}
        values: _x5 1x7 2x10
      - series: sluice_jobs_submitted_total{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: _x5 1x7 2x10
    alert_rule_test:
      - eval_time: 15m
        alertname: SluiceAdmissionDenied
        exp_alerts:
          - exp_labels: {severity: warning, job: q, region: US, pool_type: reservation, pool: "admin:US.prod", priority: interactive}
            exp_annotations:
              summary: Pool admin:US.prod (US) refuses 100% of its interactive jobs with ADMISSION_DENIED.
              description: They cannot start at once, and may not wait.
              runbook_url: docs/runbook.md#sluiceadmissiondenied

  - name: one burst of denials
    interval: 1m
    input_series:
      - series: sluice_jobs_rejected_total{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive", reason="admission_denied"}
        values: 0x14 500x20
      - series: sluice_jobs_submitted_total{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 0+100x35
    alert_rule_test:
      - {eval_time: 25m, alertname: SluiceAdmissionDenied, exp_alerts: []}

  - name: half of the waits are slow, however the bucket is spelt
    interval: 1m
    input_series:
      - series: sluice_queue_wait_seconds_bucket{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive", outcome="started", le="60.0"}
        values: 0+5x20
      - series: sluice_queue_wait_seconds_count{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive", outcome="started"}
        values: 0+10x20
      - series: sluice_queue_wait_seconds_bucket{job="other", instance="c", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive", outcome="started", le="60"}
        values: 0+5x20
      - series: sluice_queue_wait_seconds_count{job="other", instance="c", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive", outcome="started"}
        values: 0+10x20
    alert_rule_test:
      - {eval_time: 9m, alertname: SluiceWaitBudgetBurn, exp_alerts: []}
      - {eval_time: 11m, alertname: SluiceWaitBudgetBurn, exp_alerts: []}
      - eval_time: 15m
        alertname: SluiceWaitBudgetBurn
        exp_alerts:
          - exp_labels: {severity: warning, job: q, region: US, pool_type: reservation, pool: "admin:US.prod", priority: interactive}
            exp_annotations:
              summary: In the last hour, 50% of the interactive jobs in pool admin:US.prod (US) waited over a minute.
              description: The objective is 1%, and the slow waits go on.
              runbook_url: docs/runbook.md#sluicewaitbudgetburn
          - exp_labels: {severity: warning, job: other, region: US, pool_type: reservation, pool: "admin:US.prod", priority: interactive}
            exp_annotations:
              summary: In the last hour, 50% of the interactive jobs in pool admin:US.prod (US) waited over a minute.
              description: The objective is 1%, and the slow waits go on.
              runbook_url: docs/runbook.md#sluicewaitbudgetburn

  - name: slow waits that are over, or too few to judge
    interval: 1m
    input_series:
      - series: sluice_queue_wait_seconds_bucket{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive", outcome="started", le="60.0"}
        values: 0x20 10+10x10
      - series: sluice_queue_wait_seconds_count{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive", outcome="started"}
        values: 0+10x31
      - series: sluice_queue_wait_seconds_bucket{job="other", instance="c", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive", outcome="started", le="60.0"}
        values: 0x31
      - series: sluice_queue_wait_seconds_count{job="other", instance="c", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive", outcome="started"}
        values: 0+1x31
    alert_rule_test:
      - {eval_time: 30m, alertname: SluiceWaitBudgetBurn, exp_alerts: []}

  - name: an interactive job waits long, and a batch job longer
    interval: 1m
    input_series:
      - series: sluice_oldest_pending_age_seconds{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 0+60x20
      - series: sluice_oldest_pending_age_seconds{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="batch"}
        values: 9000x20
    alert_rule_test:
      - {eval_time: 10m, alertname: SluiceInteractiveWaitHigh, exp_alerts: []}
      - eval_time: 11m
        alertname: SluiceInteractiveWaitHigh
        exp_alerts:
          - exp_labels: {severity: warning, job: q, region: US, pool_type: reservation, pool: "admin:US.prod", priority: interactive}
            exp_annotations:
              summary: An interactive job in pool admin:US.prod (US) has waited 11m 0s.
              description: Someone is probably waiting for its answer.
              runbook_url: docs/runbook.md#sluiceinteractivewaithigh

  - name: batch jobs wait until one gets a place
    interval: 1m
    input_series:
      - series: sluice_pending_jobs{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="batch"}
        values: 4x40
      - series: sluice_running_jobs{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="batch"}
        values: 0x30 1x10
      - series: sluice_running_jobs{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 5x40
    alert_rule_test:
      - {eval_time: 29m, alertname: SluiceBatchStarved, exp_alerts: []}
      - eval_time: 30m
        alertname: SluiceBatchStarved
        exp_alerts:
          - exp_labels: {severity: warning, job: q, region: US, pool_type: reservation, pool: "admin:US.prod", priority: batch}
            exp_annotations:
              summary: 4 batch job(s) wait in pool admin:US.prod (US), and none runs.
              description: Interactive jobs take every place, or the pool has none.
              runbook_url: docs/runbook.md#sluicebatchstarved
      - {eval_time: 31m, alertname: SluiceBatchStarved, exp_alerts: []}
