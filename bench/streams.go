//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"ksqlworkbench/bench/workload"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/topic/kafka/apachetest"
)

// runStreams runs a job several times in one JVM. The first run only warms it, and the broker.
func runStreams(ctx context.Context, brokers string, cluster topic.Log, stateDir string, job workload.Job) (cost, workload.Digest, error) {
	arguments := []string{streamsJobs, brokers, stateDir, job.Name, strconv.Itoa(workload.Standard.Records)}
	for run := range 1 + runs {
		output := fmt.Sprint(job.Name, "-", run)
		if _, err := cluster.Create(ctx, output, topic.Config{Partitions: workload.Partitions, Replicas: 1}); err != nil {
			return cost{}, workload.Digest{}, err
		}
		arguments = append(arguments, output)
	}
	jvm := apachetest.Java{Jars: streamsJars}.Command(ctx, arguments...)
	var complaints strings.Builder
	jvm.Stderr = &complaints
	printed, err := jvm.Output()
	if err != nil {
		return cost{}, workload.Digest{}, fmt.Errorf("%w\n%s", err, &complaints)
	}
	var costs []cost
	for _, seconds := range strings.Fields(string(printed))[1:] {
		took, err := time.ParseDuration(seconds + "s")
		if err != nil {
			return cost{}, workload.Digest{}, err
		}
		costs = append(costs, cost{workload.Standard.Records, took, peakOf(jvm.ProcessState)})
	}
	results, err := job.Final(ctx, cluster, arguments[len(arguments)-1])
	return typical(costs), results, err
}

func peakOf(ended *os.ProcessState) (megabytes int) {
	return int(ended.SysUsage().(*syscall.Rusage).Maxrss * 1024 / 1e6)
}
