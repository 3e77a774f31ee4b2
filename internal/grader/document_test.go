package grader

import (
	"fmt"
	"strings"
	"testing"

	"cleanroom.dev/cleanroom/api/v1alpha1/trial"
)

func TestJSON(t *testing.T) {
	for _, c := range []struct{ test, text, want string }{
		{"self.a == 1 && self.b > 2", "\uFEFF{\r\n\"a\": 1.0, \"b\": 2.5}\r\n", ""},
		{"self.a == 9007199254740993", `{"a": 9007199254740993}`, ""},
		{"self.a == 9007199254740993", `{"a": 9007199254740992}`, `holds, found "{`},
		{"self.a == null && !has(self.b)", `{"a": null}`, ""},
		{"self.a == 1", `{"a": "1"}`, `holds, found "{`},
		{"self.a != 1", `{}`, "on which it stops: no such key: a"},
		{"self.a", `{"a": "true"}`, "found"},
		{"self.a == 1", `{"a": 2, "a": 1}`, "duplicate field"},
		{"self.a == 1", `{"a": 1} null`, "does not parse"},
		{"self.a == 1", `{"a": NaN}`, "does not parse"},
		{"self.a != 'é'", "{\"a\": \"\xe9\"}", "not UTF-8"},
		{"self != 1", ``, "does not parse"},
		{"self != 1", strings.Repeat("[", 1e6), "does not parse"},
	} {
		t.Run(c.test, func(t *testing.T) {
			expect(t, newChecker(t).text(t.Context(), &trial.Content{JSON: c.test}, c.text), c.want)
		})
	}
}

func TestYAML(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 60 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for _, c := range []struct{ test, text, want string }{
		{"self.day == '2024-01-02'", "day: 2024-01-02", ""},
		{"self['200'] == 'ok' && self.on == 'yes'", "200: ok\non: yes", ""},
		{"self.a == [1, 2.5, true, null, '7']", "a: [1, 2.5, true, ~, '7']", ""},
		{"self.b == {'x': 1, 'y': 3}", "a: &a {x: 1, y: 2}\nb: {y: 3, <<: *a}", ""},
		{"self.c.x == 1", "a: &a {x: 1}\nb: &b {x: 2}\nc: {<<: [*a, *b]}", ""},
		{"self.a == 'b'", "a: !Ref b", ""},
		{"self.a == 1", "---\n# A note.\n---\na: 1\n---\n", ""},
		{"self.a == 1", "a: 1\n---\n---\na: 2", "something follows the first document"},
		{"self.a == 1", "a: 2\na: 1", `line 2: the key "a" is repeated`},
		{"self != 1", "# Nothing.", "it is empty"},
		{"self != 1", "a: &a [*a]", "does not parse"},
		{"self != 1", bomb, "go too far"},
	} {
		t.Run(c.test, func(t *testing.T) {
			expect(t, newChecker(t).text(t.Context(), &trial.Content{YAML: c.test}, c.text), c.want)
		})
	}
}

// FuzzDocument checks that no content satisfies both a test and its opposite.
func FuzzDocument(f *testing.F) {
	for _, seed := range []string{`{"a": 1}`, "a: &x [1, 2]\nb: *x", "a: {<<: {b: 1}}", "? [a]\n: 1", "--- !!binary aGk=", "a: .nan", "---\n...\n"} {
		f.Add(seed)
	}
	checker := newChecker(f)
	f.Fuzz(func(t *testing.T, text string) {
		for _, pair := range [][2]trial.Content{{{JSON: "self.a == 1"}, {JSON: "self.a != 1"}}, {{YAML: "self.a == 1"}, {YAML: "self.a != 1"}}} {
			if checker.text(t.Context(), &pair[0], text) == nil && checker.text(t.Context(), &pair[1], text) == nil {
				t.Error("both hold")
			}
		}
	})
}
