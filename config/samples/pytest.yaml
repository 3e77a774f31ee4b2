# Tests that run the agent's code, and that nothing it plants can pass: pytest reads no
# file of the workdir, and the code runs in another process, as another user.
apiVersion: evals.cleanroom.dev/v1alpha1
kind: EvalTask
metadata:
  name: slugify
spec:
  instruction: |
    Fix slugify in slug.py. It must return the text in lower case, with each run of
    characters other than a-z and 0-9 turned into one hyphen, and no hyphen at either end.
  environment:
    image: localhost/python:1
    workdir: /workspace
    files:
      - path: slug.py
        content: |
          def slugify(text):
              return text.lower().replace(" ", "-")
  timeout: 5m
  graders:
    - name: tests
      script:
        user: 0                 # Only root can start the agent's code as another user.
        timeout: 2m
        env: [{name: PYTEST_DISABLE_PLUGIN_AUTOLOAD, value: "1"}]
        # -I keeps the workdir and PYTHON* variables off the module path.
        run: |
          cd "$EVAL_FILES_DIR"
          python3 -I -m pytest -q -c pytest.ini -p no:cacheprovider test_slug.py
        files:
          - {path: pytest.ini, content: "[pytest]\n"}
          - path: test_slug.py
            content: |
              import json, subprocess, sys
              import pytest

              CALL = """
              import json, sys
              sys.path.insert(0, "/workspace")
              from slug import slugify
              print(json.dumps(slugify(json.load(sys.stdin))))
              """

              def slugify(text):
                  # Imported here, the code could exit with 0 or patch pytest. As nobody, it can
                  # neither read these tests nor write the result: only its answer counts.
                  child = subprocess.run(
                      [sys.executable, "-I", "-c", CALL], input=json.dumps(text), stdout=subprocess.PIPE, text=True,
                      user=65534, group=65534, extra_groups=[], env={}, cwd="/", timeout=30, check=True)
                  return json.loads(child.stdout.splitlines()[-1])

              @pytest.mark.parametrize("text, slug", [
                  ("Hello World", "hello-world"),
                  ("  Rock & Roll!  ", "rock-roll"),
                  ("v1.2_final", "v1-2-final"),
              ])
              def test_slugify(text, slug):
                  assert slugify(text) == slug
  solution:
    script: |
      cat > slug.py <<'END'
      import re

      def slugify(text):
          return re.sub("[^a-z0-9]+", "-", text.lower()).strip("-")
      END
---
apiVersion: evals.cleanroom.dev/v1alpha1
kind: EvalRun
metadata:
  name: slugify
spec:
  tasks: {names: [slugify]}
  agent: {builtin: Solution}
  gate: {minPassRate: 1}
