# Is a pool's limit the right one, and is it being used?
groups:
  - name: sluice-capacity
    rules:
      # Under `watch` a limit is only observed, so this and the next rule leave it out.
      - alert: SluiceAdmissionStuck
        expr: |
          max without (instance, pod) (
            sluice_pending_jobs{priority="interactive"} > 0
            and ignoring (priority)
              sum without (priority) (sluice_running_jobs) < sluice_concurrency_limit
            unless ignoring (region, pool_type, pool, priority, project)
              sluice_watch_last_success_timestamp_seconds
          )
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: >-
            {{ $value }} interactive job(s) wait in pool {{ $labels.pool }} ({{ $labels.region }})
            although it runs fewer jobs than its limit.
          description: Sluice should have started them. This is a fault in the service.
          runbook_url: docs/runbook.md#sluiceadmissionstuck

      - alert: SluiceNoCapacity
        expr: |
          max without (instance, pod) (
            sum without (priority) (sluice_pending_jobs) > 0
            and sluice_concurrency_limit == 0
            unless ignoring (cause) rate(sluice_queueing_seconds_total{cause="backend"}[5m]) > 0
            unless ignoring (region, pool_type, pool, project)
              sluice_watch_last_success_timestamp_seconds
          )
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: >-
            {{ $value }} job(s) wait in pool {{ $labels.pool }} ({{ $labels.region }}), whose limit
            is 0.
          description: It has no slots of its own and none to borrow.
          runbook_url: docs/runbook.md#sluicenocapacity

      # Only a threshold that was tested counts: idle slots come and go while nobody needs them.
      - record: sluice:threshold_while_queueing:max
        expr: |
          max without (instance, pod) (
            sluice_dynamic_concurrency_threshold and ignoring (priority) sluice_pending_jobs > 0
          )

      - alert: SluiceThresholdDropped
        expr: |
          sluice:threshold_while_queueing:max / max_over_time(sluice:threshold_while_queueing:max[6h])
          < 0.5 # threshold
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: >-
            Jobs wait in pool {{ $labels.pool }} ({{ $labels.region }}), whose threshold fell to
            {{ $value | humanizePercentage }} of its 6-hour high.
          description: The queue comes from lost capacity, not only from more demand.
          runbook_url: docs/runbook.md#sluicethresholddropped

      - alert: SluicePoolSaturated
        expr: |
          sum without (instance, pod, cause) (
            rate(sluice_queueing_seconds_total{cause="threshold"}[30m])
          ) > 0.9 # threshold
        for: 30m
        labels:
          severity: info
        annotations:
          summary: >-
            Jobs in pool {{ $labels.pool }} ({{ $labels.region }}) wait for slots
            {{ $value | humanizePercentage }} of the time.
          description: Nothing need be wrong, but the pool has no room to spare.
          runbook_url: docs/runbook.md#sluicepoolsaturated

      - alert: SluiceTargetTooLow
        expr: |
          sum without (instance, pod, cause) (
            rate(sluice_queueing_seconds_total{cause="target"}[30m])
          ) > 0.5 # threshold
          and max without (instance, pod) (
            (sluice_target_job_concurrency > 0) < sluice_dynamic_concurrency_threshold / 2
          )
        for: 30m
        labels:
          severity: info
        annotations:
          summary: >-
            The target of pool {{ $labels.pool }} ({{ $labels.region }}) holds jobs back
            {{ $value | humanizePercentage }} of the time.
          description: Its slots would run more than twice as many jobs.
          runbook_url: docs/runbook.md#sluicetargettoolow
