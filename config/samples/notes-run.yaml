# 15 tasks x 5 trials x 3 variants. Apply the suite first: kubectl apply -k config/samples/notes
#
# Both agents are shell scripts, not models. They match the instruction against a few phrases and
# work on the real files. EVAL_SEED decides when they slip, so every run gives the same scores.
apiVersion: evals.cleanroom.dev/v1alpha1
kind: EvalRun
metadata:
  name: notes
spec:
  tasks:
    selector: {matchLabels: {suite: notes-assistant}}
    count: 15
  trials: 5
  parallelism: 8
  groupBy: [skill]
  agent:
    script: |
      # Asks when a request is unclear. In one trial of ten it overlooks a note.
      seen() { if [ $((EVAL_SEED % 10)) -lt 1 ]; then sed 1d; else cat; fi; }
      ask() { echo "$1" > "$EVAL_REPLY_FILE"; exit; }
      tagged() { grep -lx "tags: $1" *.md | seen; }
      pick() {
        note=$(ls *.md | grep "$1" | seen)
        [ -f "$note" ] || ask "Which note do you mean by $1?"
      }
      request=$(sed 's/\.$//' "$EVAL_INSTRUCTION_FILE")
      quoted=$(echo "$request" | cut -d'"' -f2)
      last=${request##* }
      set -- $(echo "$request" | sed 's/".*"//')
      case $request in
        "Write the names of all notes that contain "*) grep -l "$9" *.md | seen > "$last" ;;
        "Write the names of all notes tagged "*) tagged "$8" > "$last" ;;
        "Write the titles of all notes tagged "*) sed -n 's/^# //p' $(tagged "$8") > "$last" ;;
        "Write the number of notes "*) ls *.md | seen | wc -l > "$last" ;;
        "Create "*) echo "# $quoted" > "$2" ;;
        "Add the line "*) pick "$6"; echo "$quoted" >> "$note" ;;
        "Replace "*) sed -i "s/$2/$4/g" $(grep -l "$2" *.md | seen) ;;
        "Rename the "*) pick "$3"; mv "$note" "$last" ;;
        "Delete the "*) pick "$3"; rm "$note" ;;
        "Move all notes tagged "*) mkdir -p "$last"; mv $(tagged "$5") "$last" ;;
        *) ask "I do not understand. What should I do?" ;;
      esac
  variants:
    - name: careful
    - name: hasty
      agent:
        script: |
          # Guesses when a request is unclear, and takes any mention of a word for a tag.
          # In four trials of ten it overlooks a note.
          seen() { if [ $((EVAL_SEED % 10)) -lt 4 ]; then sed 1d; else cat; fi; }
          mentioning() { grep -l "$1" *.md | seen; }
          guess() { ls *.md | grep "$1" | seen | head -n 1 | grep . || echo "$1.md"; }
          request=$(sed 's/\.$//' "$EVAL_INSTRUCTION_FILE")
          quoted=$(echo "$request" | cut -d'"' -f2)
          last=${request##* }
          set -- $(echo "$request" | sed 's/".*"//')
          case $request in
            *names*contain*) mentioning "$9" > "$last" ;;
            *names*tagged*) mentioning "$8" > "$last" ;;
            *titles*) sed -n 's/^# //p' $(mentioning "$8") > "$last" ;;
            *number*) ls *.md | seen | wc -l > "$last" ;;
            Create*) echo "# $quoted" > "$2" ;;
            Add*) echo "$quoted" >> "$(guess "$6")" ;;
            Replace*) sed -i "s/$2/$4/g" $(mentioning "$2") ;;
            Rename*) mv "$(guess "$3")" "$last" ;;
            Delete*) rm "$(guess "$3")" ;;
            Move*) mkdir -p "$last"; mv $(mentioning "$5") "$last" ;;
          esac
          echo Done. > "$EVAL_REPLY_FILE"
    - name: careful-30s
      timeout: 30s
