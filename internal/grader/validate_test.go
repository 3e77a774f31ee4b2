package grader

import (
	"testing"

	"cleanroom.dev/cleanroom/api/v1alpha1/trial"
)

func TestValidate(t *testing.T) {
	for manifest, want := range map[string]string{
		"{}": "give one of",
		"file: {path: a, exists: true, absent: true}":    "contradict",
		"file: {path: a, absent: true, contains: x}":     "no content to test",
		"file: {path: '*.tmp', absent: true}":            "not a glob",
		"file: {path: '~/.ssh/id', absent: true}":        "not expanded",
		`file: {path: "a\n", absent: true}`:              "white space",
		"file: {path: 'app/[id].tsx'}":                   "",
		"file: {path: /proc/1/status, contains: x}":      "in: Sandbox",
		"file: {path: a, regex: '(?=a)'}":                "regex:",
		"file: {path: a, regex: '[0-9]*'}":               "matches any content",
		"file: {path: a, regex: 'a|'}":                   "matches any content",
		"file: {path: a, regex: '^[0-9]*$'}":             "",
		"file: {path: a, json: 'a == 1'}":                "the document is `self`",
		"file: {path: a, json: 'size(self)'}":            "not true or false",
		"file: {path: a, yaml: 'true'}":                  "never reads self",
		`file: {path: a, json: "self.a.matches('(')"}`:   "does not compile",
		"file: {path: a, json: 'self.all(x, x > 1)'}":    "",
		"unchanged: {paths: ['[a']}":                     "not a valid glob",
		"unchanged: {except: ['*']}":                     "nothing could fail",
		"unchanged: {paths: [a/b], except: [a]}":         "nothing could fail",
		"unchanged: {paths: ['*.md'], except: ['*.md']}": "nothing could fail",
		"unchanged: {paths: [a, b], except: [a]}":        "",
		"unchanged: {paths: [/etc], except: ['*']}":      "",
		"unchanged: {except: ['*.md', '**/?']}":          "",
		"http: {port: 1, method: HEAD, contains: x}":     "use GET",
		"http: {port: 1, path: '/?q=a b'}":               "%20",
		"http: {port: 1, headers: {'a b': c}}":           "cannot be sent",
		"http: {port: 1, timeout: soon}":                 "timeout:",
		"script: {run: x, drop: ['!a']}":                 "cannot be negated",
	} {
		t.Run(manifest, func(t *testing.T) { expect(t, Validate(parse[trial.Grader](t, manifest)), want) })
	}
}
