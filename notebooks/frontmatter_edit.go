package notebooks

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Errors for front matter that is not written.
var (
	ErrBadFrontMatter     = errors.New("the front matter has a mistake")
	ErrFrontMatterChanged = fmt.Errorf("the front matter %w", ErrChanged)
)

// SetFrontMatter changes a notebook's FrontMatter from was to text, and no line of its cells.
func (w *Workspace) SetFrontMatter(name, was, text string) error {
	return w.edit(name, func(nb *Notebook) ([]byte, error) {
		if nb.FrontMatter != was {
			return nil, ErrFrontMatterChanged
		}
		return nb.withFrontMatter(text)
	})
}

func (nb *Notebook) withFrontMatter(text string) ([]byte, error) {
	_, settings := splitLines(text).cutLeadingBlanks()
	settings, _ = settings.cutTrailingBlanks()
	edited := *nb
	edited.head = nil
	if slices.Contains(nb.head, byteOrderMark) {
		edited.head = lines{byteOrderMark}
	}
	if len(settings) > 0 {
		_, gap := nb.head.cutTrailingBlanks()
		fenced := strings.ReplaceAll("---\n"+settings.text()+"\n---\n", "\n", nb.newline)
		edited.head = slices.Concat(edited.head, splitLines(fenced), gap)
	}
	src, err := edited.WithCells(nb.Cells)
	if err != nil {
		return nil, err
	}
	switch read, err := Parse(src); {
	case err != nil:
		return nil, err
	case read.FrontMatter != settings.text():
		return nil, fmt.Errorf("%w: write settings such as title: Orders, with no --- lines", ErrBadFrontMatter)
	case len(read.Problems) > 0:
		return nil, fmt.Errorf("%w: %s", ErrBadFrontMatter, strings.TrimPrefix(read.Problems[0], problemPrefix))
	}
	return src, nil
}
