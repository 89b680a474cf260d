//go:build linux

package deployed

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// linesOf returns what follows a prefix, in each line of a file of the repository that has it.
func linesOf(file, prefix string) (rests []string) {
	text, err := os.ReadFile(filepath.Join(repository, file))
	if err != nil {
		panic(err)
	}
	for line := range strings.Lines(string(text)) {
		if rest, found := strings.CutPrefix(line, prefix); found {
			rests = append(rests, strings.TrimSpace(rest))
		}
	}
	return rests
}

func lastInstruction(name string) string {
	all := linesOf("Dockerfile", name+" ")
	return all[len(all)-1]
}

// buildAsTheDockerfileDoes runs its last RUN on a copy of what .dockerignore lets in.
func buildAsTheDockerfileDoes(stage string) (out string, err error) {
	copying := exec.Command("cp", slices.Concat([]string{"-R", "--parents"}, linesOf(".dockerignore", "!"), []string{stage})...)
	copying.Dir = repository
	out = filepath.Join(stage, "out")
	building := exec.Command("sh", "-c", strings.ReplaceAll(lastInstruction("RUN"), "/out", out))
	building.Dir = stage
	for _, cmd := range []*exec.Cmd{copying, building} {
		if said, err := cmd.CombinedOutput(); err != nil {
			return "", fmt.Errorf("%s: %w\n%s", cmd, err, said)
		}
	}
	return out, nil
}

// layOutImage follows the COPY lines of the Dockerfile's last stage, into an empty folder.
func layOutImage(t *testing.T) (root string) {
	root = t.TempDir()
	check(t, os.Chmod(root, 0o755))
	for _, line := range linesOf("Dockerfile", "COPY --from=build ") {
		words := strings.Fields(line)
		from, to := words[len(words)-2], words[len(words)-1]
		if inStage, found := strings.CutPrefix(from, "/out/"); found {
			from = filepath.Join(built, inStage)
		}
		check(t, os.MkdirAll(filepath.Dir(root+to), 0o755))
		output(t, "cp", "-R", from, root+to)
		if owner, found := strings.CutPrefix(words[0], "--chown="); found {
			output(t, "chown", "-R", owner, root+to)
		}
	}
	return root
}

func runImage(t *testing.T, root string) *workbench {
	var entrypoint []string
	check(t, json.Unmarshal([]byte(lastInstruction("ENTRYPOINT")), &entrypoint))
	var user syscall.Credential
	if _, err := fmt.Sscanf(lastInstruction("USER"), "%d:%d", &user.Uid, &user.Gid); err != nil || user.Uid == 0 {
		t.Fatalf("the image's user is not a plain one: %v", err)
	}
	return start(t, &exec.Cmd{
		Path: entrypoint[0], Args: entrypoint, Dir: lastInstruction("WORKDIR"),
		Env:         strings.Fields(strings.Join(linesOf("Dockerfile", "ENV "), " ")),
		SysProcAttr: &syscall.SysProcAttr{Chroot: root, Credential: &user},
	})
}

// There is no C library, /etc/passwd, /proc or time zone in there.
func TestTheImageRunsAsAPlainUserInAnEmptyRoot(t *testing.T) {
	t.Parallel()
	root := layOutImage(t)
	w := runImage(t, root)
	wantText(t, curl(t, w.url+"/healthz"), "ok")
	wantText(t, curl(t, w.url+"/metrics"), "workbench_build_info")
	wantText(t, curl(t, "-H", "Accept: text/html", w.url+"/notebooks/tour.md"), "<ksql-notebook")
	wantText(t, curl(t, w.url+"/ksql", "-d", createClicks), "SUCCESS")
	file := filepath.Join(t.TempDir(), "clicks.csv")
	check(t, os.WriteFile(file, []byte("k,n\na,0\n"), 0o600))
	wantText(t, curl(t, w.url+"/connections/embedded/sources/CLICKS/import", "-F", "file=@"+file), "Imported 1 row")
	if log := w.stop(t); log != "" {
		t.Errorf("the log has %s", log)
	}

	w = runImage(t, root)
	const inTokyo = `{"sql": "SELECT k, FORMAT_TIMESTAMP(FROM_UNIXTIME(n), 'HH:mm', 'Asia/Tokyo') FROM clicks;"}`
	wantText(t, curl(t, w.url+"/query-stream", "-d", inTokyo), `["a","09:00"]`)
	w.stop(t)
	wantText(t, output(t, "stat", "-c", "%u", root+"/data/ksql-workbench/tour.md"), "65532")
}

// The other platforms take minutes to compile.
func TestDistForThisPlatform(t *testing.T) {
	t.Parallel()
	dist := filepath.Join(t.TempDir(), "dist")
	output(t, "make", "-C", repository, "dist", "DIST="+dist, "VERSION=v1", "PLATFORMS=linux/"+runtime.GOARCH)
	const unpack = `cd "$0" && sha256sum -c SHA256SUMS && tar -xzf *.tar.gz && cd ksql-workbench-v1-linux-*/ && test -f docs/cli.md && ./workbench version`
	wantText(t, output(t, "sh", "-c", unpack, dist), "workbench v1 (")
}
