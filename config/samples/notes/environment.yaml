# Laid over every task of the suite.
apiVersion: evals.cleanroom.dev/v1alpha1
kind: EvalTask
metadata:
  name: every-task
spec:
  environment:
    image: localhost/busybox:1
    workdir: /notes
    files:
      - {path: ., configMap: {name: notes}}
  resources:
    requests: {cpu: 50m, memory: 32Mi}
    limits: {cpu: 500m, memory: 128Mi}
  timeout: 60s
