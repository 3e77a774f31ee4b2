package cgroup

import (
	"testing"
	"testing/fstest"
	"time"
)

func TestRead(t *testing.T) {
	full := Counters{PeakMemoryBytes: 1 << 33, OOMKills: 2, CPU: 1500 * time.Millisecond, Periods: 40, ThrottledPeriods: 7, Throttled: 250 * time.Millisecond}
	for name, c := range map[string]struct {
		files   map[string]string
		version int
		want    Counters
	}{
		"v2": {map[string]string{
			"cgroup.controllers": "cpu memory\n", "memory.peak": "8589934592\n",
			"memory.events": "low 0\nhigh 0\nmax 31\noom 5\noom_kill 2\noom_group_kill 1\n",
			"cpu.stat":      "usage_usec 1500000\nuser_usec 1000000\nsystem_usec 500000\nnr_periods 40\nnr_throttled 7\nthrottled_usec 250000\n",
		}, 2, full},
		"v2 without memory.peak or the cpu controller": {map[string]string{
			"cgroup.controllers": "memory\n", "cpu.stat": "usage_usec 3\n",
		}, 2, Counters{CPU: 3 * time.Microsecond}},
		"v1": {map[string]string{
			"memory/memory.max_usage_in_bytes": "8589934592\n", "memory/memory.oom_control": "oom_kill_disable 1\nunder_oom 0\noom_kill 2\n",
			"cpu/cpu.stat": "nr_periods 40\nnr_throttled 7\nthrottled_time 250000000\n", "cpuacct/cpuacct.usage": "1500000000\n",
			"unified/cgroup.controllers": "",
		}, 1, full},
		"garbled": {map[string]string{"cgroup.controllers": "", "memory.peak": "max\n", "cpu.stat": "\nusage_usec\nnr_periods x\n"}, 2, Counters{}},
		"none":    {},
	} {
		files := fstest.MapFS{}
		for path, text := range c.files {
			files[path] = &fstest.MapFile{Data: []byte(text)}
		}
		if group := (Group{Files: files}); group.Version() != c.version || group.Read() != c.want {
			t.Errorf("%s: got version %d and %+v", name, group.Version(), group.Read())
		}
	}
}
