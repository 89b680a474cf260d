// Package migrations turns a notebook's DDL into the next file of a migrations project in the workspace.
package migrations

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ksqlworkbench/ksql/migrate"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/notebooks"
	"ksqlworkbench/server/results"
)

// A Request is a notebook as the page has it.
type Request struct {
	Path string `json:"path"`
	// Name is the migration's.
	Name string `json:"name"`
	// Cells are those that Run all would run.
	Cells  []string          `json:"cells"`
	Params []notebooks.Param `json:"params"`
}

// A Draft is a migration that has not been written.
type Draft struct {
	// Path is in the workspace.
	Path string `json:"path"`
	SQL  string `json:"sql"`
	// Known counts the statements that are left out because earlier migrations have them.
	Known int `json:"known"`
	// Clashes names what it creates a second time, as when a cell was edited after it was saved.
	Clashes []string `json:"clashes,omitempty"`
}

// Next drafts the migration for a notebook in the workspace at dir. It writes nothing.
func Next(dir string, request Request) (Draft, error) {
	statements, err := definitions(request.Cells, request.Params)
	if err != nil {
		return Draft{}, err
	}
	if !slices.ContainsFunc(statements, defines) {
		return Draft{}, errors.New("the notebook has no CREATE, ALTER, DROP or INSERT … SELECT that Run all would run")
	}
	project, err := migrate.Open(projectOf(dir, request.Path))
	if err != nil {
		return Draft{}, err
	}
	fresh := project.Fresh(statements)
	draft := Draft{Known: len(statements) - len(fresh), Clashes: project.Clashes(fresh)}
	for len(fresh) > 0 && !defines(fresh[len(fresh)-1]) { // A setting with nothing after it.
		fresh = fresh[:len(fresh)-1]
	}
	if len(fresh) == 0 {
		return Draft{}, errors.New("earlier migrations have all of the notebook's definitions already")
	}
	file, err := project.NextPath(request.Name)
	if err != nil {
		return Draft{}, err
	}
	if file, err = filepath.Rel(dir, file); err != nil || !filepath.IsLocal(file) {
		return Draft{}, fmt.Errorf("the migrations are in %s, which is outside the workspace", project.Dir)
	}
	draft.Path, draft.SQL = filepath.ToSlash(file), strings.Join(fresh, "\n\n")+"\n"
	if notebooks.SecretReference.MatchString(draft.SQL) {
		draft.SQL = "-- This names secrets, which only 'workbench migrate --config FILE' fills in.\n\n" + draft.SQL
	}
	return draft, nil
}

// projectOf returns the nearest folder at or above a notebook that has a project's properties, or else the workspace.
func projectOf(dir, notebook string) string {
	for folder := path.Dir(path.Clean("/" + notebook)); folder != "/"; folder = path.Dir(folder) {
		if _, err := os.Stat(filepath.Join(dir, folder, migrate.PropertiesFile)); err == nil && filepath.IsLocal(folder[1:]) {
			return filepath.Join(dir, folder)
		}
	}
	return dir
}

func defines(sql string) bool {
	return slices.Contains([]syntax.Kind{syntax.DDL, syntax.Persistent, syntax.Connector}, syntax.Classify(sql))
}

// definitions returns the statements that define something, and each SET and UNSET, as they would be sent.
func definitions(cells []string, params []notebooks.Param) (kept []string, err error) {
	variables := syntax.Definitions{}
	for _, cell := range cells {
		for _, piece := range syntax.Split(cell) {
			kind := syntax.Classify(piece.Text)
			if kind != syntax.Setting && kind != syntax.Unknown && !defines(piece.Text) {
				continue
			}
			bound, err := notebooks.Bind(piece.Terminated(), params, variables)
			var tree syntax.Statement
			if err == nil {
				tree, err = check(bound.Text, kind)
			}
			if fault, ok := errors.AsType[*syntax.Error](err); ok {
				err = errors.New(results.Redact(bound.Text, fault.Msg))
			}
			if err != nil {
				opening, _, _ := strings.Cut(results.MaskStatement(piece.Text), "\n")
				return nil, fmt.Errorf("in “%.60s”, %w", opening, err)
			}
			if !variables.Apply(tree) {
				kept = append(kept, bound.Text)
			}
		}
	}
	return kept, nil
}

// check keeps a password out of a file that is meant for version control.
func check(sql string, kind syntax.Kind) (syntax.Statement, error) {
	tree, err := syntax.ParseStatement(sql)
	if _, defines := tree.(*syntax.Define); err != nil || defines {
		return tree, err
	}
	if (kind == syntax.Connector || kind == syntax.Setting) && results.MaskStatement(sql) != sql {
		return nil, errors.New("a password would be written to the file: name it as ${secret.NAME}, or leave its cell out of Run all")
	}
	return tree, nil
}
