package summary

import (
	corev1 "k8s.io/api/core/v1"

	"cleanroom.dev/cleanroom/internal/record"
)

// minCPUWindowSeconds is the shortest time over which CPU use means anything. The container's CPU time includes the
// runner's work of starting and stopping the agent, which can be many times a brief agent's whole life.
const minCPUWindowSeconds = 1

// demand is the most that a task's trials asked of the machine.
type demand struct {
	memory int64
	// killedAt is the most memory with which a trial still ran out.
	killedAt int64
	cores    float32
	// throttled says that a trial spent most of its time at its CPU limit.
	throttled bool
}

func (d *demand) add(r *record.Record) {
	m := &r.Measured
	memory := m.PeakMemoryBytes
	if r.Ending == record.OutOfMemory {
		// A runner that died with its agent reported no peak.
		limit := parseResources(r.Infra.Limits)[corev1.ResourceMemory]
		memory = max(memory, limit.Value())
	}
	if memory > 0 && memory <= maxAmount {
		d.memory = max(d.memory, memory)
		if r.Ending == record.OutOfMemory {
			d.killedAt = max(d.killedAt, memory)
		}
	}
	d.cores = max(d.cores, float32(meanCores(m)))
	d.throttled = d.throttled || (m.AgentSeconds >= minCPUWindowSeconds && m.ThrottledPeriods > m.Periods/2)
}

// meanCores spreads a brief agent's CPU time over the shortest window. It is 0 when unknown.
func meanCores(m *record.Measured) float64 {
	if cores := m.CPUSeconds / max(m.AgentSeconds, minCPUWindowSeconds); isAmount(cores) {
		return cores
	}
	return 0
}
