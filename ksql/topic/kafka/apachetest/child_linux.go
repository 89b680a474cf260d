package apachetest

import "syscall"

func init() { ChildAttributes = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
