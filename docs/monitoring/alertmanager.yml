route:
  receiver: team
  group_by: [alertname, job, region, pool, project]
  group_wait: 10s
  routes:
    - matchers: [severity="critical"]
      receiver: pager
    - matchers: [severity="info"]
      receiver: dashboard-only

# Put your own pager and chat in place of the webhooks.
receivers:
  - name: pager
    webhook_configs:
      - url: http://127.0.0.1:5001/pager
  - name: team
    webhook_configs:
      - url: http://127.0.0.1:5001/team
  - name: dashboard-only

# One cause, one message.
inhibit_rules:
  - source_matchers: [alertname="SluiceQueueFull"]
    target_matchers: [alertname=~"SluiceQueueSaturated|SluiceQueueNearLimit|SluiceQueueFillingUp"]
    equal: [cluster, namespace, job, region, project]
  - source_matchers: [alertname=~"SluiceNoCapacity|SluiceAdmissionStuck"]
    target_matchers: [alertname=~"SluiceQueueStalled|SluiceInteractiveWaitHigh|SluiceBatchStarved"]
    equal: [cluster, namespace, job, region, pool]
  - source_matchers: [alertname="SluiceDown"]
    target_matchers: [alertname="SluiceMetricsAbsent"]
    equal: [cluster, namespace, job]
  - source_matchers: [alertname="SluiceWatchBlind"]
    target_matchers: [alertname="SluiceWatchStale"]
    equal: [cluster, namespace, job]
