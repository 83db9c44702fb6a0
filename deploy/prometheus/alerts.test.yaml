# For `promtool test rules`. Samples are a quarter of a minute, or 900 ticks, apart.
rule_files: [alerts.yaml]

tests:
  - name: an empty server and a busy one raise nothing
    interval: 15s
    input_series:
      - { series: 'up{job="ravelin",instance="empty"}', values: 1x80 }
      - { series: 'ravelin_players{instance="empty"}', values: 0x80 }
      - { series: 'ravelin_tick_seconds_count{instance="empty"}', values: 5000x80 }
      - { series: 'ravelin_late_ticks_total{instance="empty"}', values: 900x80 }
      - { series: 'ravelin_store_up{instance="empty"}', values: 1x80 }
      - { series: 'ravelin_players{instance="busy"}', values: 256x80 }
      - { series: 'ravelin_max_players{instance="busy"}', values: 512x80 }
      - { series: 'ravelin_tick_seconds_count{instance="busy"}', values: 0+900x80 }
      - { series: 'ravelin_late_ticks_total{instance="busy"}', values: 0+9x80 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 15m, exp_samples: [] }

  - name: each fault raises its own alert
    interval: 15s
    input_series:
      - { series: 'up{job="ravelin",instance="down"}', values: 0x80 }
      - { series: 'ravelin_players{instance="stalled"}', values: 3x80 }
      - { series: 'ravelin_tick_seconds_count{instance="stalled"}', values: 5000x80 }
      - { series: 'ravelin_tick_seconds_count{instance="late"}', values: 0+900x80 }
      - { series: 'ravelin_late_ticks_total{instance="late"}', values: 0+90x80 }
      - { series: 'ravelin_store_up{instance="unsaved"}', values: 0x80 }
      - { series: 'ravelin_players{instance="full"}', values: 500x80 }
      - { series: 'ravelin_max_players{instance="full"}', values: 512x80 }
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - { labels: '{alertname="RavelinDown",instance="down"}', value: 1 }
          - { labels: '{alertname="RavelinStalled",instance="stalled"}', value: 1 }
          - { labels: '{alertname="RavelinTicksLate",instance="late"}', value: 1 }
          - { labels: '{alertname="RavelinStoreDown",instance="unsaved"}', value: 1 }
          - { labels: '{alertname="RavelinNearlyFull",instance="full"}', value: 1 }
