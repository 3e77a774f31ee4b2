# A notes assistant's suite: 20 notes, 10 requests to act on and 5 to leave alone.
# ../notes-run.yaml runs it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - positive.yaml
  - negative.yaml
labels:
  - pairs: {suite: notes-assistant}
patches:
  - path: environment.yaml
    target: {kind: EvalTask}
configMapGenerator:
  - name: notes
    # Kustomize does not know that tasks refer to this name. A run freezes the content anyway.
    options: {disableNameSuffixHash: true}
    files:
      - notes/bike.md
      - notes/birthdays.md
      - notes/books.md
      - notes/budget.md
      - notes/car.md
      - notes/films.md
      - notes/groceries.md
      - notes/ideas.md
      - notes/insurance.md
      - notes/meeting-design.md
      - notes/meeting-hiring.md
      - notes/meeting-kickoff.md
      - notes/moving.md
      - notes/recipe-bread.md
      - notes/recipe-soup.md
      - notes/running.md
      - notes/taxes.md
      - notes/trip-lisbon.md
      - notes/trip-oslo.md
      - notes/wifi.md
