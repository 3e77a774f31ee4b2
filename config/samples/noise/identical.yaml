# Two variants with nothing between them but luck. Needs memory-tasks.yaml.
apiVersion: evals.cleanroom.dev/v1alpha1
kind: EvalRun
metadata:
  name: identical
spec:
  tasks:
    selector: {matchLabels: {suite: memory}}
    count: 10
  agent:
    script: |
      # Gives up in three trials of ten. Hashing in the variant's name stands in for a model's
      # sampling, which no seed holds still, and yet keeps the run repeatable.
      luck=$(echo "$EVAL_SEED $EVAL_VARIANT" | sha256sum | cut -c1-6)
      [ $((0x$luck % 10)) -ge 3 ] || exit
      read -r _ size _ < "$EVAL_INSTRUCTION_FILE"
      echo $((size * 1024 * 1024)) > bytes.txt
  trials: 2
  variants: [{name: a}, {name: b}]
