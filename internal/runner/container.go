package runner

import (
	"os"
	"path/filepath"
	"syscall"

	"cleanroom.dev/cleanroom/internal/process"
	"cleanroom.dev/cleanroom/internal/protocol"
	"cleanroom.dev/cleanroom/internal/workspace"
)

// Folders of the scratch volume. Each container has a volume of its own.
const (
	// agentScratch holds the agent's script, instruction and reply.
	agentScratch = protocol.ScratchDir + "/agent"
	// gradingScratch is empty until the agent has ended.
	gradingScratch = protocol.ScratchDir + "/grading"
)

// container is what the agent's container and a fresh one have in common.
type container struct {
	init *process.Init
	// imageEnv is the container's environment without ours.
	imageEnv process.Env
}

func newContainer() (*container, error) {
	init, err := process.BecomeInit()
	syscall.Umask(0o022)
	return &container{init: init, imageEnv: process.Env(os.Environ()).Without(protocol.EnvPrefix)}, err
}

// envFor is the image's environment as an account would get it.
func (c *container) envFor(account *process.Account) process.Env {
	if account == nil {
		return c.imageEnv
	}
	return c.imageEnv.With("HOME=" + account.Home)
}

func ownerOf(account *process.Account) *workspace.Owner {
	if account == nil {
		return &workspace.Owner{UID: os.Geteuid(), GID: os.Getegid()}
	}
	return &workspace.Owner{UID: account.UID, GID: account.GID}
}

// scratchFiles are the files in a program's scratch folder that it is told of.
type scratchFiles string

func (s scratchFiles) instruction() string { return filepath.Join(string(s), "instruction.txt") }
func (s scratchFiles) reply() string       { return filepath.Join(string(s), "reply.txt") }
func (s scratchFiles) usage() string       { return filepath.Join(string(s), "usage.json") }
func (s scratchFiles) result() string      { return filepath.Join(string(s), "result.json") }
func (s scratchFiles) files() string       { return filepath.Join(string(s), "files") }
func (s scratchFiles) script() string      { return filepath.Join(string(s), "script") }

func (s scratchFiles) env() []string {
	return []string{"EVAL_INSTRUCTION_FILE=" + s.instruction(), "EVAL_REPLY_FILE=" + s.reply(), "EVAL_FILES_DIR=" + s.files()}
}
