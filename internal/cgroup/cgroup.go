// Package cgroup reads a container's own accounting, under cgroup v1 and v2.
package cgroup

import (
	"io/fs"
	"os"
	"strconv"
	"strings"
	"time"
)

// Counters only ever grow. One that the kernel does not offer stays 0.
type Counters struct {
	PeakMemoryBytes  int64
	OOMKills         int64
	CPU              time.Duration
	Periods          int64
	ThrottledPeriods int64
	Throttled        time.Duration
}

// Group is a cgroup as mounted inside its container.
type Group struct{ Files fs.FS }

// Own is the calling container's cgroup.
func Own() Group { return Group{Files: os.DirFS("/sys/fs/cgroup")} }

// Version is 1 or 2, or 0 where no cgroup is mounted.
func (g Group) Version() int {
	if _, err := fs.Stat(g.Files, "cgroup.controllers"); err == nil {
		return 2
	}
	if _, err := fs.Stat(g.Files, "memory"); err == nil {
		return 1
	}
	return 0
}

// Read takes the counters as they are now.
func (g Group) Read() Counters {
	if g.Version() == 2 {
		cpu := g.table("cpu.stat")
		return Counters{
			PeakMemoryBytes: g.number("memory.peak"), OOMKills: g.table("memory.events")["oom_kill"],
			CPU: time.Duration(cpu["usage_usec"]) * time.Microsecond, Periods: cpu["nr_periods"],
			ThrottledPeriods: cpu["nr_throttled"], Throttled: time.Duration(cpu["throttled_usec"]) * time.Microsecond,
		}
	}
	cpu := g.table("cpu/cpu.stat")
	return Counters{
		PeakMemoryBytes: g.number("memory/memory.max_usage_in_bytes"), OOMKills: g.table("memory/memory.oom_control")["oom_kill"],
		CPU: time.Duration(g.number("cpuacct/cpuacct.usage")), Periods: cpu["nr_periods"],
		ThrottledPeriods: cpu["nr_throttled"], Throttled: time.Duration(cpu["throttled_time"]),
	}
}

func (g Group) number(name string) int64 {
	data, _ := fs.ReadFile(g.Files, name)
	number, _ := strconv.ParseInt(strings.TrimSpace(string(data)), 10, 64)
	return number
}

func (g Group) table(name string) map[string]int64 {
	data, _ := fs.ReadFile(g.Files, name)
	table := map[string]int64{}
	for line := range strings.Lines(string(data)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		table[key], _ = strconv.ParseInt(value, 10, 64)
	}
	return table
}
