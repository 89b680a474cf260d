package output

import "bufio"

// jsonLines writes an object for each row.
type jsonLines struct {
	out    *bufio.Writer
	labels [][]byte
}

func (j *jsonLines) begin(h Header) {
	j.labels = nil
	for _, c := range h.Columns {
		j.labels = append(j.labels, append(quoteJSON(c.Name), ':'))
	}
}

func (j *jsonLines) row(values [][]byte, deleted bool) {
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

func (j *jsonLines) flush() {}
