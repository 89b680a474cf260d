// Package launched starts the built program, for the benchmarks and the integration tests.
package launched

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/topic/kafka/apachetest"
)

// Token is what the program is told to ask for.
const Token = "a-token-for-tests-and-benchmarks"

// A Program serves on a free port until its context ends. Close its client, and wait for its process.
type Program struct {
	URL     string
	Client  *ksql.Client
	Process *exec.Cmd
}

// Start returns once the binary has printed its address.
func Start(ctx context.Context, binary, home string, log io.Writer, flags ...string) (*Program, error) {
	process := exec.CommandContext(ctx, binary, append(flags, "--listen", "127.0.0.1:0", "--no-browser", "--token", Token)...)
	process.Env, process.Stderr, process.SysProcAttr = []string{"HOME=" + home}, log, apachetest.ChildAttributes
	output, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := process.Start(); err != nil {
		return nil, err
	}
	p := &Program{Process: process}
	line, err := bufio.NewReader(output).ReadString('\n')
	if p.URL = regexp.MustCompile(`http://[^/]+`).FindString(line); err == nil {
		p.Client, err = ksql.New(p.URL, ksql.WithBearerToken(Token))
	}
	if err != nil {
		return nil, fmt.Errorf("the workbench did not start: %w", errors.Join(err, process.Process.Kill(), process.Wait()))
	}
	return p, nil
}
