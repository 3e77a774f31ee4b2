//go:build e2e

package e2e

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strconv"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/internal/record"
)

// obedientAgent runs its instruction as a script, so that one run can hold many kinds of trial.
const obedientAgent = `
tasks: {selector: {}}
parallelism: 8
agent:
  script: sh "$EVAL_INSTRUCTION_FILE"`

const inBusybox = "\nenvironment: {image: localhost/busybox:1}"

var _ = Describe("Trials", func() {
	Describe("in one run of many tasks", Ordered, ContinueOnFailure, func() {
		const literal = `$$ $(HOME) $$(HOME) ${HOME}`
		var (
			found *v1alpha1.EvalRun
			last  map[string]record.Record
		)
		BeforeAll(func() {
			binary := []byte{0, 0xff, 0xfe, '\r', '\n', 0x80}
			loadImageOfFiles("localhost/trials-data:1", map[string]string{"public/deep/a.txt": "a\n", "private/b.txt": "b\n"})
			s := newSpace()
			s.apply(`
apiVersion: v1
kind: ConfigMap
metadata: {name: data}
data: {text.txt: "text\n"}
binaryData: {blob.bin: `+base64.StdEncoding.EncodeToString(binary)+`}`,
				task("says-done", `
instruction: echo done; echo done > "$EVAL_REPLY_FILE"
graders: [{name: answer, file: {path: answer.txt, equals: "42\n"}}]`+inBusybox),
				task("out-of-memory", `
instruction: dd if=/dev/zero of=/dev/null bs=256M count=1 && touch answer
resources: {limits: {memory: 64Mi}}
graders: [{name: answer, file: {path: answer}}]`+inBusybox),
				task("lingers", `
instruction: touch answer; sleep 600
timeout: 5s
graders: [{name: answer, file: {path: answer}}]`+inBusybox),
				task("out-of-disk", `
instruction: dd if=/dev/zero of=big bs=1M count=24
resources: {limits: {ephemeral-storage: 8Mi}}
graders: [{name: answer, file: {path: answer}}]`+inBusybox),
				task("within-disk", `
instruction: dd if=/dev/zero of=answer bs=1M count=2
resources: {limits: {ephemeral-storage: 8Mi}}
graders: [{name: answer, file: {path: answer}}]`+inBusybox),
				task("non-root", `
instruction: id -u > uid; echo more >> seed.txt; echo more >> laid.txt
environment:
  image: localhost/nonroot:1
  files: [{path: laid.txt, content: "laid\n"}]
graders:
  - {name: user, file: {path: uid, equals: "1000\n"}}
  - {name: seed, file: {path: seed.txt, equals: "seed\nmore\n"}}
  - {name: laid, file: {path: laid.txt, equals: "laid\nmore\n"}}`),
				task("non-root-fresh", `
instruction: id -u > uid
environment: {image: localhost/nonroot:1}
graders:
  - name: fresh
    script: {run: 'test "$(id -u) $(cat uid) $(cat seed.txt)" = "1000 1000 seed"; touch scratch'}`),
				task("config-map", fmt.Sprintf(`
instruction: "true"
environment:
  image: localhost/busybox:1
  files:
    - {path: all, configMap: {name: data}}
    - {path: /etc/one.bin, configMap: {name: data, key: blob.bin}}
graders:
  - {name: text, file: {path: all/text.txt, equals: "text\n"}}
  - {name: binary, file: {path: all/blob.bin, sha256: "%[1]x"}}
  - {name: one-key, file: {path: /etc/one.bin, sha256: "%[1]x"}}`, sha256.Sum256(binary))),
				task("image", `
instruction: echo more >> data/private/b.txt
environment:
  image: localhost/busybox:1
  files: [{path: data, image: localhost/trials-data:1}]
graders:
  - {name: deep, file: {path: data/public/deep/a.txt, equals: "a\n"}}
  - {name: writable, file: {path: data/private/b.txt, equals: "b\nmore\n"}}`),
				task("image-sub-path", `
instruction: find / -name proc -prune -o -name sys -prune -o -name b.txt -print > found
environment:
  image: localhost/busybox:1
  files: [{path: data, image: localhost/trials-data:1, subPath: public}]
graders:
  - {name: deep, file: {path: data/deep/a.txt, equals: "a\n"}}
  - {name: rest-stays-out, file: {path: found, equals: ""}}`),
				task("no-token", `
instruction: grep -c serviceaccount /proc/mounts > mounts
graders:
  - {name: folder, file: {path: /var/run/secrets, absent: true}}
  - {name: mounts, file: {path: mounts, equals: "0\n"}}`+inBusybox),
				task("loose-scalars", `
instruction: touch answer
resources: {requests: {cpu: 0.05}, limits: {cpu: 0.5}}
timeout: 90
graders: [{name: answer, file: {path: answer}}]`+inBusybox),
				task("dollars", fmt.Sprintf(`
instruction: |
  printf %%s '%[1]s' > instruction; printf %%s "$TEXT" > env
environment:
  image: localhost/busybox:1
  env: [{name: TEXT, value: '%[1]s'}]
  files: [{path: file, content: '%[1]s'}]
  setup: printf %%s '%[1]s' > setup
graders:
  - {name: instruction, file: {path: instruction, sha256: "%[2]x"}}
  - {name: env, file: {path: env, sha256: "%[2]x"}}
  - {name: file, file: {path: file, sha256: "%[2]x"}}
  - {name: setup, file: {path: setup, sha256: "%[2]x"}}
  - name: grader
    script:
      run: printf %%s '%[1]s' | sha256sum | grep %[2]x`, literal, sha256.Sum256([]byte(literal)))),
				run("many", obedientAgent))
			found = s.finished("many")
			last = lastByTask(found)
		})

		It("fails an agent that says done and does nothing", func() {
			Expect(last["says-done"]).To(And(endTrial(record.Failed, record.Exited), HaveField("Reply", "done\n")))
			Expect(found.Status.Failures).To(ContainElement(And(HaveField("Task", "says-done"), HaveField("Message", ContainSubstring("answer.txt")))))
		})
		It("scores a real OOM kill as a failure, with no retry", func() {
			Expect(last["out-of-memory"]).To(And(endTrial(record.Failed, record.OutOfMemory), HaveField("Attempt", 0)))
		})
		It("passes finished work after a real timeout", func() {
			Expect(last["lingers"]).To(endTrial(record.Passed, record.TimedOut))
			Expect(last["lingers"].Measured.AgentSeconds).To(BeNumerically("~", 15, 10))
		})
		It("enforces the disk limit", func() {
			Expect(last["out-of-disk"]).To(And(endTrial(record.Failed, record.OutOfDisk), HaveField("Attempt", 0)))
			Expect(last["within-disk"]).To(passTrial())
		})
		It("takes cpu: 0.5 and timeout: 90", func() {
			Expect(last["loose-scalars"]).To(And(passTrial(),
				HaveField("Infra.Limits", HaveKeyWithValue("cpu", "500m")), HaveField("Infra.TimeoutSeconds", 90.0)))
		})
		It("counts each limit ending, and no retry for a workdir that needed a volume", func() {
			Expect(found.Status.Variants[0].Endings).To(Equal(map[string]int32{"Exited": 10, "OutOfMemory": 1, "TimedOut": 1, "OutOfDisk": 1}))
			Expect(found.Status.Trials.Retried).To(BeZero())
		})
		DescribeTable("gives the agent", func(name string) { Expect(last[name]).To(passTrial()) },
			Entry("a workdir that a non-root image can write, with the image's files", "non-root"),
			Entry("that workdir, and hands it to a fresh grader", "non-root-fresh"),
			Entry("text and binary files from a ConfigMap", "config-map"),
			Entry("files from an image", "image"),
			Entry("one folder of an image and nothing else of it", "image-sub-path"),
			Entry("no service-account token", "no-token"),
			Entry("$$ and $(NAME) byte for byte", "dollars"))
	})

	It("shows no trial another's files, and gives every variant the same seeds", func() {
		s := newSpace()
		s.apply(task("litter", `
instruction: |
  for folder in . /tmp /dev/shm /root /etc "$(dirname "$EVAL_REPLY_FILE")"; do
    cat "$folder/litter" >> seen 2> /dev/null
    echo "$folder" > "$folder/litter"
  done
  echo "$EVAL_TASK $EVAL_VARIANT $EVAL_TRIAL $EVAL_SEED" > "$EVAL_REPLY_FILE"
graders:
  - {name: saw-none, file: {path: seen, equals: ""}}
  - {name: left-some, file: {path: /dev/shm/litter}}`+inBusybox),
			run("litter", obedientAgent+"\ntrials: 3\nvariants: [{name: a}, {name: b}]"))

		all := records(s.finished("litter"))
		Expect(all).To(And(HaveLen(6), HaveEach(passTrial())))
		variantsBySeed := map[string][]string{}
		for _, r := range all {
			Expect(r.Reply).To(Equal(fmt.Sprintf("litter %s %d %d\n", r.Variant, r.Trial, r.Seed)))
			seed := strconv.Itoa(int(r.Seed))
			variantsBySeed[seed] = append(variantsBySeed[seed], r.Variant)
			Expect(r.Seed).To(Equal(all[2*r.Trial].Seed))
		}
		Expect(variantsBySeed).To(And(HaveLen(3), HaveEach(ConsistOf("a", "b"))))
	})

	It("gives a missing image no pass rate", func() {
		s := newSpace()
		s.apply(task("missing", `
instruction: "true"
environment: {image: localhost/missing:1}
graders: [{name: untouched, unchanged: {}}]`),
			run("missing", obedientAgent+"\ntrials: 10\nretries: 0\ngate: {minPassRate: 0.5}"))
		status := s.finished("missing").Status

		Expect(status.Verdict).To(Equal(v1alpha1.VerdictInconclusive))
		Expect(status.Trials.Errored).To(BeEquivalentTo(10))
		Expect(status.Variants[0].PassRate).To(BeNil())
		Expect(status.Variants[0].Endings).To(Equal(map[string]int32{"StartFailed": 10}))
		Expect(status.Failures).To(ContainElement(HaveField("Message", ContainSubstring("localhost/missing:1"))))
	})

	It("runs a command in an image with no shell", func() {
		s := newSpace()
		s.apply(task("copy", `
instruction: Copy the file.
environment:
  image: localhost/noshell:1
  files: [{path: "$(HOME) $$", content: "text\n"}]
graders:
  - {name: copied, file: {path: copy, equals: "text\n"}}
  - {name: no-shell, file: {path: /bin/sh, absent: true}}
  - {name: rest, unchanged: {except: [copy]}}`),
			run("copy", `
tasks: {names: [copy]}
agent: {command: [/bin/cp, "$(HOME) $$", copy]}`))
		Expect(records(s.finished("copy"))).To(ConsistOf(passTrial()))
	})

	It("mounts an agent, sets it up off the clock and gives it a Secret", func() {
		loadImageOfFiles("localhost/trials-agent:1", map[string]string{"run": `#!/bin/sh
echo "$PLAIN $KEY" > env
touch /agent/written 2> /dev/null
echo agent >> order
`})
		s := newSpace()
		s.kubectl("create", "secret", "generic", "keys", "--from-literal", "key=sesame-$$-1234")
		s.apply(task("mounted", `
instruction: Work.
environment: {image: localhost/busybox:1, setup: echo task > order}
timeout: 8s
graders:
  - {name: order, file: {path: order, equals: "task\nsetup plain\nagent\n"}}
  - {name: env, file: {path: env, equals: "plain sesame-$$-1234\n"}}
  - {name: read-only, file: {path: /agent/written, absent: true}}`),
			run("mounted", `
tasks: {names: [mounted]}
agent:
  mount: {image: localhost/trials-agent:1}
  command: [/agent/run]
  setup: sleep 9; echo "setup $PLAIN" >> order
  env:
    - {name: PLAIN, value: plain}
    - {name: KEY, valueFrom: {secretKeyRef: {name: keys, key: key}}}`))
		found := s.finished("mounted")

		Expect(records(found)).To(ConsistOf(passTrial()))
		Expect(found.Status.Variants[0].Infra.Images).To(ContainElement(
			And(HaveField("Name", "localhost/trials-agent:1"), HaveField("ID", ContainSubstring("sha256:")))))
	})

	It("runs scripts with CRLF line endings, and leaves files' line endings alone", func() {
		s := newSpace()
		s.apply(task("crlf", `
instruction: Work.
environment:
  image: localhost/busybox:1
  files: [{path: data, content: "a\r\n"}]
  setup: "if true; then\r\n  echo setup > log\r\nfi\r\n"
solution: {script: "echo '$$ $(HOME)' >> log\r\n"}
graders:
  - {name: log, file: {path: log, equals: "setup\n$$ $(HOME)\n"}}
  - {name: data, file: {path: data, equals: "a\r\n"}}
  - {name: script, script: {run: "#!/bin/sh\r\ntest -f log\r\n"}}`),
			run("crlf", `
tasks: {names: [crlf]}
variants:
  - {name: solution, agent: {builtin: Solution}}
  - {name: script, agent: {script: "#!/bin/sh\r\necho '$$ $(HOME)' >> log\r\n"}}`))
		Expect(records(s.finished("crlf"))).To(ConsistOf(passTrial(), passTrial()))
	})
})
