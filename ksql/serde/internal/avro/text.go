package avro

import (
	"fmt"
	"strconv"
	"strings"

	"ksqlworkbench/ksql/serde/internal/scalar"
	"ksqlworkbench/ksql/types"
)

// Text implements [shape.Coder], in the JSON-like form of Java's Avro library.
// That knows nothing of logical types, nor of Connect's maps.
func (n *node) Text(body []byte) (string, error) {
	p := printer{reader: newReader(body)}
	if n.wire == stringType || n.wire == enumType {
		return p.value(n, nil).Text(), p.err
	}
	p.print(n)
	return string(p.text), p.err
}

type printer struct {
	reader
	text []byte
}

func (p *printer) print(n *node) {
	switch n.wire {
	case intType, longType:
		p.text = strconv.AppendInt(p.text, p.long(), 10)
	case floatType:
		p.text = scalar.AppendJSON(p.text, types.NewDouble(scalar.Shortest(float32(p.value(n, nil).Float()))))
	case stringType, enumType:
		p.quote([]rune(p.value(n, nil).Text()))
	case bytesType:
		p.quote(latin1(p.take(p.long())))
	case fixedType:
		p.printFixed(p.take(int64(n.size)))
	case arrayType, mapType:
		p.printCollection(n)
	case recordType:
		p.printRecord(n)
	case unionType:
		if i, ok := p.choice(len(n.children)); ok {
			p.print(n.children[i])
		}
	default:
		p.text = scalar.AppendJSON(p.text, p.value(n, nil))
	}
}

func (p *printer) printFixed(data []byte) {
	numbers := make([]string, len(data))
	for i, b := range data {
		numbers[i] = strconv.Itoa(int(int8(b)))
	}
	p.text = fmt.Appendf(p.text, "[%s]", strings.Join(numbers, ", "))
}

func (p *printer) printCollection(n *node) {
	brackets := "[]"
	if n.wire == mapType {
		brackets = "{}"
	}
	p.text = append(p.text, brackets[0])
	separator := ""
	p.eachItem(func(int) {
		p.text, separator = append(p.text, separator...), ", "
		if n.wire == mapType {
			p.label(p.reader.text().Text())
		}
		p.print(n.items)
	})
	p.text = append(p.text, brackets[1])
}

func (p *printer) printRecord(n *node) {
	p.fail(p.budget.Enter())
	p.text = append(p.text, '{')
	for i := 0; i < len(n.children) && p.err == nil; i++ {
		if i > 0 {
			p.text = append(p.text, ", "...)
		}
		p.label(n.shape.Fields[i].Name)
		p.print(n.children[i])
	}
	p.text = append(p.text, '}')
	p.budget.Leave()
}

func (p *printer) label(name string) {
	p.quote([]rune(name))
	p.text = append(p.text, ": "...)
}

func (p *printer) quote(text []rune) {
	p.text = append(p.text, '"')
	for _, r := range text {
		if r < ' ' || r == '"' || r == '\\' || 0x7F <= r && r <= 0x9F || 0x2000 <= r && r <= 0x20FF {
			p.text = scalar.AppendJSONEscape(p.text, r)
		} else {
			p.text = append(p.text, string(r)...)
		}
	}
	p.text = append(p.text, '"')
}

func latin1(data []byte) []rune {
	text := make([]rune, len(data))
	for i, b := range data {
		text[i] = rune(b)
	}
	return text
}
