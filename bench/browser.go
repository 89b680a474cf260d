//go:build linux

package main

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
)

// inBrowser takes a measurement that is written for Playwright, in the folder web.
func inBrowser(script string) func(context.Context, string) error {
	return func(ctx context.Context, dir string) error {
		program, err := filepath.Abs(binary)
		if err != nil {
			return err
		}
		inWeb := func(name string, args ...string) *exec.Cmd {
			command := exec.CommandContext(ctx, name, args...)
			command.Dir, command.Stderr = "web", os.Stderr
			command.Env = append(command.Environ(), "WORKBENCH_BINARY="+program, "TMPDIR="+dir)
			return command
		}
		bundle, err := inWeb("npx", "esbuild", script, "--bundle", "--packages=external", "--platform=node", "--format=esm").Output()
		if err != nil {
			return err
		}
		node := inWeb("node", "--input-type=module")
		node.Stdin, node.Stdout = bytes.NewReader(bundle), os.Stdout
		return node.Run()
	}
}
