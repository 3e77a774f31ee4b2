package trial

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// MaxDuration bounds every duration, so that sums of them cannot overflow.
const MaxDuration = 30 * 24 * time.Hour

// Quantity is an amount such as 500m, 0.5 or 128Mi.
// +kubebuilder:validation:Type=""
// +kubebuilder:pruning:PreserveUnknownFields
type Quantity string

// UnmarshalJSON keeps the value as typed. It never fails, because one object
// that cannot be decoded would stall the informer for everyone.
func (q *Quantity) UnmarshalJSON(data []byte) error {
	*q = Quantity(asTyped(data))
	return nil
}

// Duration is a number of seconds, or a time with units such as 90s or 1h30m.
// +kubebuilder:validation:Type=""
// +kubebuilder:pruning:PreserveUnknownFields
type Duration string

// UnmarshalJSON keeps the value as typed and never fails, as for Quantity.
func (d *Duration) UnmarshalJSON(data []byte) error {
	*d = Duration(asTyped(data))
	return nil
}

// spaceAtUnit is space that can go, as in "1h 30 m". Between digits it would turn "1 30" into 130.
var spaceAtUnit = regexp.MustCompile(`\s*([a-zµ])\s*`)

// Or returns the duration, or fallback when none is set.
func (d Duration) Or(fallback time.Duration) (time.Duration, error) {
	if d == "" {
		return fallback, nil
	}
	text := spaceAtUnit.ReplaceAllString(strings.TrimSpace(string(d)), "$1")
	if seconds, err := strconv.ParseFloat(text, 64); err == nil {
		text = strconv.FormatFloat(seconds, 'f', -1, 64) + "s"
	}
	parsed, err := time.ParseDuration(text)
	if err != nil {
		return 0, fmt.Errorf("%.40q is not a duration; write seconds (90) or use the units s, m and h (1h30m)", string(d))
	}
	if parsed <= 0 || parsed > MaxDuration {
		return 0, fmt.Errorf("%.40q is out of range; write a duration above 0 and at most 720h", string(d))
	}
	return parsed, nil
}

func asTyped(data []byte) string {
	var text string
	if json.Unmarshal(data, &text) != nil {
		return string(data)
	}
	return text
}
