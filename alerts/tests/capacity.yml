rule_files: [../capacity.yml]
evaluation_interval: 1m
tests:
  - name: jobs wait beside a free place
    interval: 1m
    input_series:
      - series: sluice_pending_jobs{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 3x10
      - series: sluice_running_jobs{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 2x10
      - series: sluice_running_jobs{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="batch"}
        values: 1x10
      - series: sluice_concurrency_limit{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod"}
        values: 4x10
    alert_rule_test:
      - {eval_time: 4m, alertname: SluiceAdmissionStuck, exp_alerts: []}
      - eval_time: 5m
        alertname: SluiceAdmissionStuck
        exp_alerts:
          - exp_labels: {severity: critical, job: q, region: US, pool_type: reservation, pool: "admin:US.prod", priority: interactive}
            exp_annotations:
              summary: 3 interactive job(s) wait in pool admin:US.prod (US) although it runs fewer jobs than its limit.
              description: Sluice should have started them. This is a fault in the service.
              runbook_url: docs/runbook.md#sluiceadmissionstuck

  - name: both priorities together fill the pool
    interval: 1m
    input_series:
      - series: sluice_pending_jobs{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 3x10
      - series: sluice_running_jobs{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 2x10
      - series: sluice_running_jobs{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="batch"}
        values: 2x10
      - series: sluice_concurrency_limit{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod"}
        values: 4x10
    alert_rule_test:
      - {eval_time: 10m, alertname: SluiceAdmissionStuck, exp_alerts: []}
      - {eval_time: 10m, alertname: SluiceNoCapacity, exp_alerts: []}

  - name: batch jobs wait at their own limit
    interval: 1m
    input_series:
      - series: sluice_pending_jobs{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 0x10
      - series: sluice_pending_jobs{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="batch"}
        values: 9x10
      - series: sluice_running_jobs{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="batch"}
        values: 3x10
      - series: sluice_concurrency_limit{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod"}
        values: 4x10
    alert_rule_test:
      - {eval_time: 10m, alertname: SluiceAdmissionStuck, exp_alerts: []}

  - name: jobs wait in a pool without slots
    interval: 1m
    input_series:
      - series: sluice_pending_jobs{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 1x10
      - series: sluice_pending_jobs{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="batch"}
        values: 2x10
      - series: sluice_concurrency_limit{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod"}
        values: 0x10
      - series: sluice_queueing_seconds_total{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", cause="backend"}
        values: 30x10
    alert_rule_test:
      - {eval_time: 4m, alertname: SluiceNoCapacity, exp_alerts: []}
      - eval_time: 5m
        alertname: SluiceNoCapacity
        exp_alerts:
          - exp_labels: {severity: critical, job: q, region: US, pool_type: reservation, pool: "admin:US.prod"}
            exp_annotations:
              summary: 3 job(s) wait in pool admin:US.prod (US), whose limit is 0.
              description: It has no slots of its own and none to borrow.
              runbook_url: docs/runbook.md#sluicenocapacity

  - name: the limit is 0 because other pools hold the backend
    interval: 1m
    input_series:
      - series: sluice_pending_jobs{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 1x10
      - series: sluice_concurrency_limit{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod"}
        values: 0x10
      - series: sluice_queueing_seconds_total{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", cause="backend"}
        values: 0+60x10
    alert_rule_test:
      - {eval_time: 10m, alertname: SluiceNoCapacity, exp_alerts: []}

  - name: watch only observes limits
    interval: 1m
    input_series:
      - series: sluice_pending_jobs{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 3x20
      - series: sluice_running_jobs{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 0x20
      - series: sluice_concurrency_limit{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod"}
        values: 4x9 0x10
      - series: sluice_watch_last_success_timestamp_seconds{job="q", instance="a", project="alpha"}
        values: 0+60x20
    alert_rule_test:
      - {eval_time: 9m, alertname: SluiceAdmissionStuck, exp_alerts: []}
      - {eval_time: 20m, alertname: SluiceNoCapacity, exp_alerts: []}

  - name: the threshold falls, and the leader changes
    interval: 1m
    input_series:
      - series: sluice_pending_jobs{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 3x9 stale
      - series: sluice_dynamic_concurrency_threshold{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod"}
        values: 100x9 stale
      - series: sluice_pending_jobs{job="q", instance="b", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: _x10 3x20
      - series: sluice_dynamic_concurrency_threshold{job="q", instance="b", region="US", pool_type="reservation", pool="admin:US.prod"}
        values: _x10 40x20
    alert_rule_test:
      - {eval_time: 24m, alertname: SluiceThresholdDropped, exp_alerts: []}
      - eval_time: 25m
        alertname: SluiceThresholdDropped
        exp_alerts:
          - exp_labels: {severity: warning, job: q, region: US, pool_type: reservation, pool: "admin:US.prod"}
            exp_annotations:
              summary: Jobs wait in pool admin:US.prod (US), whose threshold fell to 40% of its 6-hour high.
              description: The queue comes from lost capacity, not only from more demand.
              runbook_url: docs/runbook.md#sluicethresholddropped

  - name: the threshold was high only while nobody waited
    interval: 1m
    input_series:
      - series: sluice_pending_jobs{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", priority="interactive"}
        values: 0x9 3x20
      - series: sluice_dynamic_concurrency_threshold{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod"}
        values: 100x9 40x20
    alert_rule_test:
      - {eval_time: 30m, alertname: SluiceThresholdDropped, exp_alerts: []}

  - name: one pool always waits for slots, and another half the time
    interval: 1m
    input_series:
      - series: sluice_queueing_seconds_total{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", cause="threshold"}
        values: 0+60x70
      - series: sluice_queueing_seconds_total{job="other", instance="c", region="US", pool_type="reservation", pool="admin:US.prod", cause="threshold"}
        values: 0+30x70
    alert_rule_test:
      - {eval_time: 50m, alertname: SluicePoolSaturated, exp_alerts: []}
      - eval_time: 60m
        alertname: SluicePoolSaturated
        exp_alerts:
          - exp_labels: {severity: info, job: q, region: US, pool_type: reservation, pool: "admin:US.prod"}
            exp_annotations:
              summary: Jobs in pool admin:US.prod (US) wait for slots 100% of the time.
              description: Nothing need be wrong, but the pool has no room to spare.
              runbook_url: docs/runbook.md#sluicepoolsaturated

  - name: a target far below the threshold is raised to half of it
    interval: 1m
    input_series:
      - series: sluice_queueing_seconds_total{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod", cause="target"}
        values: 0+45x70
      - series: sluice_target_job_concurrency{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod"}
        values: 4x60 50x10
      - series: sluice_dynamic_concurrency_threshold{job="q", instance="a", region="US", pool_type="reservation", pool="admin:US.prod"}
        values: 100x70
    alert_rule_test:
      - {eval_time: 45m, alertname: SluiceTargetTooLow, exp_alerts: []}
      - eval_time: 60m
        alertname: SluiceTargetTooLow
        exp_alerts:
          - exp_labels: {severity: info, job: q, region: US, pool_type: reservation, pool: "admin:US.prod"}
            exp_annotations:
              summary: The target of pool admin:US.prod (US) holds jobs back 75% of the time.
              description: Its slots would run more than twice as many jobs.
              runbook_url: docs/runbook.md#sluicetargettoolow
      - {eval_time: 61m, alertname: SluiceTargetTooLow, exp_alerts: []}
      - {eval_time: 60m, alertname: SluicePoolSaturated, exp_alerts: []}
