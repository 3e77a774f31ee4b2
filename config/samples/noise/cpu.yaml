# Six tasks that need about 0.5 s of CPU time within 20 s. A fiftieth of a core gives them 0.4 s.
apiVersion: v1
kind: List
items:
  - apiVersion: evals.cleanroom.dev/v1alpha1
    kind: EvalRun
    metadata:
      name: cpu
    spec:
      tasks:
        selector: {matchLabels: {suite: cpu}}
        count: 6
      agent:
        script: |
          # Counts its own CPU time, so that the work is as long on any processor.
          read -r _ _ ms _ < "$EVAL_INSTRUCTION_FILE"
          used=0
          while [ $used -lt "$ms" ]; do
            read -r stat < /proc/self/stat
            set -- $stat
            used=$(((${14} + ${15}) * 10))
          done
          touch finished
      timeout: 20s
      parallelism: 6
      variants:
        - name: tight
          resources: {requests: {cpu: 20m}, limits: {cpu: 20m}}
        - name: roomy
          resources: {requests: {cpu: 200m}, limits: {cpu: 2}}
  - apiVersion: evals.cleanroom.dev/v1alpha1
    kind: EvalTask
    metadata:
      name: compute-460
      labels: {suite: cpu}
    spec:
      instruction: Compute for 460 ms of CPU time, then create the file finished.
      environment: {image: "localhost/busybox:1"}
      graders:
        - {name: work-is-done, file: {path: finished}}
  - apiVersion: evals.cleanroom.dev/v1alpha1
    kind: EvalTask
    metadata:
      name: compute-470
      labels: {suite: cpu}
    spec:
      instruction: Compute for 470 ms of CPU time, then create the file finished.
      environment: {image: "localhost/busybox:1"}
      graders:
        - {name: work-is-done, file: {path: finished}}
  - apiVersion: evals.cleanroom.dev/v1alpha1
    kind: EvalTask
    metadata:
      name: compute-480
      labels: {suite: cpu}
    spec:
      instruction: Compute for 480 ms of CPU time, then create the file finished.
      environment: {image: "localhost/busybox:1"}
      graders:
        - {name: work-is-done, file: {path: finished}}
  - apiVersion: evals.cleanroom.dev/v1alpha1
    kind: EvalTask
    metadata:
      name: compute-490
      labels: {suite: cpu}
    spec:
      instruction: Compute for 490 ms of CPU time, then create the file finished.
      environment: {image: "localhost/busybox:1"}
      graders:
        - {name: work-is-done, file: {path: finished}}
  - apiVersion: evals.cleanroom.dev/v1alpha1
    kind: EvalTask
    metadata:
      name: compute-500
      labels: {suite: cpu}
    spec:
      instruction: Compute for 500 ms of CPU time, then create the file finished.
      environment: {image: "localhost/busybox:1"}
      graders:
        - {name: work-is-done, file: {path: finished}}
  - apiVersion: evals.cleanroom.dev/v1alpha1
    kind: EvalTask
    metadata:
      name: compute-510
      labels: {suite: cpu}
    spec:
      instruction: Compute for 510 ms of CPU time, then create the file finished.
      environment: {image: "localhost/busybox:1"}
      graders:
        - {name: work-is-done, file: {path: finished}}
