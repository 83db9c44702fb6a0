# Needs your image, and a Secret named `ravelin`. See docs/deploying.md.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: ravelin
spec:
  # Only until the autoscaler has run.
  replicas: 1
  template:
    spec:
      ports:
        # One port of the node for both protocols, as the game needs.
        - name: game
          portPolicy: Dynamic
          containerPort: 27500
          protocol: TCPUDP
      health:
        # The server may bake a navigation mesh before it first reports.
        initialDelaySeconds: 30
        periodSeconds: 5
        failureThreshold: 3
      counters:
        # The autoscaler takes this capacity for a new server's. Keep it at RAVELIN_MAX_PLAYERS.
        players:
          count: 0
          capacity: 256
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "27501"
        spec:
          # A Service named `ravelin` would otherwise add RAVELIN_* variables of its own.
          enableServiceLinks: false
          securityContext:
            # Lets the server read the key and write to /data.
            fsGroup: 10001
            seccompProfile: { type: RuntimeDefault }
          containers:
            - name: server
              image: registry.example/ravelin-server:VERSION
              env:
                - { name: RAVELIN_MAX_PLAYERS, value: "256" }
                - { name: RAVELIN_LOG_FORMAT, value: json }
                # For Prometheus. It has no port on the node.
                - { name: RAVELIN_ADMIN, value: "0.0.0.0:27501" }
                - { name: RAVELIN_KEY, value: /etc/ravelin/server.key }
                - name: RAVELIN_DATABASE
                  valueFrom:
                    secretKeyRef: { name: ravelin, key: database }
                - name: RAVELIN_PASSWORD
                  valueFrom:
                    secretKeyRef: { name: ravelin, key: password, optional: true }
              resources:
                # No CPU limit: throttling makes ticks late.
                requests: { cpu: "1", memory: 512Mi }
                limits: { memory: 512Mi }
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: { drop: [ALL] }
              volumeMounts:
                - { name: key, mountPath: /etc/ravelin, readOnly: true }
                - { name: data, mountPath: /data }
          volumes:
            - name: key
              secret:
                secretName: ravelin
                defaultMode: 0440
                items: [{ key: server.key, path: server.key }]
            - name: data
              emptyDir: {}
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: ravelin
spec:
  fleetName: ravelin
  policy:
    # In players: room for a server's worth more, on 1 to 10 servers.
    type: Counter
    counter:
      key: players
      bufferSize: 256
      minCapacity: 256
      maxCapacity: 2560
