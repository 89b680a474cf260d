package notebooks

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// proseMarker starts a prose cell that markdown alone would not show: an empty
// one, or one right after another. Other viewers hide it.
const proseMarker = "<!-- cell -->"

// block is the lines of one cell.
type block struct {
	kind  Kind
	open  lines // the opening fence, or proseMarker and the blank lines after it
	body  lines
	close lines // the closing fence, if there is one
	gap   lines // the blank lines before the next cell
}

func (b block) lines() lines { return slices.Concat(b.open, b.body, b.close, b.gap) }

func (b block) text() string {
	if b.kind == SQL {
		return b.fence().unindent(b.body).text()
	}
	return b.body.text()
}

func (b block) attrs() map[string]string {
	if b.kind == SQL {
		return parseAttrs(b.fence().info)
	}
	return map[string]string{}
}

func (b block) fence() fence {
	f, _ := parseFence(b.open[0])
	return f
}

// endOfFile ends the origin of a file's last cell. All others end in a line break.
const endOfFile = "$"

func (b block) origin(last bool) string {
	if last {
		return b.lines().String() + endOfFile
	}
	return b.lines().String()
}

// parseOrigin undoes block.origin.
func parseOrigin(origin string) (b block, wasLast, ok bool) {
	source, wasLast := strings.CutSuffix(origin, endOfFile)
	blocks := splitBlocks(splitLines(source))
	if len(blocks) != 1 {
		return block{}, false, false
	}
	return blocks[0], wasLast, true
}

// splitBlocks cuts the lines after a file's head into cells.
func splitBlocks(all lines) []block {
	var blocks []block
	next := 0
	takeProse := func(end int) {
		if _, prose := all[next:end].cutLeadingBlanks(); len(prose) > 0 {
			blocks = append(blocks, proseBlock(prose))
		}
		next = end
	}
	for _, top := range topLevel(all) {
		switch {
		case isSQLFence(top, all[top.line]):
			takeProse(top.line)
			b := sqlBlock(all[top.line:], top.Lines().Len())
			blocks = append(blocks, b)
			next += len(b.lines())
		case top.Kind() == ast.KindHTMLBlock && isProseMarker(all[top.line]):
			takeProse(top.line)
		}
	}
	takeProse(len(all))
	return blocks
}

func isSQLFence(node ast.Node, line string) bool {
	if node.Kind() != ast.KindFencedCodeBlock {
		return false
	}
	f, ok := parseFence(line)
	return ok && f.isSQL()
}

func isProseMarker(line string) bool { return strings.TrimRight(line, " \t\r\n") == proseMarker }

func proseBlock(all lines) block {
	b := block{kind: Markdown}
	if isProseMarker(all[0]) {
		b.open, all = all[:1], all[1:]
	}
	b.body, b.gap = all.cutTrailingBlanks()
	blanks, body := b.body.cutLeadingBlanks()
	b.open, b.body = slices.Concat(b.open, blanks), body
	return b
}

// sqlBlock takes the cell that rest starts with, whose body has n lines.
func sqlBlock(rest lines, n int) block {
	b := block{kind: SQL, open: rest[:1], body: rest[1 : 1+n]}
	if rest = rest[1+n:]; len(rest) > 0 {
		b.close = rest[:1]
		b.gap, _ = rest[1:].cutLeadingBlanks()
	}
	return b
}

// blockParser leaves out inline markup, which cannot move a cell's bounds.
var blockParser = parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))

// topNode is a child of the document, with the index of its first line.
type topNode struct {
	ast.Node
	line int
}

func topLevel(all lines) []topNode {
	source := []byte(all.text() + "\n")
	var nodes []topNode
	line, counted := 0, 0
	for node := blockParser.Parse(text.NewReader(source)).FirstChild(); node != nil; node = node.NextSibling() {
		start := max(counted, node.Pos())
		line += bytes.Count(source[counted:start], []byte("\n"))
		counted = start
		nodes = append(nodes, topNode{node, line})
	}
	return nodes
}

func firstHeading(all lines) string {
	for _, top := range topLevel(all) {
		if heading, ok := top.Node.(*ast.Heading); ok && heading.Level == 1 {
			return headingText(string(heading.Lines().Value([]byte(all.text() + "\n"))))
		}
	}
	return ""
}
