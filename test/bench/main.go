// Command bench measures Cleanroom against other ways to run trials.
//
//	bench trials     on the development cluster, from inside its network namespace
//	bench scale      on a real API server with simulated nodes
//	bench fairness   the same, with many small runs beside a large one
//	bench replicas   the same, with two gateways on an S3 store, one of them killed
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"
)

var (
	rounds    = flag.Int("rounds", 3, "trials: how often each way is timed; the median is shown")
	only      = flag.String("only", "", "trials: a pattern for the rows to run, such as 'Burst/(Job|Cleanroom)$'")
	nodeIP    = flag.String("node-ip", "10.244.0.1", "trials: the node's address, at which bare pods push their results")
	sizes     = flag.String("sizes", "10000,100000", "scale: the numbers of trials to run, each a multiple of 20")
	managerAt = flag.String("manager", "bin/manager", "all but trials: the manager program")
	weedAt    = flag.String("weed", "weed", "replicas: SeaweedFS's program")
)

func main() {
	flag.Parse()
	log.SetLogger(logr.Discard())
	benchmarks := map[string]func(context.Context) error{"trials": benchTrials, "scale": benchScale, "fairness": benchFairness, "replicas": benchReplicas}
	err := errors.New("usage: bench [flags] trials|scale|fairness|replicas")
	if bench := benchmarks[flag.Arg(0)]; bench != nil {
		err = bench(signals.SetupSignalHandler())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}
