//go:build linux

package deployed

import (
	"bufio"
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const (
	repository = "../../../.."
	token      = "open-sesame"
)

var (
	deploy = flag.Bool("deploy", false, "run the tests that need root and curl")
	// built stands for the folder /out of the Dockerfile's first stage.
	built string
)

func TestMain(m *testing.M) {
	if flag.Parse(); !*deploy {
		fmt.Println("skipped: run 'make deployment'")
		return
	}
	stage, err := os.MkdirTemp("", "workbench-stage-")
	if err == nil {
		defer os.RemoveAll(stage)
		built, err = buildAsTheDockerfileDoes(stage)
	}
	if err != nil {
		panic(err)
	}
	m.Run()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// output runs a command, which must succeed.
func output(t *testing.T, name string, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), name, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", name, args, err, out)
	}
	return string(out)
}

// curl signs in, and reads no proxy and no settings of the user's.
func curl(t *testing.T, args ...string) string {
	t.Helper()
	return output(t, "curl", append(curlOptions(), args...)...)
}

func curlOptions() []string {
	return []string{"--disable", "--noproxy", "*", "--silent", "--show-error", "--no-buffer", "--max-time", "60", "--user", ":" + token}
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got  %.600s\nwant %s", got, want)
	}
}

// A workbench is a running process.
type workbench struct {
	// url has no slash at its end.
	url string
	cmd *exec.Cmd
	log bytes.Buffer
}

// launch serves a fresh workspace.
func launch(t *testing.T, flags ...string) *workbench {
	t.Helper()
	cmd := exec.Command(filepath.Join(built, "workbench"), append(flags, "--no-browser")...)
	cmd.Env = []string{"HOME=" + t.TempDir()}
	return start(t, cmd)
}

func start(t *testing.T, cmd *exec.Cmd) *workbench {
	t.Helper()
	w := &workbench{cmd: cmd}
	cmd.Env, cmd.Stderr = append(cmd.Env, "WORKBENCH_LISTEN=127.0.0.1:0", "WORKBENCH_TOKEN="+token), &w.log
	out, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	t.Cleanup(func() {
		_, _ = cmd.Process.Kill(), cmd.Wait() // It may have been stopped.
	})
	line, _ := bufio.NewReader(out).ReadString('\n')
	address, ready := strings.CutPrefix(line, "KSQL Workbench is ready at ")
	if !ready {
		t.Fatalf("the workbench did not start: %v\n%s", cmd.Wait(), &w.log)
	}
	w.url, _, _ = strings.Cut(address, "/?")
	return w
}

// stop sends SIGTERM, wants exit code 0, and returns the log.
func (w *workbench) stop(t *testing.T) string {
	t.Helper()
	check(t, w.cmd.Process.Signal(syscall.SIGTERM))
	if err := w.cmd.Wait(); err != nil {
		t.Fatalf("%v\n%s", err, &w.log)
	}
	return w.log.String()
}
