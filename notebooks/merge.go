package notebooks

import (
	"slices"
	"strings"
)

// Outline is enough of a version of a notebook to tell later which cells have
// changed since, and to write cells under its front matter.
type Outline struct {
	Head    string `json:"head"`
	Newline string `json:"newline"`
	// Cells has a fingerprint for each cell.
	Cells []string `json:"cells"`
}

func (nb *Notebook) outline() *Outline {
	return &Outline{Head: nb.head.String(), Newline: nb.newline, Cells: fingerprints(nb.Cells)}
}

// fingerprints cover how each cell is written, but not the blank lines after
// it, which change when it gains a neighbour.
func fingerprints(cells []Cell) []string {
	prints := make([]string, len(cells))
	for i, cell := range cells {
		written, _ := splitLines(strings.TrimSuffix(cell.Origin, endOfFile)).cutTrailingBlanks()
		prints[i] = versionOf([]byte(cell.Text + "\x00" + content(written.String())))[:16]
	}
	return prints
}

// mergeCells returns their file with our changes since base. It declines unless the
// two sides changed different cells, and there is one way to put them together.
func mergeCells(base *Outline, ours, theirs *Notebook) (src []byte, ok bool) {
	if base == nil {
		return nil, false
	}
	ourPrints, theirPrints := fingerprints(ours.Cells), fingerprints(theirs.Cells)
	theirChanges := diff(base.Cells, theirPrints)
	cells := slices.Clone(theirs.Cells)
	for _, c := range slices.Backward(diff(base.Cells, ourPrints)) {
		if slices.ContainsFunc(theirChanges, c.equals) {
			continue
		}
		if slices.ContainsFunc(theirChanges, c.collides) {
			return nil, false
		}
		at := c.start + growthBefore(c.start, theirChanges)
		cells = slices.Replace(cells, at, at+c.end-c.start, ours.Cells[c.source:c.source+len(c.cells)]...)
	}
	if !countsAgree(fingerprints(cells), base.Cells, ourPrints, theirPrints) {
		return nil, false
	}
	src, err := theirs.WithCells(cells)
	return src, err == nil && readsBack(src, cells)
}

func growthBefore(position int, changes []change) (growth int) {
	for _, c := range changes {
		if c.end <= position {
			growth += c.growth()
		}
	}
	return growth
}

// countsAgree catches a cell that one side moved while the other moved or
// deleted it: the merge would have it twice, or bring it back.
func countsAgree(merged, base, ours, theirs []string) bool {
	inMerged, inBase, inOurs, inTheirs := tally(merged), tally(base), tally(ours), tally(theirs)
	for _, cell := range slices.Concat(ours, theirs) {
		want := inOurs[cell] + inTheirs[cell] - inBase[cell]
		sameChange := inOurs[cell] == inTheirs[cell] && inMerged[cell] == inOurs[cell]
		if inMerged[cell] != want && !sameChange {
			return false
		}
	}
	return true
}

func tally(prints []string) map[string]int {
	counts := map[string]int{}
	for _, cell := range prints {
		counts[cell]++
	}
	return counts
}

// readsBack catches new neighbours that change each other, as an open fence does.
func readsBack(src []byte, cells []Cell) bool {
	nb, err := Parse(src)
	return err == nil && slices.EqualFunc(nb.Cells, cells, func(a, b Cell) bool { return a.Kind == b.Kind && a.Text == b.Text })
}
