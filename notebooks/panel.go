package notebooks

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// A Panel is what can stand on a screen: a SQL cell, or prose that asks to. That
// runs from a line such as <!-- panel {width=4} --> to the next, or to the end of its cell.
type Panel struct {
	// ID goes by its text, so it holds while attributes and other cells change.
	ID    string
	Attrs map[string]string
	Text  string
	// marker is the line of a prose cell that begins it.
	marker int
}

// Panels returns those of each cell.
func (nb *Notebook) Panels() [][]Panel {
	panels, seen := make([][]Panel, len(nb.Cells)), map[string]int{}
	for i, cell := range nb.Cells {
		panels[i] = cell.panels()
		for p, panel := range panels[i] {
			sum := versionOf([]byte(string(cell.Kind) + panel.Text))[:12]
			seen[sum]++
			panels[i][p].ID = fmt.Sprint(sum, "-", seen[sum])
		}
	}
	return panels
}

func (c Cell) panels() (panels []Panel) {
	if c.Kind == SQL {
		return []Panel{{Attrs: c.Attrs, Text: c.Text}}
	}
	all, markers := c.panelMarkers()
	ends := append(slices.Clone(markers), len(all))[1:]
	for i, at := range markers {
		panels = append(panels, Panel{Attrs: parseAttrs(panelInfo(all[at])), Text: all[at+1 : ends[i]].text(), marker: at})
	}
	return panels
}

func (c Cell) panelMarkers() (all lines, markers []int) {
	if !strings.Contains(c.Text, "<!--") {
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

// An AttrChange sets attributes of the Panel with an ID. An empty value removes one.
type AttrChange struct {
	ID    string            `json:"id"`
	Attrs map[string]string `json:"attrs"`
}

// SetAttrs rewrites only the lines that hold the attributes, and returns the notebook's
// new version. It fails with ErrChanged if the text of one of the panels has changed.
func (w *Workspace) SetAttrs(name string, changes []AttrChange) (version string, err error) {
	err = w.edit(name, func(nb *Notebook) ([]byte, error) {
		src, err := nb.withAttrChanges(changes)
		version = versionOf(src)
		return src, err
	})
	return version, err
}

func (nb *Notebook) withAttrChanges(changes []AttrChange) ([]byte, error) {
	cells, panels := slices.Clone(nb.Cells), nb.Panels()
	for _, change := range changes {
		if err := checkAttrs(change.Attrs); err != nil {
			return nil, err
		}
		is := func(panel Panel) bool { return panel.ID == change.ID }
		at := slices.IndexFunc(panels, func(ofCell []Panel) bool { return slices.ContainsFunc(ofCell, is) })
		if at < 0 {
			return nil, fmt.Errorf("the panel's cell %w", ErrChanged)
		}
		cells[at].change(panels[at][slices.IndexFunc(panels[at], is)].marker, change)
	}
	return nb.WithCells(cells)
}

func (c *Cell) change(marker int, change AttrChange) {
	if c.Kind == SQL {
		c.Attrs = change.over(c.Attrs)
		return
	}
	all := splitLines(c.Text)
	was := panelInfo(all[marker])
	info := fence{info: was}.withAttrs(change.over(parseAttrs(was))).info
	// The comment would end at an arrow in a quoted value.
	all[marker] = strings.Replace(all[marker], was, strings.ReplaceAll(info, "-->", `--\x3e`), 1)
	c.Text = all.String()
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
