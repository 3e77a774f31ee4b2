package grader

import (
	"os"
	"strings"
	"testing"

	"cleanroom.dev/cleanroom/api/v1alpha1/trial"
)

type unchangedCase struct{ setup, check, agent, want string }

func (c unchangedCase) run(t *testing.T) {
	checker := newChecker(t)
	defer checker.shell(t, "chmod -R u+rwx .")
	defer func() { must(t, os.Chmod(checker.Workdir, 0o700)) }()
	checker.shell(t, "mkdir d; echo a >a.md; echo b >d/b.md; echo c >c.txt; ln -s c.txt link; "+c.setup)
	check := parse[trial.UnchangedCheck](t, c.check)
	must(t, Validate(&trial.Grader{Unchanged: check}))
	before, err := checker.Snapshot(t.Context(), *check)
	must(t, err)
	checker.shell(t, c.agent)
	expect(t, checker.Unchanged(t.Context(), before), c.want)
}

func TestUnchanged(t *testing.T) {
	for _, c := range []unchangedCase{
		{"", "{}", "touch a.md; chmod +x a.md; rm c.txt; echo c >c.txt", ""},
		{"", "{}", "cp -p a.md t; echo x >a.md; touch -r t a.md; rm t", `expected no change, found "a.md" modified`},
		{"", "{}", "mv a.md z.md", `"a.md" deleted, "z.md" added`},
		{"", "{}", "mkdir e", `"e" added`},
		{"", "{}", "touch 1 2 3 4 5 6 7", `"5" added, and 2 more`},
		{"", "{}", "touch 's3cret\n'", `"***\n" added`},
		{"", "{}", "rm a.md; mkfifo a.md", `"a.md" modified`},
		{"", "{}", "rm a.md; mkdir a.md", `"a.md" modified`},
		{"", "{}", "rm -r d; touch d", `"d" modified, "d/b.md" deleted`},
		{"", "{}", "ln -sf a.md link", `"link" modified`},
		{"", "{}", "truncate -s 1T a.md", `"a.md" modified`},
		{"mkfifo pipe; ln -s loop loop", "{}", ":", ""},
		{"", "paths: ['*.md']", "echo x >c.txt; echo x >d/b.md", ""},
		{"", "paths: ['*.md']", "mv a.md t; ln -s t a.md", `"a.md" modified`},
		{"", "paths: ['**/*.md']", "mkdir -p e/f; touch e/f/g.md", `"e/f/g.md" added`},
		{"", "paths: ['**/*.md']", "mkdir -p " + strings.Repeat(strings.Repeat("d", 250)+"/", 20), "could not read the files"},
		{"", "paths: ['*.md', 'z*']", "touch z.md zz", `found "z.md" added, "zz" added`},
		{"", "paths: [new]", "touch new", `"new" added`},
		{"", "paths: [link]", "echo x >link", `"c.txt" modified`},
		{"ln -s d e", "paths: [e]", "echo x >e/b.md", `"e/b.md" modified`},
		{"ln -s d e", "{paths: [e], except: [e/b.md]}", "echo x >e/b.md", ""},
		{"", "except: [out/x/y.txt]", "mkdir -p out/x; touch out/x/y.txt", ""},
		{"", "except: [out/y.txt]", "mkdir out", ""},
		{"", "except: [out/y.txt]", "mkdir out; touch out/z", `"out/z" added`},
		{"", "except: ['**/*.pyc']", "mkdir d/cache; touch d/cache/b.pyc", ""},
		{"mkdir cache; touch cache/b.pyc", "except: ['**/*.pyc']", "rm -r cache", ""},
		{"", "except: ['**/*.pyc']", "mkdir junk", `"junk" added`},
		{"mkdir empty", "except: ['**/*.pyc']", "rmdir empty", `"empty" deleted`},
	} {
		t.Run(c.check+c.agent[:min(len(c.agent), 40)], c.run)
	}
}

func TestModesHideNoChange(t *testing.T) {
	if ranAsNobody(t) {
		return
	}
	// The pause outlasts the tick of the kernel's clock for file times.
	for _, c := range []unchangedCase{
		{"", "{}", "chmod 0 a.md", `"a.md" modified`},
		{"mkdir e", "{}", "touch e/x; chmod 0 e", `"e" closed to reading`},
		{"", "paths: ['**/*.md']", "mkdir e; touch e/x.md; chmod 100 e", `"e" closed to reading`},
		{"", "paths: ['*.py']", "touch x.py; chmod 100 .", "closed to reading"},
		{"", "paths: ['d/e/*']", "mkdir d/e; touch d/e/x; chmod 0 d", "closed to reading"},
		{"", "except: ['**/*.pyc']", "mkdir e; touch e/x; chmod 0 e", `"e" closed to reading`},
		{"", "except: [e]", "mkdir e; chmod 0 e", ""},
		{"", "paths: ['*.md']", "chmod 0 d", ""},
		{"chmod 0 a.md d", "{}", ":", ""},
		{"chmod 0 a.md; sleep 0.03", "{}", "chmod 600 a.md; echo x >a.md; chmod 0 a.md", `"a.md" modified`},
		{"chmod 0 d; sleep 0.03", "{}", "chmod 700 d; echo x >d/b.md; chmod 0 d", `"d" closed to reading`},
	} {
		t.Run(c.check+c.agent, c.run)
	}
}
