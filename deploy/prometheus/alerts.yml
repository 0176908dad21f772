groups:
  - name: mcpi
    rules:
      - alert: McpiDown
        expr: up{job="mcpi"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped. After a lost device, its log ends with device_lost."

      - alert: McpiStalled
        expr: >
          sum by (instance) (rate(mcpi_samples_total[2m])) == 0
          and on (instance) min_over_time(mcpi_sampling_jobs[2m]) > 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has jobs, but computes no samples."

      - alert: McpiFull
        expr: sum by (instance) (rate(mcpi_requests_total{outcome="full"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps refusing requests. Add a replica, or raise the limit that its log names."

      - alert: McpiFailing
        expr: >
          sum by (instance) (rate(mcpi_requests_total{outcome=~"failed|unavailable"}[5m]))
          / sum by (instance) (rate(mcpi_requests_total[5m])) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} fails more than 5% of its requests."
