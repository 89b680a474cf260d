package export

import (
	"bufio"

	"ksqlworkbench/ksql/types"
)

type jsonLines struct {
	out    *bufio.Writer
	labels [][]byte
}

// JSONLines writes an object for each row.
func JSONLines(out *bufio.Writer) Format { return &jsonLines{out: out} }

func (j *jsonLines) Begin(columns types.Schema, _ bool) {
	j.labels = nil
	for _, c := range columns {
		j.labels = append(j.labels, append(Quote(c.Name), ':'))
	}
}

func (j *jsonLines) Row(values [][]byte, deleted bool) {
	line := append(j.out.AvailableBuffer(), '{')
	for i, value := range values {
		if i > 0 {
			line = append(line, ',')
		}
		line = append(append(line, j.labels[i]...), value...)
	}
	if deleted {
		line = append(line, `,"`+deletedName+`":true`...)
	}
	j.out.Write(append(line, "}\n"...))
}
