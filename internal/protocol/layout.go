package protocol

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Where the pod's volumes appear in its containers.
const (
	OwnDir     = "/.cleanroom"
	RunnerDir  = OwnDir + "/bin"
	RunnerPath = RunnerDir + "/runner"
	ScratchDir = OwnDir + "/run"
	// SeedDir is a second view of the image, from which a workdir volume is filled.
	SeedDir  = OwnDir + "/image"
	AgentDir = "/agent"
)

// FilesDir is where the nth image that files come from is mounted.
func FilesDir(n int) string { return OwnDir + "/files/" + strconv.Itoa(n) }

// IsReserved reports whether a path belongs to the kernel or to us, and so is
// never part of the state that an agent leaves.
func IsReserved(path string) bool {
	top, _, _ := strings.Cut(strings.TrimPrefix(filepath.Clean(path), "/"), "/")
	return filepath.IsAbs(path) && slices.Contains([]string{"proc", "sys", "dev", OwnDir[1:]}, top)
}

// The runner's modes, given as its first argument.
const (
	// ModeTrial runs the trial, in the agent's container.
	ModeTrial = "trial"
	// ModeGrade serves the trial's runner from a fresh container.
	ModeGrade = "grade"
	// ModeFence holds back services until the network fence holds.
	ModeFence = "fence"
	// ModeWitness exits at once. Its container makes the kubelet report an image's ID.
	ModeWitness = "witness"
)

// ExitUnfenced is the exit code of ModeFence when the fence never holds.
const ExitUnfenced = 3

// The runner's environment. None of it reaches the user's programs.
const (
	EnvPrefix  = "CLEANROOM_"
	EnvGateway = EnvPrefix + "GATEWAY"
	EnvCA      = EnvPrefix + "CA"
	EnvPod     = EnvPrefix + "POD"
	// EnvToken is good for one claim.
	EnvToken = EnvPrefix + "TOKEN"
	// EnvLinkKey proves a fresh container to the runner.
	EnvLinkKey = EnvPrefix + "LINK_KEY"
	// EnvContainer is a fresh container's own name.
	EnvContainer = EnvPrefix + "CONTAINER"
)
