// Command runner is PID 1 of every trial's containers.
package main

import (
	"context"
	"os"
	"strings"

	"cleanroom.dev/cleanroom/internal/runner"
)

func main() {
	os.Exit(runner.Main(context.Background(), strings.Join(os.Args[1:], " ")))
}
