package engine_test

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/types"
)

var (
	kills     = flag.Int("kills", 4, "how often TestKill kills the engine")
	crashSeed = flag.Uint64("crash.seed", 1, "the seed of the moments at which it does")
)

// With victimVariable set to a folder, the test binary is the process to kill.
const victimVariable = "ENGINE_TEST_VICTIM"

const crashPipeline = `
CREATE TABLE shops (shop INT PRIMARY KEY, city STRING) WITH (KAFKA_TOPIC='shops', VALUE_FORMAT='JSON', PARTITIONS=3);
INSERT INTO shops (ROWTIME, shop, city) VALUES (0, 0, 'Oslo');
INSERT INTO shops (ROWTIME, shop, city) VALUES (0, 1, 'Lima');
INSERT INTO shops (ROWTIME, shop, city) VALUES (0, 2, 'Pune');
INSERT INTO shops (ROWTIME, shop, city) VALUES (0, 3, 'Oslo');
CREATE STREAM sales (shop INT KEY, id BIGINT) WITH (KAFKA_TOPIC='sales', VALUE_FORMAT='JSON', PARTITIONS=3);
CREATE STREAM located AS SELECT sales.shop AS shop, id, city FROM sales JOIN shops ON sales.shop = shops.shop;
CREATE TABLE takings AS SELECT city, COUNT(*) AS n, SUM(id) AS total FROM located WINDOW TUMBLING (SIZE 1 SECOND) GROUP BY city;`

// sell inserts the sales from one id up to another, in one commit.
func sell(e *engine.Engine, from, to int64) error {
	inserter, err := e.Inserter("SALES")
	for id := from; id < to && err == nil; id++ {
		err = inserter.Add([]types.Value{types.NewInteger(int32(id % 4)), types.NewBigint(id)}, 1+id*7)
	}
	if err != nil {
		return err
	}
	return inserter.Commit()
}

// runVictim inserts sales for ever, from the id on its standard input, and
// prints how many there are after each commit.
func runVictim(dir string) {
	var next int64
	if _, err := fmt.Scan(&next); err != nil {
		panic(err)
	}
	e, err := engine.Open(engine.Config{Dir: dir})
	for err == nil {
		fmt.Println(next)
		end := next + 1 + next%17
		err, next = sell(e, next, end), end
	}
	panic(err)
}

// killVictim lets a victim run for a while, and returns how many sales it had acknowledged.
func killVictim(t *testing.T, dir string, sold int64, after time.Duration, duringStart bool) (acknowledged int64) {
	victim := exec.CommandContext(context.Background(), os.Args[0])
	victim.Env, victim.Stderr = append(os.Environ(), victimVariable+"="+dir), os.Stderr
	victim.Stdin = strings.NewReader(fmt.Sprintln(sold))
	output, err := victim.StdoutPipe()
	if err != nil || victim.Start() != nil {
		t.Fatal("the victim did not start", err)
	}
	lines := bufio.NewScanner(output)
	if !duringStart && !lines.Scan() {
		t.Fatal("the victim did not open its folder")
	}
	time.AfterFunc(after, func() { _ = victim.Process.Kill() })
	for acknowledged = sold; lines.Scan(); {
		acknowledged, _ = strconv.ParseInt(lines.Text(), 10, 64)
	}
	if _ = victim.Wait(); victim.ProcessState.Exited() {
		t.Fatal("the victim ended by itself:", victim.ProcessState)
	}
	return acknowledged
}

func openFolder(t *testing.T, dir string, config engine.Config) *rig {
	config.Dir = dir
	return newRigOn(t, vfs.Default, config)
}

func TestKill(t *testing.T) {
	t.Parallel()
	t.Log("seed", *crashSeed)
	random, dir := rand.New(rand.NewPCG(*crashSeed, 0)), t.TempDir()
	r := openFolder(t, dir, engine.Config{})
	r.exec(crashPipeline)
	r.check(r.Close())

	var sold int64
	for kill := range *kills {
		acknowledged := killVictim(t, dir, sold, time.Duration(random.IntN(150_000))*time.Microsecond, kill%5 == 4)
		r := openFolder(t, dir, engine.Config{Stepped: true}) // Its queries stay where the kill left them.
		if sold = int64(len(r.records("sales"))); sold < acknowledged {
			t.Fatalf("kill %d: %d sales were acknowledged, and %d are left", kill, acknowledged, sold)
		}
		r.check(r.Close())
	}
	if sold == 0 {
		t.Fatal("nothing was sold")
	}
	t.Log(sold, "sales survived", *kills, "kills")

	survivor, undisturbed := openFolder(t, dir, engine.Config{}), newRig(t, engine.Config{})
	undisturbed.exec(crashPipeline)
	undisturbed.check(sell(undisturbed.Engine, 0, sold))
	for _, sql := range []string{"SELECT * FROM sales;", "SELECT * FROM located;", "SELECT * FROM takings;"} {
		equalLines(t, survivor.settledRows(sql), undisturbed.settledRows(sql)...)
	}
	if got := int64(len(survivor.records("TAKINGS"))); got != sold {
		t.Fatalf("%d sales made %d updates", sold, got)
	}
}

// settledRows asks again for as long as a pull query says that it is behind.
func (r *rig) settledRows(sql string) []string {
	r.t.Helper()
	for range 20 {
		if lines := r.query(sql); len(lines) == 0 || !strings.HasPrefix(lines[0], "behind:") {
			slices.Sort(lines)
			return lines
		}
	}
	r.t.Fatalf("%s stays behind", sql)
	return nil
}
