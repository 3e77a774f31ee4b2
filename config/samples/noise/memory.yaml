# One agent at three memory limits. Needs memory-tasks.yaml.
apiVersion: evals.cleanroom.dev/v1alpha1
kind: EvalRun
metadata:
  name: memory
spec:
  tasks:
    selector: {matchLabels: {suite: memory}}
    count: 10
  agent:
    script: |
      # Holds all of the data at once.
      read -r _ size _ < "$EVAL_INSTRUCTION_FILE"
      dd if=/dev/zero bs="$size"M count=1 iflag=fullblock | wc -c > bytes.txt
  matrix:
    headroom: [1, 3]
    unlimited: true
  groupBy: [size]
