package browse

import (
	"cmp"
	"context"
	"encoding/binary"
	"encoding/hex"
	"regexp"
	"strconv"
	"time"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/profile"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/ksql/types"
)

// Nothing says when PRINT has reached the end of a topic, so silence stands for that.
const (
	printStart   = 5 * time.Second
	printSilence = time.Second
	printTime    = 10 * time.Second
)

var (
	printedFormat = regexp.MustCompile(`^(Key|Value) format: (?:(SESSION|HOPPING|TUMBLING)\()?(\w*)`)
	printedWindow = regexp.MustCompile(`(?s)^\[(.*)@(\d+)/(-|\d+)\]$`)
	escapedByte   = regexp.MustCompile(`\\x[0-9A-F]{2}`)
)

// PrintedSample returns a topic's oldest records, for a connection that reaches only ksqlDB.
// It turns PRINT's text back into bytes and guesses anew, since PRINT takes any eight
// letters for a BIGINT. A record's offset is its place in the sample, from 1.
func PrintedSample(ctx context.Context, client *ksql.Client, name string) (*profile.Sample, error) {
	result, err := client.NewSession().Run(ctx, "PRINT "+syntax.QuoteString(name)+" FROM BEGINNING LIMIT "+strconv.Itoa(profileSample)+";")
	if err != nil {
		return nil, err
	}
	defer result.Close()
	defer time.AfterFunc(printTime, result.Close).Stop()
	silence := time.AfterFunc(printStart, result.Close)
	defer silence.Stop()

	var p printout
	for size := 0; size < sampleBytes && result.Lines.Next(); silence.Reset(printSilence) {
		size += len(result.Lines.Line())
		p.take(result.Lines.Line())
	}
	if err := result.Lines.Err(); ctx.Err() != nil || len(p.records) == 0 && err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}

	keys, values := bytesIn(p.records)
	sample := &profile.Sample{Topic: name, Records: p.records}
	v := view{key: p.key.guess(types.KeyRole, keys), value: p.value.guess(types.ValueRole, values)}
	v.describe(sample)
	return sample, nil
}

// A printout is what PRINT has said so far.
type printout struct {
	key, value printedSide
	records    []topic.Record
}

type printedSide struct {
	// window and format are those of the lines to come. With no format they are escaped bytes.
	window, format string
	// registered is the format of a registry that has been seen, whose bytes PRINT's text does not give.
	registered Format
}

func (p *printout) take(line string) {
	if r, ok := ksql.SplitPrinted(line); ok {
		p.records = append(p.records, topic.Record{
			Partition: r.Partition, Offset: int64(len(p.records) + 1), Key: p.key.bytesOf(r.Key), Value: p.value.bytesOf(r.Value),
		})
	} else if m := printedFormat.FindStringSubmatch(line); m != nil {
		side := &p.value
		if m[1] == "Key" {
			side = &p.key
		}
		if side.window, side.format = m[2], m[3]; Format(side.format).hasSchema() {
			side.registered = Format(side.format)
		}
	}
}

func (s *printedSide) bytesOf(text string) []byte {
	if text == ksql.PrintedNull {
		return nil
	}
	m := printedWindow.FindStringSubmatch(text)
	if s.window == "" || m == nil {
		return s.unspell(text)
	}
	start, _ := strconv.ParseInt(m[2], 10, 64)
	if end, err := strconv.ParseInt(m[3], 10, 64); err == nil {
		return serde.AppendSessionWindow(s.unspell(m[1]), start, end)
	}
	return serde.AppendTimeWindow(s.unspell(m[1]), start)
}

func (s *printedSide) unspell(text string) []byte {
	whole, _ := strconv.ParseInt(text, 10, 64)
	switch s.format {
	case "KAFKA_INT":
		return binary.BigEndian.AppendUint32(nil, uint32(whole))
	case "KAFKA_BIGINT": // DOUBLE fits the same bytes, and so is never the first guess.
		return binary.BigEndian.AppendUint64(nil, uint64(whole))
	case "":
		return []byte(escapedByte.ReplaceAllStringFunc(text, func(escape string) string {
			b, _ := hex.DecodeString(escape[2:])
			return string(b)
		}))
	default:
		return []byte(text)
	}
}

func (s *printedSide) guess(role types.Role, sample [][]byte) *side {
	guessed := &side{role: role, readers: map[Format]reader{}}
	guessed.format, guessed.window = guessed.guess(sample)
	guessed.format = cmp.Or(s.registered, guessed.format)
	return guessed
}
