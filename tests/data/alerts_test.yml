# For `promtool test rules`. In each test, `bad` must alert and `good` must not.
rule_files: [../../deploy/prometheus/alerts.yml]
evaluation_interval: 1m

tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="mcpi", instance="bad"}', values: 1 0x5}
      - {series: 'up{job="mcpi", instance="good"}', values: 1 1 1 0 0 1}
    alert_rule_test:
      - alertname: McpiDown
        eval_time: 4m
        exp_alerts:
          - exp_labels: {severity: critical, job: mcpi, instance: bad}
            exp_annotations:
              summary: bad cannot be scraped. After a lost device, its log ends with device_lost.

  - interval: 30s
    input_series:
      - {series: 'mcpi_samples_total{instance="bad"}', values: 5x20}
      - {series: 'mcpi_sampling_jobs{instance="bad"}', values: 2x20}
      - {series: 'mcpi_samples_total{instance="good"}', values: 0+1000x20}
      - {series: 'mcpi_sampling_jobs{instance="good"}', values: 2x20}
      - {series: 'mcpi_samples_total{instance="idle"}', values: 5x20}
      - {series: 'mcpi_sampling_jobs{instance="idle"}', values: 0x20}
      - {series: 'mcpi_active_jobs{instance="idle"}', values: 2x20}  # Streams of points.
    alert_rule_test:
      - alertname: McpiStalled
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: critical, instance: bad}
            exp_annotations: {summary: "bad has jobs, but computes no samples."}

  - interval: 1m
    input_series:
      - {series: 'mcpi_requests_total{instance="bad", outcome="full"}', values: 0+1x20}
      - {series: 'mcpi_requests_total{instance="good", outcome="full"}', values: 0x9 50x10}
    alert_rule_test:
      - alertname: McpiFull
        eval_time: 13m
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad}
            exp_annotations: {summary: "bad keeps refusing requests. Add a replica, or raise the limit that its log names."}

  - interval: 1m
    input_series:
      - {series: 'mcpi_requests_total{instance="bad", outcome="ok"}', values: 0+100x20}
      - {series: 'mcpi_requests_total{instance="bad", outcome="failed"}', values: 0+10x20}
      - {series: 'mcpi_requests_total{instance="good", outcome="ok"}', values: 0+100x20}
      - {series: 'mcpi_requests_total{instance="good", outcome="failed"}', values: 0+1x20}
      - {series: 'mcpi_requests_total{instance="good", outcome="invalid"}', values: 0+100x20}
    alert_rule_test:
      - alertname: McpiFailing
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad}
            exp_annotations: {summary: bad fails more than 5% of its requests.}
