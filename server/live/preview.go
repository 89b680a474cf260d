package live

import (
	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
)

// Preview goes through a notebook's cells in order, with no server, and says what each would do.
type Preview struct {
	script  script
	isTable map[string]bool
}

// NewPreview takes the names of the tables that exist.
func NewPreview(tables []string) *Preview {
	p := &Preview{script: script{session: new(ksql.Client).NewSession()}, isTable: map[string]bool{}}
	for _, name := range tables {
		p.isTable[name] = true
	}
	return p
}

// Previewed is one statement of a cell.
type Previewed struct {
	Kind syntax.Kind
	// Tree is nil if it does not parse.
	Tree syntax.Statement
	// Opening is set for a push query or PRINT.
	Opening *Opening
}

// Opening says how a push query or PRINT begins.
type Opening struct {
	// DefaultFrom is where it starts unless its cell says otherwise: "earliest" or "latest".
	DefaultFrom string `json:"defaultFrom"`
	OnTable     bool   `json:"onTable,omitempty"`
	Reads       Reads  `json:"reads"`
}

// Next takes the next cell. What is wrong in it has its error when it is run.
func (p *Preview) Next(cell string) []Previewed {
	statements, _ := p.script.prepareCell(cell)
	previewed := make([]Previewed, len(statements))
	for i, st := range statements {
		previewed[i] = Previewed{Kind: st.kind, Tree: st.tree}
		if create, ok := st.tree.(*syntax.CreateSource); ok {
			p.isTable[create.Name.Text] = create.Type == syntax.Table
		}
		if st.kind == syntax.Push || st.kind == syntax.Print {
			reads := ReadsOf(st.tree)
			from := startOf(st.tree, st.session, func(name string) bool { return p.isTable[name] })
			previewed[i].Opening = &Opening{DefaultFrom: from, OnTable: len(reads.Sources) > 0 && p.isTable[reads.Sources[0]], Reads: reads}
		}
	}
	return previewed
}
