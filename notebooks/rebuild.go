package notebooks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// WithCells returns the notebook's file with these cells in place of its own.
//
// Parsing the result gives the same cells, except where markdown has no way to
// say so: prose loses its outer blank lines, gains the end of a fence or HTML
// block that it left open, and is split at a SQL fence inside it.
func (nb *Notebook) WithCells(cells []Cell) ([]byte, error) {
	blocks := make([]block, len(cells))
	for i, cell := range cells {
		if err := cell.check(); err != nil {
			return nil, fmt.Errorf("cell %d: %w", i+1, err)
		}
		var apart bool
		blocks[i], apart = nb.blockOf(cell, i == len(cells)-1)
		if i > 0 {
			nb.separate(&blocks[i-1], &blocks[i], apart)
		}
	}
	file := nb.join(blocks)
	if len(file) > MaxSize {
		return nil, tooLarge(MaxSize)
	}
	return []byte(file), nil
}

func (c Cell) check() error {
	if c.Kind != SQL && c.Kind != Markdown {
		return fmt.Errorf("%q is not a kind of cell", c.Kind)
	}
	if isNotText(c.Text) || isNotText(c.Origin) {
		return ErrNotUTF8
	}
	return checkAttrs(c.Attrs)
}

// blockOf writes a cell, changing as little of its origin as it can.
func (nb *Notebook) blockOf(cell Cell, last bool) (b block, isNew bool) {
	b, wasLast, ok := parseOrigin(cell.Origin)
	if isNew = !ok || b.kind != cell.Kind; isNew {
		b = nb.emptyBlock(cell.Kind)
	}
	if cell.Kind == SQL {
		nb.editSQL(&b, cell)
	} else {
		nb.editProse(&b, cell.Text)
	}
	switch {
	case last && !wasLast:
		b.gap = nil
	case !last && (wasLast || isNew):
		nb.addGap(&b)
	}
	return b, isNew
}

func (nb *Notebook) emptyBlock(kind Kind) block {
	if kind == SQL {
		return block{kind: SQL, open: lines{"```sql" + nb.newline}, close: lines{"```" + nb.newline}}
	}
	return block{kind: Markdown}
}

func (nb *Notebook) editSQL(b *block, cell Cell) {
	old, newline := b.fence(), b.lines().newline(nb.newline)
	f := old.withAttrs(cell.Attrs)
	if cell.Text != b.text() {
		b.open = b.open.terminated(newline)
		b.body = b.keepingLines(writeLines(cell.Text, f.indent, newline), f)
		f = f.around(b.body)
	}
	if f != old {
		b.open = lines{f.opening() + ending(b.open[0])}
	}
	if f.marks != old.marks && b.close != nil {
		b.close = lines{f.closing() + ending(b.close[0])}
	}
}

func (nb *Notebook) editProse(b *block, text string) {
	if text != b.text() {
		newline := b.lines().newline(nb.newline)
		_, body := writeLines(text, "", newline).cutLeadingBlanks()
		b.open = b.open.terminated(newline)
		body, _ = body.cutTrailingBlanks()
		b.body = b.keepingLines(body, fence{})
	}
	if len(b.body) == 0 {
		nb.mark(b)
	}
}

func writeLines(text, indent, newline string) lines {
	if text == "" {
		return nil
	}
	body := splitLines(text + "\n")
	for i, line := range body {
		if line = content(line); line != "" {
			line = indent + line
		}
		body[i] = line + newline
	}
	return body
}

// keepingLines returns a new body in which the lines before and after the edit
// are the old ones, with their own endings and indentation.
func (b block) keepingLines(body lines, f fence) lines {
	old, kept := b.body, slices.Clone(body)
	oldText, newText := f.unindent(old), f.unindent(body)
	same := func(i, j int) bool { return content(oldText[i]) == content(newText[j]) && ending(old[i]) != "" }
	start := 0
	for ; start < min(len(old), len(body)) && same(start, start); start++ {
		kept[start] = old[start]
	}
	for i, j := len(old)-1, len(body)-1; min(i, j) >= start && same(i, j); i, j = i-1, j-1 {
		kept[j] = old[i]
	}
	if all := slices.Concat(b.open, kept, b.close, b.gap); len(splitLines(all.String())) != len(all) {
		return body // A \r has met a \n, and they would be read as one ending.
	}
	return kept
}

// mark makes prose begin a cell wherever it stands.
func (nb *Notebook) mark(b *block) {
	if len(b.open) == 0 {
		b.open = lines{proseMarker + nb.newline}
	}
}

// addGap ends a cell with a blank line.
func (nb *Notebook) addGap(b *block) {
	for _, part := range []*lines{&b.open, &b.body, &b.close, &b.gap} {
		*part = part.terminated(nb.newline)
	}
	if b.kind == SQL && b.close == nil {
		b.close = lines{b.fence().closing() + nb.newline}
	}
	if len(b.gap) == 0 {
		all := b.lines()
		b.gap = lines{ending(all[len(all)-1])}
	}
}

// separate changes two neighbours, by the least step that works, until the
// first cannot swallow the second.
func (nb *Notebook) separate(first, second *block, wantGap bool) {
	if first.kind == Markdown && second.kind == Markdown {
		nb.mark(second)
	}
	if wantGap || !standApart(*first, *second) {
		nb.addGap(first)
	}
	if standApart(*first, *second) {
		return
	}
	if closer := closerOf(first.body); closer != "" {
		first.body = slices.Concat(first.body, lines{closer + nb.newline})
	}
	if second.kind == SQL && !standApart(*first, *second) {
		second.outdent() // An indented fence would belong to a list before it.
	}
}

func standApart(first, second block) bool {
	want := second.lines()[0]
	blocks := splitBlocks(splitLines(first.lines().String() + want))
	return len(blocks) > 1 && blocks[len(blocks)-1].lines().String() == want
}

func (b *block) outdent() {
	f := b.fence()
	b.open, b.body = f.unindent(b.open), f.unindent(b.body)
	if longer := b.fence().around(b.body); longer.marks != f.marks {
		b.open = lines{longer.opening() + ending(b.open[0])}
		b.close = lines{longer.closing() + ending(b.open[0])}
	}
}

// htmlClosers end the kinds of HTML block that a blank line does not.
var htmlClosers = map[ast.HTMLBlockType]string{
	ast.HTMLBlockType1: "</pre>",
	ast.HTMLBlockType2: "-->",
	ast.HTMLBlockType3: "?>",
	ast.HTMLBlockType4: ">",
	ast.HTMLBlockType5: "]]>",
}

// closerOf returns the line that ends what prose has left open, if anything.
func closerOf(prose lines) string {
	nodes := topLevel(slices.Concat(prose, lines{"", proseMarker}))
	last := nodes[len(nodes)-1]
	if last.line >= len(prose) {
		return ""
	}
	if html, ok := last.Node.(*ast.HTMLBlock); ok {
		return htmlClosers[html.HTMLBlockType]
	}
	f, _ := parseFence(prose[last.line])
	return f.closing()
}

func (nb *Notebook) join(blocks []block) string {
	head := nb.head.String()
	if len(blocks) == 0 {
		return head
	}
	if head != byteOrderMark {
		head = nb.head.terminated(nb.newline).String()
	}
	var body strings.Builder
	for _, b := range blocks {
		body.WriteString(b.lines().String())
	}
	if read, _, _ := splitHead(head + body.String()); read.String() != head {
		head += proseMarker + nb.newline // The first cell looks like front matter.
	}
	return head + body.String()
}
