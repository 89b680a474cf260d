package notebooks

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// ErrChanged refuses an edit to a version of a notebook that is no longer on disk.
var ErrChanged = errors.New("was changed elsewhere meanwhile")

// A Place names what has attributes: a SQL cell, or one of a prose cell's panels. Both count from 0.
type Place struct {
	Cell  int `json:"cell"`
	Panel int `json:"panel"`
}

// A ProsePanel is prose that asks to be on a screen. It runs from a line such
// as <!-- panel {width=4} --> to the next such line, or to the end of its cell.
type ProsePanel struct {
	Attrs map[string]string
	Text  string
}

// ProsePanels returns nothing for a SQL cell.
func (c Cell) ProsePanels() []ProsePanel {
	all, markers := c.panelMarkers()
	panels := make([]ProsePanel, len(markers))
	for i, at := range markers {
		end := len(all)
		if i+1 < len(markers) {
			end = markers[i+1]
		}
		panels[i] = ProsePanel{Attrs: parseAttrs(panelInfo(all[at])), Text: all[at+1 : end].text()}
	}
	return panels
}

func (c Cell) panelMarkers() (all lines, markers []int) {
	if c.Kind != Markdown || !strings.Contains(c.Text, "<!--") {
		return nil, nil
	}
	all = splitLines(c.Text)
	for _, top := range topLevel(all) {
		if top.Kind() == ast.KindHTMLBlock && panelInfo(all[top.line]) != "" {
			markers = append(markers, top.line)
		}
	}
	return all, markers
}

var panelMarker = regexp.MustCompile(`^(?i)\s*<!--\s*(panel\b(.*?))\s*-->\s*$`)

// panelInfo returns what a marker has in place of a fence's info string. A
// comment that merely begins with the word is no marker.
func panelInfo(line string) string {
	m := panelMarker.FindStringSubmatch(line)
	if m == nil || strings.Trim(attribute.ReplaceAllString(m[2], ""), " \t{},") != "" {
		return ""
	}
	return m[1]
}

// An AttrChange sets attributes at one place. An empty value removes one.
type AttrChange struct {
	Place
	Attrs map[string]string `json:"attrs"`
}

// SetAttrs rewrites only the lines that hold the attributes, and returns the
// notebook's new version. It fails with ErrChanged unless the file is at version.
func (w *Workspace) SetAttrs(name, version string, changes []AttrChange) (string, error) {
	w.lockToWrite()
	defer w.mu.Unlock()
	old, err := w.readNotebook(name)
	if err != nil {
		return "", err
	}
	if versionOf(old) != version {
		return "", fmt.Errorf("the notebook %w", ErrChanged)
	}
	src, err := withAttrChanges(old, changes)
	if err != nil {
		return "", err
	}
	if err := w.replace(name, old, src); err != nil {
		return "", err
	}
	w.noteIdentity(name)
	return versionOf(src), nil
}

func withAttrChanges(src []byte, changes []AttrChange) ([]byte, error) {
	nb, err := Parse(src)
	if err != nil {
		return nil, err
	}
	cells := slices.Clone(nb.Cells)
	for _, change := range changes {
		if err := checkAttrs(change.Attrs); err != nil {
			return nil, err
		}
		if change.Cell < 0 || change.Cell >= len(cells) || !cells[change.Cell].change(change) {
			return nil, fmt.Errorf("cell %d has no such panel, or %w", change.Cell+1, ErrChanged)
		}
	}
	return nb.WithCells(cells)
}

func (c *Cell) change(change AttrChange) (found bool) {
	if c.Kind == SQL {
		c.Attrs = change.over(c.Attrs)
		return true
	}
	all, markers := c.panelMarkers()
	if change.Panel < 0 || change.Panel >= len(markers) {
		return false
	}
	line := &all[markers[change.Panel]]
	was := panelInfo(*line)
	info := fence{info: was}.withAttrs(change.over(parseAttrs(was))).info
	// The comment would end at an arrow in a quoted value.
	*line = strings.Replace(*line, was, strings.ReplaceAll(info, "-->", `--\x3e`), 1)
	c.Text = all.String()
	return true
}

func (change AttrChange) over(attrs map[string]string) map[string]string {
	attrs = maps.Clone(attrs)
	for name, value := range change.Attrs {
		if attrs[name] = value; value == "" {
			delete(attrs, name)
		}
	}
	return attrs
}
