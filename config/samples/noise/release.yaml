# A leaner agent against the run in memory.yaml. It also gets more memory than that run's first
# variant had, so the comparison is marked confounded.
apiVersion: evals.cleanroom.dev/v1alpha1
kind: EvalRun
metadata:
  name: release
spec:
  tasks:
    selector: {matchLabels: {suite: memory}}
    count: 10
  agent:
    script: |
      # Holds one MiB at a time.
      read -r _ size _ < "$EVAL_INSTRUCTION_FILE"
      dd if=/dev/zero bs=1M count="$size" iflag=fullblock | wc -c > bytes.txt
  headroom: 2
  baseline: memory
