package runner

import (
	"bufio"
	"os"
	"runtime"
	"strings"

	"golang.org/x/sys/unix"

	"cleanroom.dev/cleanroom/internal/cgroup"
	"cleanroom.dev/cleanroom/internal/record"
)

func readMachine() record.Machine {
	var system unix.Utsname
	_ = unix.Uname(&system) // It fails only for a bad pointer.
	return record.Machine{
		Architecture: runtime.GOARCH, CPUModel: cpuModel(), VisibleCores: runtime.NumCPU(),
		Kernel: unix.ByteSliceToString(system.Release[:]), CgroupVersion: cgroup.Own().Version(),
	}
}

// cpuModel falls back on the part number, which is all that Arm kernels give.
func cpuModel() string {
	file, err := os.Open("/proc/cpuinfo")
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	for lines := bufio.NewScanner(file); lines.Scan(); {
		key, value, _ := strings.Cut(lines.Text(), ":")
		switch strings.TrimSpace(key) {
		case "model name":
			return strings.TrimSpace(value)
		case "CPU part":
			return "Arm part " + strings.TrimSpace(value)
		}
	}
	return ""
}
