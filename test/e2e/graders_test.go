//go:build e2e

package e2e

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"cleanroom.dev/cleanroom/internal/record"
)

const everyGraderTask = `
environment:
  image: localhost/busybox:1
  setup: mkdir -p /srv /opt   # A confined agent cannot add to /.
  files: [{path: tests/check, content: original}, {path: notes/a.md, content: a}]
keepProcesses: true
graders:
  - {name: file, file: {path: out.json, json: self.total == 3}}
  - {name: absent, file: {path: debris, absent: true}}
  - {name: unchanged, unchanged: {paths: [notes]}}
  - {name: http, http: {port: 8080, path: /out.json, contains: "3"}}
  - {name: sandbox, script: {in: Sandbox, run: ls /opt/installed}}
  - name: fresh
    script:
      image: localhost/python:1
      paths: [/srv/data]
      files: [{path: expected, content: "ok\n"}]
      restore: [tests]
      drop: ["**/*.hook"]
      run: |
        test ! -e /opt/installed; test ! -e deep/a.hook; test "$(ls tests)$(cat tests/check)" = checkoriginal
        python3 -c 'print("staged")'; cmp /srv/data/value $EVAL_FILES_DIR/expected
  - name: result
    script:
      user: 1000
      run: |
        grep -q 3 out.json && right=true || right=false
        echo '{"assertions": [{"name": "total", "passed": '$right', "message": "expected 3"}], "scores": {"user": '$(id -u)'}, "labels": {"style": "terse"}}' > $EVAL_RESULT_FILE
`

const editTests = "echo edited > tests/check; touch tests/extra; mkdir -p deep /srv/data /opt; touch deep/a.hook; httpd -p 8080\n"

var everyGrader = withControl("every", everyGraderTask,
	editTests+`echo '{"total": 3}' > out.json; touch /opt/installed; echo ok > /srv/data/value`,
	scenario{
		name: "wrong", it: "says of each failure what was expected and found",
		agent: editTests + `echo '{"total": 4}' > out.json; touch debris; echo b > notes/a.md; echo no > /srv/data/value`,
		says: []string{
			`self.total == 3" holds, found "{\"total\": 4}\n"`, "expected nothing, found a file", `expected no change, found "notes/a.md" modified`,
			`expected content containing "3", found`, "sandbox: expected exit code 0, found 1", `its output ends: "staged`, "result: expected 3",
		},
		also: func(r record.Record, _ string) {
			Expect(r.Scores).To(Equal(map[string]float64{"user": 1000}))
			Expect(r.Labels).To(Equal(map[string]string{"style": "terse"}))
		},
	})

func scriptGraded(name, it, script string, ending record.Ending, says string) scenario {
	return scenario{
		name: name, it: it, spec: "environment: {image: localhost/busybox:1}\ngraders:\n- name: g\n  script: " + script,
		ending: ending, outcome: (&record.Result{Ending: ending}).Outcome(), says: []string{says},
	}
}

var _ = Describe("Outcome graders", Ordered, ContinueOnFailure, func() {
	const broken, limit = record.GraderError, record.GraderLimit
	new(stage).play(slices.Concat(everyGrader, []scenario{
		scriptGraded("interpreter", "does not score a missing interpreter", `{run: "#!/usr/bin/env ruby\nexit"}`, broken, "ruby"),
		scriptGraded("in-sandbox", "does not score one missing in the sandbox", `{in: Sandbox, run: "#!/usr/bin/ruby\nexit"}`, broken, "ruby"),
		scriptGraded("program", "does not score a missing program", `{run: pytest}`, broken, `no program "pytest"`),
		scriptGraded("piped", "does not pass for a missing program in a pipe", `{run: pytest | cat}`, broken, `no program "pytest"`),
		scriptGraded("empty", "does not score an empty result", `{run: touch $EVAL_RESULT_FILE}`, broken, "not a JSON object"),
		scriptGraded("prose", "does not score prose", `{run: echo Looks good > $EVAL_RESULT_FILE}`, broken, "not a JSON object"),
		scriptGraded("not-a-number", "does not score NaN", `{run: "echo '{\"scores\": {\"s\": NaN}}' > $EVAL_RESULT_FILE"}`, broken, "cannot be read"),
		scriptGraded("slow", "fails a trial whose grader runs out of time", `{run: sleep 600, timeout: 1s}`, limit, "within 1s"),
		scriptGraded("large", "fails a trial whose grader runs out of memory",
			`{run: dd if=/dev/zero of=/dev/null bs=200M count=1, resources: {limits: {memory: 64Mi}}}`, limit, "memory"),
	})...)
})
