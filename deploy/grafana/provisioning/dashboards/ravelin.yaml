apiVersion: 1
providers:
  - name: Ravelin
    type: file
    options:
      path: /etc/grafana/dashboards
