apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - bases/evals.cleanroom.dev_evalruns.yaml
  - bases/evals.cleanroom.dev_evaltasks.yaml
