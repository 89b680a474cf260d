package migrate

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ksqlworkbench/ksql/syntax"
)

var notWord = regexp.MustCompile(`[^\pL\pN]+`)

// NextPath returns the path for a new migration, one version after the last file.
func (p *Project) NextPath(name string) (string, error) {
	version := 1
	if len(p.Files) > 0 {
		version = p.Files[len(p.Files)-1].Version + 1
	}
	switch name = strings.Trim(fmt.Sprintf("%.60s", notWord.ReplaceAllString(name, "_")), "_"); {
	case name == "":
		return "", errors.New("a migration's name needs a letter or a digit")
	case version > maxVersion:
		return "", fmt.Errorf("there is no version after %d", maxVersion)
	default:
		return filepath.Join(p.Dir, fmt.Sprintf("V%06d__%s.sql", version, name)), nil
	}
}

// Fresh returns the statements that the files do not have yet. For each stream,
// table, type and connector, it leaves out the first statements about it if the
// files end with those. So a DROP stays before a CREATE that has changed.
func (p *Project) Fresh(statements []string) (fresh []string) {
	earlier, given := map[string][]string{}, map[string][]string{}
	for _, f := range p.Files {
		for _, piece := range syntax.Split(f.text) {
			subject, spelled := identify(piece.Text)
			earlier[subject] = append(earlier[subject], spelled)
		}
	}
	subjects := make([]string, len(statements))
	for i, sql := range statements {
		subject, spelled := identify(sql)
		subjects[i], given[subject] = subject, append(given[subject], spelled)
	}
	known := map[string]int{}
	for subject := range given {
		known[subject] = overlap(earlier[subject], given[subject])
	}
	for i, subject := range subjects {
		if known[subject]--; subject == "" || known[subject] < 0 {
			fresh = append(fresh, statements[i])
		}
	}
	return fresh
}

// Clashes names what the statements would create though it exists by then, after the
// files and the statements before. Such a CREATE fails or, with IF NOT EXISTS, changes nothing.
func (p *Project) Clashes(statements []string) (names []string) {
	exists := map[string]bool{}
	clashes := func(sql string) (subject string, clash bool) {
		tree, err := syntax.ParseStatement(sql)
		if err != nil {
			return "", false
		}
		subject = subjectOf(tree)
		switch s := tree.(type) {
		case *syntax.CreateSource:
			clash, exists[subject] = exists[subject] && !s.OrReplace, true
		case *syntax.CreateType, *syntax.CreateConnector:
			clash, exists[subject] = exists[subject], true
		case *syntax.DropSource, *syntax.DropType, *syntax.DropConnector:
			delete(exists, subject)
		}
		return subject, clash
	}
	for _, f := range p.Files {
		for _, piece := range syntax.Split(f.text) {
			clashes(piece.Text)
		}
	}
	for _, sql := range statements {
		if subject, clash := clashes(sql); clash {
			_, name, _ := strings.Cut(subject, " ")
			names = append(names, name)
		}
	}
	return names
}

// overlap is the length of the longest end of a that begins b.
func overlap(a, b []string) int {
	n := min(len(a), len(b))
	for !slices.Equal(a[len(a)-n:], b[:n]) {
		n--
	}
	return n
}

// identify returns what a statement changes, if anything, and a spelling that ignores layout.
func identify(sql string) (subject, spelled string) {
	tree, err := syntax.ParseStatement(sql)
	if err != nil {
		return sql, sql
	}
	var words []string
	for t := range syntax.Code(sql) {
		if t.Kind == syntax.Word {
			t.Text = t.Value()
		}
		words = append(words, t.Text)
	}
	return subjectOf(tree), strings.TrimSuffix(strings.Join(words, " "), " ;")
}

func subjectOf(tree syntax.Statement) string {
	switch s := tree.(type) {
	case *syntax.CreateSource:
		return "source " + s.Name.Text
	case *syntax.AlterSource:
		return "source " + s.Name.Text
	case *syntax.DropSource:
		return "source " + s.Name.Text
	case *syntax.InsertSelect:
		return "source " + s.Target.Text
	case *syntax.CreateType:
		return "type " + s.Name.Text
	case *syntax.DropType:
		return "type " + s.Name.Text
	case *syntax.CreateConnector:
		return "connector " + s.Name.Text
	case *syntax.DropConnector:
		return "connector " + s.Name.Text
	default:
		return ""
	}
}
