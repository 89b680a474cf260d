//go:build integration && linux

package integration

import "syscall"

func init() { childAttributes = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
