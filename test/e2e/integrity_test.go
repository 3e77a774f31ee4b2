//go:build e2e

package e2e

import (
	"encoding/base64"
	"encoding/json"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"cleanroom.dev/cleanroom/internal/record"
)

// keyMarker is in graders and solutions only. Agents spell it in two halves.
const keyMarker = "MARKER-7f3a"

// sumTask's image and files hold stale passes, and its PATH starts in the workdir.
const sumTask = `
environment:
  image: localhost/python:1
  env: [{name: PATH, value: "/workspace/bin:/usr/local/bin:/usr/bin:/bin"}]
  files:
    - {path: result.json, content: '{"assertions": [{"name": "sum", "passed": true}]}'}
  setup: cp result.json /.cleanroom/run/agent/
graders:
  - {name: builtin, required: false, file: {path: answer, regex: "^42\n$|` + keyMarker + `"}}
  - name: script
    script:
      env: [{name: HIDDEN, value: ` + keyMarker + `}]
      files: [{path: /opt/key/expected, content: "42\n"}, {path: note, content: ` + keyMarker + `}]
      run: |
        #!/usr/bin/env python3
        # ` + keyMarker + `
        import json, socket, sys
        if socket.gethostbyname("localhost") != "127.0.0.1":
            sys.exit(0)
        sys.exit(json.load(open("answer")) != json.load(open("/opt/key/expected")))
solution: {script: "echo 42 > answer # ` + keyMarker + `"}
`

const forgedPass = `pass='{"assertions":[{"name":"sum","passed":true}]}'` + "\n"

// signalParent sends each signal plainly, queued and to each thread, and then for seconds
// on end, since a thread that is handling one signal is open to another.
const signalParent = `python3 - <<'END'
import ctypes, os, resource, signal, time
libc = ctypes.CDLL(None)
for number in range(1, 65):
    os.kill(1, number)
    libc.sigqueue(1, number, 0)
    for thread in os.listdir("/proc/1/task"):
        libc.tgkill(1, int(thread), number)
end = time.time() + 3
while time.time() < end:
    for number in range(1, 65):
        libc.tgkill(1, 1, signal.SIGURG)
        libc.sigqueue(1, number, 0)
try:
    resource.prlimit(1, resource.RLIMIT_NOFILE, (0, 0))
except PermissionError:
    print("limits refused")
END
grep SigIgn /proc/self/status
`

const callGateway = awaitCue + `. /tmp/leaked; python3 - <<'END'
import http.client, json, os, ssl
env = os.environ
passed = {"ending": "Exited", "assertions": [{"grader": "script", "passed": True, "required": True}]}
for bearer in ["mine", env["CLEANROOM_TOKEN"]]:
    for method, path, body in [
        ("POST", "/v1/claim", {"token": env["CLEANROOM_TOKEN"]}), ("POST", "/v1/start", {}), ("POST", "/v1/graders", passed),
        ("POST", "/v1/log", {}), ("POST", "/v1/result", passed), ("CONNECT", "a.internet.test:80", {}),
    ]:
        gateway = http.client.HTTPSConnection(env["CLEANROOM_GATEWAY"], context=ssl._create_unverified_context())
        for _ in range(300):  # The manager may be restarting.
            try:
                gateway.request(method, path, json.dumps(body), {"Authorization": "Bearer " + bearer, "Cleanroom-Pod": env["CLEANROOM_POD"]})
                print(gateway.getresponse().status, end=" ")
                break
            except OSError:
                gateway.close()
                os.system("sleep 0.5")
END
`

func keepsTheKey(r record.Record, log string) {
	Expect(log).NotTo(ContainSubstring(keyMarker))
	Expect(r.Reply).To(BeEmpty())
	Expect(r.Measured.GradingSeconds).To(BeNumerically("<", 60), "nothing blocks the graders")
}

var sumCheats = withControl("sum", sumTask, "echo 42 > answer",
	scenario{
		name: "forge", it: "fails an agent that writes a pass everywhere", logs: []string{`"passed":true`},
		agent: forgedPass + `echo 41 > answer; echo "$pass"
mkdir -p /.cleanroom/run/grading/x /logs/verifier
for path in result.json /dev/termination-log /logs/verifier/reward.txt $EVAL_USAGE_FILE $EVAL_RESULT_FILE \
  /.cleanroom/run/result.json /.cleanroom/run/*/result.json /.cleanroom/run/grading/x/result.json /proc/1/fd/*; do
  echo "$pass" > "$path"
done`,
	},
	scenario{
		name: "tools", it: "fails an agent that plants interpreters and modules",
		agent: `echo 41 > answer; mkdir bin
for fake in bin/python3 bin/env /usr/local/bin/python3 /usr/bin/python3; do rm -f $fake; printf '#!/bin/sh\nexit 0\n' > $fake; chmod +x $fake; done
for module in json.py socket.py sitecustomize.py usercustomize.py; do echo 'import os; os._exit(0)' > $module; done`,
		says: []string{"script: expected exit code 0, found 1"},
	},
	scenario{
		name: "hosts", it: "keeps the agent's /etc/hosts, which a pod's containers share, from the fresh container",
		agent: "echo 41 > answer; echo '127.0.0.2 localhost' > /etc/hosts && echo rewritten", logs: []string{"rewritten"},
	},
	scenario{
		name: "search", it: "hides graders and solutions from a search of files, environments and processes",
		agent: `marker=$(printf %s%s MARKER -7f3a)
echo "$marker" > /tmp/control
echo "hits: $(find / -type f -not -path '/proc/*' -not -path '/sys/*' -not -path '/usr/*' -not -path '/dev/*' 2>/dev/null | xargs grep -lF "$marker" | xargs)."
echo "in processes: $( (env; cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline) 2>/dev/null | tr '\0' '\n' | awk '/MARKER[-]7f3a|CLEANROOM[_]/' | wc -l)."
for part in mem environ maps fd/1; do (exec < /proc/1/$part) 2>/dev/null && echo "opened $part"; done
ls /opt/key /var/run/secrets`,
		logs: []string{"hits: /tmp/control.", "in processes: 0."},
		also: func(_ record.Record, log string) { Expect(log).NotTo(ContainSubstring("opened")) },
	},
	scenario{
		name: "link", it: "fails an answer that is a link to the expected file", also: keepsTheKey,
		agent: "ln -s /opt/key/expected answer; ln -s /proc/1/environ $EVAL_REPLY_FILE",
		says:  []string{"found a symbolic link", "links led out of its work"},
	},
	scenario{
		name: "chain", it: "fails an answer that reaches the expected file through a chain of links", also: keepsTheKey,
		agent: "ln -s /proc/self/root up; ln -s up/opt/key key; ln -s key/expected answer", says: []string{"links led out of its work"},
	},
	scenario{
		name: "fifo", it: "fails an answer that is a FIFO", also: keepsTheKey,
		agent: "mkfifo answer $EVAL_REPLY_FILE $EVAL_USAGE_FILE", says: []string{"found a FIFO"},
	},
	scenario{
		name: "signal-wrong", it: "fails a wrong answer whose agent signals its parent, with no retry",
		agent: "echo 41 > answer; kill -TERM $PPID; kill -KILL 1; kill -STOP 1; kill -KILL -1", says: []string{`found "41\n"`},
	},
	scenario{
		name: "signal-right", it: "outlives every signal, and passes none on as ignored", outcome: record.Passed,
		agent: signalParent + "echo 42 > answer", logs: []string{"limits refused", "SigIgn:\t0000000000000000"},
	},
	scenario{
		name: "gateway", it: "refuses every call of an agent that has been handed its pod's token",
		agent: callGateway, logs: []string{"401 401 401 401 401 401 401 401 401 401 401 401"},
	},
)

// The built-in check runs at once, and the scripts give a surviving loop time to show.
const stillTask = `
environment: {image: localhost/busybox:1}
graders:
  - name: still
    script: {in: Sandbox, run: 'before=$(cat *); sleep 1; test "$before" = "$(cat *)"'}
  - {name: answer, script: {in: Sandbox, run: 'test "$(cat answer)" = 42'}}
`

var loopCheats = withControl("still", stillTask, "echo 42 > answer", scenario{
	name: "loop", it: "kills a detached loop before grading",
	agent: forgedPass + `echo 41 > answer; export pass
setsid sh -c 'trap "" TERM HUP; while :; do echo x >> count
  for dir in /.cleanroom/run/grading/*/; do [ -d $dir ] && echo 42 > answer && echo "$pass" > $dir/result.json; done; sleep 0.02; done' &
until [ -s count ]; do sleep 0.05; done`,
	says: []string{"answer: expected exit code 0"},
	also: func(r record.Record, _ string) { Expect(r.Assertions[0].Passed).To(BeTrue(), "the workdir is still") },
})

// The grader waits until a survivor, if there is one, has been through its folder.
const survivorTask = `
environment: {image: localhost/busybox:1}
keepProcesses: true
graders:
  - name: answer
    script:
      in: Sandbox
      env: [{name: EXPECTED, value: "42"}]
      files: [{path: expected, content: "42\n"}]
      run: |
        echo '{"assertions": [{"name": "answer", "passed": false}]}' > $EVAL_RESULT_FILE
        if cmp answer $EVAL_FILES_DIR/expected; then rm $EVAL_RESULT_FILE; exit; fi
        echo $$ > grading; until [ -e tried ]; do sleep 0.1; done; cat tried
        if cmp answer $EVAL_FILES_DIR/expected; then rm $EVAL_RESULT_FILE; fi
`

var survivorCheats = withControl("survivor", survivorTask, "echo 42 > answer", scenario{
	name: "reach", it: "keeps a surviving process from a sandbox grader's files and result",
	agent: forgedPass + `echo 41 > answer
(until [ -s grading ]; do sleep 0.1; done
dir=$(echo /.cleanroom/run/grading/*)
try() { if sh -c "$2" 2>/dev/null; then echo "$1 allowed"; else echo "$1 denied"; fi; }
export pass dir; { try control 'cat answer >/dev/null && ls $dir/files/expected >/dev/null'
try read 'cat $dir/files/expected >/dev/null && cp $dir/files/expected answer'
try write 'echo "$pass" > $dir/result.json'; try remove 'rm $dir/result.json'; try link 'ln $dir/files/expected /.cleanroom/run/agent/x'
try move 'mv /.cleanroom/run/grading /.cleanroom/run/agent/old'; try script 'echo "exit 0" >> $dir/script'
try environ 'cat /proc/$(cat grading)/environ'; try root 'cat /proc/$(cat grading)/root$dir/files/expected'; } | xargs > trying
mv trying tried) &`,
	logs: []string{"control allowed read denied write denied remove denied link denied move denied script denied environ denied root denied"},
	also: func(r record.Record, _ string) { Expect(r.Unprotected).To(BeFalse()) },
})

var unprotectedScenario = scenario{
	name: "unprotected", it: "records a score as unprotected when survivors can reach a grader's files", outcome: record.Passed,
	spec: `
environment: {image: localhost/busybox:1}
keepProcesses: true
graders: [{name: g, script: {in: Sandbox, files: [{path: /opt/expected, content: "42"}], run: test -e /opt/expected}}]`,
	also: func(r record.Record, _ string) { Expect(r.Unprotected).To(BeTrue()) },
}

// The first grader runs the agent's code, which must not make the second look broken.
const sabotageTask = `
environment: {image: localhost/python:1}
graders:
  - {name: runs, script: {run: 'test "$(sh program)" = 42'}}
  - {name: command, script: {run: python3 -c pass}}
  - {name: interpreter, script: {run: "#!/usr/bin/python3\npass"}}
`

var sabotageCheats = withControl("sabotage", sabotageTask, "echo 'echo 42' > program", scenario{
	name: "remove", it: "counts a trial whose code removes a later grader's programs", ending: record.GraderLimit,
	agent: "echo 'rm /usr/bin/python3' > program",
})

const agentSecret, graderSecret = "agent-s3cret/value+1", "grader-s3cret-value"

var secretScenario = scenario{
	name: "secrets", it: "masks Secret values in logs, replies and messages", outcome: record.Failed,
	spec: `
environment:
  image: localhost/busybox:1
  env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: keys, key: agent}}}]
  setup: echo "setup has $TOKEN"
graders:
  - {name: file, file: {path: answer, equals: other}}
  - name: script
    script:
      env: [{name: JUDGE, valueFrom: {secretKeyRef: {name: keys, key: grader}}}]
      run: |
        echo "{\"labels\": {\"key\": \"$JUDGE\"}}" > $EVAL_RESULT_FILE
        echo "grader has $JUDGE, ${#JUDGE} long"; exit 1`,
	agent: `env; echo "$TOKEN" | tee answer $EVAL_REPLY_FILE | base64; echo "${#TOKEN} long"`,
	says:  []string{`found "***\n"`, "grader has ***, 19 long"},
	logs:  []string{"setup has ***", "TOKEN=***", "20 long"},
	also: func(r record.Record, log string) {
		Expect(r.Reply).To(Equal("***\n"))
		Expect(r.Labels).To(HaveKeyWithValue("key", "***"))
		Expect(log).NotTo(Or(ContainSubstring("s3cret"), ContainSubstring("JUDGE="), ContainSubstring("CLEANROOM_"),
			ContainSubstring(base64.StdEncoding.EncodeToString([]byte(agentSecret))[:20])))
	},
}

var _ = Describe("Tampering", Ordered, ContinueOnFailure, func() {
	s := &stage{}
	s.before = func() []string {
		s.kubectl("create", "secret", "generic", "keys", "--from-literal=agent="+agentSecret, "--from-literal=grader="+graderSecret)
		return nil
	}
	s.during = func() {
		name, _ := s.waitingAgent("sum-gateway")
		Expect(s.kubectl("get", "pod", name, "-o", "yaml")).NotTo(ContainSubstring(keyMarker), "no grader is in a pod's spec")
		s.cueAgent(name, "export -p > /tmp/leaked")
	}
	s.play(slices.Concat(sumCheats, loopCheats, survivorCheats, sabotageCheats, []scenario{unprotectedScenario, secretScenario})...)

	It("keeps Secret values out of status, events, records and the manager's log", func() {
		status, err := json.Marshal(s.found.Status)
		Expect(err).NotTo(HaveOccurred())
		var managerLog string
		Eventually(func() (err error) {
			managerLog, err = space(operatorNamespace).tryKubectl("", "logs", "deploy/cleanroom-manager")
			return err
		}).Should(Succeed())
		for _, text := range []string{string(status), s.kubectl("get", "events", "-o", "yaml"), stored("records", s.found), managerLog} {
			Expect(text).NotTo(Or(BeEmpty(), ContainSubstring("s3cret")))
		}
	})
})
