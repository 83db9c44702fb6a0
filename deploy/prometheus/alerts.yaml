groups:
  - name: ravelin
    rules:
      - alert: RavelinDown
        expr: up{job="ravelin"} == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} does not answer. Read its log."

      # An empty server does not tick.
      - alert: RavelinStalled
        expr: rate(ravelin_tick_seconds_count[1m]) == 0 and ravelin_players > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} has players but does not tick. Restart it."

      - alert: RavelinTicksLate
        expr: rate(ravelin_late_ticks_total[2m]) / rate(ravelin_tick_seconds_count[2m]) > 0.05
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} runs over 5% of its ticks late. Raise threads or lower max_players."

      - alert: RavelinStoreDown
        expr: ravelin_store_up == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot save. Mend the database or disk before you restart it."

      - alert: RavelinNearlyFull
        expr: ravelin_players / ravelin_max_players > 0.9
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} is over 90% full. Raise max_players or add a server."
