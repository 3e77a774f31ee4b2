package trial

import (
	"encoding/json"
	"testing"
	"time"
)

func TestDuration(t *testing.T) {
	for typed, want := range map[string]time.Duration{
		`90`: 90 * time.Second, `"90"`: 90 * time.Second, `0.5`: 500 * time.Millisecond, `1e3`: 1000 * time.Second,
		`"1h30m"`: 90 * time.Minute, `" 1h 30 m\n"`: 90 * time.Minute, `"720h"`: MaxDuration, `null`: time.Minute,
		// These are refused.
		`0`: 0, `-1`: 0, `"721h"`: 0, `"1 30"`: 0, `"1:30"`: 0, `"1,5"`: 0, `"1d"`: 0, `"5 minutes"`: 0, `"NaN"`: 0, `"Inf"`: 0,
		`1e999999999`: 0, `true`: 0, `[90]`: 0, `{"seconds": 90}`: 0,
	} {
		var duration Duration
		if err := json.Unmarshal([]byte(typed), &duration); err != nil {
			t.Fatalf("decoding %s: %v", typed, err)
		}
		if got, err := duration.Or(time.Minute); got != want || (err != nil) != (want == 0) {
			t.Errorf("%s: got %v, %v; want %v", typed, got, err, want)
		}
	}
}

func FuzzDuration(f *testing.F) {
	for _, seed := range []string{"90", "1h 30m", "1e-9", "0x1p4", "NaN", "1e308"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := Duration(text).Or(time.Second)
		if err != nil {
			t.Skip()
		}
		if again, err := Duration(got.String()).Or(0); got <= 0 || got > MaxDuration || again != got {
			t.Errorf("got %v, and then %v, %v", got, again, err)
		}
	})
}
