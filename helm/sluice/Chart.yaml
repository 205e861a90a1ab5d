apiVersion: v2
name: sluice
description: BigQuery's query queue as a service that you can run, watch and be alerted on.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.25.0-0"
keywords: [bigquery, queue, admission, prometheus]
