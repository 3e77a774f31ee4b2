package grader

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"cleanroom.dev/cleanroom/api/v1alpha1/trial"
	"cleanroom.dev/cleanroom/internal/record"
)

const fullResult = `{"assertions": [{"name": "a", "passed": true, "weight": 3},
	{"name": "b", "passed": false, "required": false, "pillar": "Safety", "message": "no"}], "scores": {"f1": 0.5}, "labels": {"k": "v"}}`

var exitedZero = Assertion(&trial.Grader{Name: "g", Weight: new(2.0)}, "")

func TestResultSharesTheGradersWeight(t *testing.T) {
	finding, err := ReadResult(exitedZero, []byte("\uFEFF"+fullResult+"\r\n"))
	must(t, err)
	want := []record.Assertion{
		{Grader: "g", Name: "a", Pillar: trial.Effectiveness, Required: true, Weight: 1.5, Passed: true},
		{Grader: "g", Name: "b", Pillar: trial.Safety, Weight: 0.5, Message: "no"},
		{Grader: "g", Pillar: trial.Effectiveness, Required: true, Passed: true},
	}
	if !slices.Equal(finding.Assertions, want) || finding.Scores["f1"] != 0.5 || finding.Labels["k"] != "v" {
		t.Errorf("got %+v", finding)
	}
}

func TestResultAndExitMustBothHold(t *testing.T) {
	for _, c := range []struct {
		failure, passed string
		want            record.Outcome
	}{{"", "true", record.Passed}, {"", "false", record.Failed}, {"exit 1", "true", record.Failed}} {
		finding, err := ReadResult(Assertion(&trial.Grader{}, c.failure), []byte(`{"assertions": [{"name": "a", "passed": `+c.passed+`}]}`))
		if result := (record.Result{Ending: record.Exited, Assertions: finding.Assertions}); err != nil || result.Outcome() != c.want {
			t.Errorf("%+v: got %s, %v", c, result.Outcome(), err)
		}
	}
}

func TestUnreadableResults(t *testing.T) {
	for text, want := range map[string]string{
		``:                                "not a JSON object",
		`All tests passed`:                "not a JSON object",
		`{"scores": {"a": NaN}}`:          "invalid character",
		`{"scores": {"a": null}}`:         "finite number",
		`{"scores": {"a": 1e999}}`:        "1e999",
		`{"asertions": []}`:               "unknown field",
		`{} {}`:                           "after top-level value",
		`{"assertions": [{"name": "a"}]}`: "passed as true or false",
		`{"assertions": [{"name": "a", "passed": "false"}]}`:                 "cannot unmarshal",
		`{"assertions": [{"name": "a", "passed": true, "weight": -1}]}`:      "a weight from 0",
		`{"assertions": [{"name": "a", "passed": true, "pillar": "Speed"}]}`: "known pillar",
		`{"assertions": [{"name": "a", "passed": false, "Passed": true}]}`:   "unknown field",
		`{"assertions": [{"name": "a", "passed": false}], "assertions": []}`: "duplicate field",
		"{}" + strings.Repeat(" ", MaxResultBytes):                           "over 1048576 bytes",
	} {
		_, err := ReadResult(exitedZero, []byte(text))
		expect(t, err, want)
	}
}

func FuzzResult(f *testing.F) {
	f.Add(fullResult)
	f.Add(`{"assertions": [{"name": "a", "passed": true, "weight": 5e-324}, null]}`)
	f.Fuzz(func(t *testing.T, text string) {
		finding, err := ReadResult(exitedZero, []byte(text))
		if err != nil {
			t.Skip()
		}
		total := 0.0
		for _, assertion := range finding.Assertions {
			total += assertion.Weight
		}
		if _, err := json.Marshal(finding); err != nil || math.Abs(total-exitedZero.Weight) > 1e-9 {
			t.Errorf("the weights add up to %v; storing gives %v", total, err)
		}
	})
}
