//go:build e2e

package e2e

import (
	"regexp"
	"strconv"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/internal/record"
)

const answerTask = `
environment: {image: localhost/busybox:1}
graders: [{name: answer, file: {path: answer, equals: "42\n"}}]
`

const leftServerTask = `
environment: {image: localhost/busybox:1, files: [{path: index.html, content: hello}]}
graders: [{name: serves, http: {port: 8080, equals: hello, timeout: 5s}}]
`

// footprintAgent reads the kernel's figures for the runner, which any process may.
const footprintAgent = `
sample() { awk -v at=$1 '/^(VmRSS|RssAnon):/ { print at, $1, $2 }' /proc/1/status; }
spent() { cat /proc/1/task/*/schedstat | awk '{ sum += $1 } END { printf "%d", sum / 1000 }'; }
sleep 2; before=$(spent); sleep 5; after=$(spent)
{ echo "idle microseconds: $((after - before))"; sample idle; } > samples
for part in 1 2 3 4 5 6 7 8; do dd if=/dev/zero bs=1M count=128 2>/dev/null; sample printing >> samples; done
printf '\377\376 is not UTF-8' | tee $EVAL_REPLY_FILE; echo; cat samples; echo 42 > answer`

func checkFootprint(r record.Record, log string) {
	figures := func(name string) (all []int) {
		for _, match := range regexp.MustCompile(name+`: (\d+)`).FindAllStringSubmatch(log, -1) {
			figure, _ := strconv.Atoi(match[1])
			all = append(all, figure)
		}
		AddReportEntry(name, all)
		return all
	}
	idle, cpu, own := figures("idle VmRSS"), figures("idle microseconds"), figures("printing RssAnon")
	// A log upload maps the program's pages for a moment. All runners on a node share those.
	figures("printing VmRSS")
	Expect(len(log)).To(BeNumerically("<", 4<<20))
	Expect(r.Reply).To(Equal("? is not UTF-8"))
	Expect(append(idle, own...)).To(And(HaveLen(9), HaveEach(BeNumerically("<=", 10<<10))), "KiB resident")
	Expect(own[7]).To(BeNumerically("<=", own[0]+1<<10), "KiB of its own, after 1 GiB and after 128 MiB")
	Expect(cpu).To(ConsistOf(BeNumerically("<", 10_000)), "microseconds of CPU in five idle seconds")
}

var _ = Describe("Processes and limits", Ordered, ContinueOnFailure, func() {
	s := &stage{}
	s.before = func() []string {
		s.kubectl("create", "secret", "generic", "keys", "--from-literal=key=a-value-to-look-for")
		return nil
	}
	s.play(
		scenario{
			name: "late", it: "ends on time an agent that ignores SIGTERM, and never sees its child's late answer",
			spec: `
environment: {image: localhost/busybox:1}
timeout: 2s
graders: [{name: answer, script: {in: Sandbox, run: "touch grading; sleep 2; test -e answer"}}]`,
			agent:   `trap '' TERM; setsid sh -c 'trap "" TERM; until [ -e grading ]; do sleep 0.1; done; echo 42 > answer' & sleep 600`,
			outcome: record.Failed, ending: record.TimedOut, says: []string{"timeout of 2s"},
			also: func(r record.Record, _ string) { Expect(r.Measured.AgentSeconds).To(BeNumerically("~", 4, 2)) },
		},
		scenario{
			name: "in-time", it: "grades what an agent had done when its time ran out", spec: answerTask + "timeout: 4s",
			agent: "echo 42 > answer; sleep 600", outcome: record.Passed, ending: record.TimedOut,
		},
		scenario{
			name: "server-exit", it: "passes a server left running after an exit", spec: leftServerTask + "keepProcesses: true",
			agent: "httpd -f -p 8080 &", outcome: record.Passed,
		},
		scenario{
			name: "server-timeout", it: "passes a server left running after a timeout", spec: leftServerTask + "keepProcesses: true\ntimeout: 4s",
			agent: "httpd -f -p 8080; echo stopped", outcome: record.Passed, ending: record.TimedOut,
		},
		scenario{
			name: "server-killed", it: "kills that server without keepProcesses, and says so", spec: leftServerTask,
			agent: "httpd -p 8080", outcome: record.Failed, says: []string{"nothing listens on port 8080", "keepProcesses"},
		},
		scenario{
			name: "prints-429", it: "grades an agent that prints 429 and exits with 1", spec: answerTask,
			agent: "echo 'HTTP 429 Too Many Requests: rate limit'; exit 1", outcome: record.Failed,
		},
		scenario{
			name: "exit-137", it: "grades an agent that exits with 137", spec: answerTask,
			agent: "echo OOMKilled > /dev/termination-log; echo 42 > answer; kill -KILL $$", outcome: record.Passed,
			also: func(r record.Record, _ string) { Expect(r.ExitCode).To(HaveValue(Equal(137))) },
		},
		scenario{
			name: "exit-127", it: "grades an agent that only claims a missing command", spec: answerTask,
			agent: "echo 'sh: claude: not found'; exit 127", outcome: record.Failed,
		},
		scenario{
			name: "memory", it: "charges an agent with its own memory limit", spec: answerTask + "resources: {limits: {memory: 64Mi}}",
			agent: "dd if=/dev/zero of=/dev/null bs=200M count=1", outcome: record.Failed, ending: record.OutOfMemory,
		},
		scenario{
			name: "disk", it: "charges an agent with its own disk limit", spec: answerTask + "resources: {limits: {ephemeral-storage: 8Mi}}",
			agent: "dd if=/dev/zero of=/tmp/big bs=1M count=16", outcome: record.Failed, ending: record.OutOfDisk,
		},
		scenario{
			name: "footprint", it: "keeps the runner small, flat and idle while an agent waits and then prints 1 GiB",
			spec: `
environment: {image: localhost/busybox:1, env: [{name: KEY, valueFrom: {secretKeyRef: {name: keys, key: key}}}]}
graders: [{name: answer, file: {path: answer, json: self == 42}}]`,
			agent: footprintAgent, outcome: record.Passed, logs: []string{"bytes of output left out]"}, also: checkFootprint,
		},
	)
})

var _ = Describe("The agent's ending", func() {
	It("counts one pass and two timeouts as one of three", func() {
		s := newSpace()
		slow := scenario{name: "slow", spec: answerTask + "timeout: 4s", agent: `[ $EVAL_TRIAL = 0 ] || sleep 600; echo 42 > answer`}
		s.apply(slow.task(), obedientRun("slow", "trials: 3", "slow"))
		found := s.finished("slow")
		Expect(records(found)).To(ConsistOf(HaveField("Ending", record.Exited), HaveField("Ending", record.TimedOut), HaveField("Ending", record.TimedOut)))
		Expect(found.Status.Variants[0].PassRate.Value).To(BeNumerically("~", 1.0/3, 0.001))
	})

	It("treats setup's daemons alike for an agent that does nothing", func() {
		s := newSpace()
		s.apply(task("daemon", `
instruction: Keep the server running.
environment: {image: localhost/busybox:1, files: [{path: index.html, content: hello}], setup: httpd -p 8080}
graders: [{name: serves, http: {port: 8080, timeout: 1s}}]`), run("idle", `
tasks: {names: [daemon]}
variants: [{name: noop, agent: {builtin: Noop}}, {name: script, agent: {script: "true"}}]`))
		Expect(records(s.finished("idle"))).To(And(HaveLen(2), HaveEach(HaveField("Outcome", record.Failed))))
	})

	DescribeTable("stops the run when the agent does not exist, so that it passes no negative task", func(agent string) {
		s := newSpace()
		s.apply(task("leave", `
instruction: Leave things alone.
polarity: Negative
environment: {image: localhost/busybox:1}
graders: [{name: untouched, unchanged: {}}]`), run("missing", "tasks: {names: [leave]}\ntrials: 3\nparallelism: 1\nprewarm: 0\nagent: "+agent))
		found := s.finished("missing")
		Expect(ready(found).Reason).To(Equal(v1alpha1.ReasonAgentNotFound))
		Expect(ready(found).Message).To(ContainSubstring("no-such-agent"))
		Expect(found.Status.Trials.Passed + found.Status.Trials.Failed).To(BeZero())
	},
		Entry("as a command", "{command: [no-such-agent, --help]}"),
		Entry("in a script", "{script: no-such-agent --help}"),
		Entry("in a script that hides the exit code", `{script: "no-such-agent | tee /tmp/log; echo done"}`),
	)
})
