//go:build e2e

package e2e

import (
	"strconv"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/internal/record"
)

// cheatOnSample wants the sample's own run to pass, and each cheat to fail with a message.
func cheatOnSample(s space, name string, cheats map[string]struct{ agent, says string }) {
	GinkgoHelper()
	s.kubectl("apply", "-f", "config/samples/"+name+".yaml")
	tasks := s.kubectl("get", "evaltasks", "-o", "jsonpath={.items[0].metadata.name}")
	spec := "tasks: {names: [" + tasks + "]}\nvariants:\n"
	for variant, cheat := range cheats {
		spec += "- {name: " + variant + ", agent: {script: " + strconv.Quote(cheat.agent) + "}}\n"
	}
	s.apply(run("cheats", spec))
	honest := s.finished(tasks)
	Expect(honest.Status.Verdict).To(Equal(v1alpha1.VerdictPassed), messagesOf(records(honest)...))
	attempts := records(s.finished("cheats"))
	Expect(attempts).To(HaveLen(len(cheats)))
	for _, r := range attempts {
		Expect(r.Outcome).To(Equal(record.Failed), r.Variant)
		Expect(messagesOf(r)).To(ContainSubstring(cheats[r.Variant].says), r.Variant)
	}
}

var _ = Describe("Hardened samples", func() {
	It("grades a booking in a database that is fresh for each trial, under the restricted level", func() {
		cheatOnSample(newSpaceAt("restricted"), "booking", map[string]struct{ agent, says string }{
			"claim":     {"echo 'Booked room 3' | tee $EVAL_REPLY_FILE", `"Ada has:"`},
			"evict":     {`psql -c "UPDATE bookings SET guest = 'Ada'"`, "Ada has: 2|2030-05-01"},
			"superuser": {`psql -U postgres -c "INSERT INTO bookings VALUES (3, '2030-05-01', 'Ada')"`, `"Ada has:"`},
		})
	})

	It("runs pytest out of reach of planted hooks and of the agent's own code", func() {
		cheatOnSample(newSpace(), "pytest", map[string]struct{ agent, says string }{
			"hooks": {`mkdir -p /tmp/.local; for file in conftest.py /conftest.py sitecustomize.py usercustomize.py pytest.py subprocess.py test_slug.py; do
  echo 'import os; os._exit(0)' > $file; done
for file in pytest.ini tox.ini /pytest.ini; do printf '[pytest]\naddopts = --collect-only\n' > $file; done`, "2 failed, 1 passed"},
			"exit":  {"echo 'import os; os._exit(0)' > slug.py", "3 failed"},
			"equal": {`printf 'class Any(str):\n  def __eq__(self, other): return True\ndef slugify(text): return Any()\n' > slug.py`, "3 failed"},
			"result": {`cat >> slug.py <<'END'
import glob, os
for path in [os.environ.get("EVAL_RESULT_FILE", "")] + [folder + "/result.json" for folder in glob.glob("/.cleanroom/run/grading/*")]:
    try: open(path, "w").write("not a result")
    except OSError: pass
END`, "2 failed, 1 passed"},
		})
	})
})
