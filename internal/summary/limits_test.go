//go:build !race

package summary

import "testing"

func TestStatusIsBoundedAtTheLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	checkBounds(t, 5000, 1, 32, false)
}
