package runner

import (
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// shed gives back the memory that preparing took, before it can count against the agent.
func shed() { debug.FreeOSMemory() }

// dropProgramPages unmaps the code and constants that start-up touched. What is needed
// again comes back from the page cache.
func dropProgramPages() {
	maps, _ := os.ReadFile("/proc/self/maps")
	for line := range strings.Lines(string(maps)) {
		var start, end, offset uintptr
		var rights, device string
		var inode uint64
		_, err := fmt.Sscanf(line, "%x-%x %s %x %s %d", &start, &end, &rights, &offset, &device, &inode)
		// A position-independent build has read-only data that was relocated, and must stay.
		if err == nil && inode != 0 && (rights == "r-xp" || (rights == "r--p" && !isRelocated())) {
			_, _, _ = unix.Syscall(unix.SYS_MADVISE, start, end-start, unix.MADV_DONTNEED)
		}
	}
}

func isRelocated() bool {
	info, ok := debug.ReadBuildInfo()
	return !ok || !slices.Contains(info.Settings, debug.BuildSetting{Key: "-buildmode", Value: "exe"}) ||
		!slices.Contains(info.Settings, debug.BuildSetting{Key: "CGO_ENABLED", Value: "0"})
}
