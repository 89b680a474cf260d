package functions

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Library is the functions of one engine: the built-in ones and its local ones.
// It is immutable, and a nil Library has only the built-in ones.
type Library struct {
	local  map[string]*Function
	faults []Fault
}

// A Fault says why a file gives no local function, or not all of them.
type Fault struct {
	// Message begins with the file and, if there is one, the line.
	Message string
	// Text is the file's name and contents, which tell what it was meant to declare.
	Text string
}

// NewLibrary joins the overloads of each name into a function.
func NewLibrary(locals []*Local, faults []Fault) *Library {
	l := &Library{local: map[string]*Function{}, faults: faults}
	for _, local := range locals {
		f := l.local[local.Name]
		if f == nil {
			f = &Function{Name: local.Name, Kind: Scalar, Category: LocalCategory}
			l.local[local.Name] = f
		}
		if f.Overloads = append(f.Overloads, local.overload()); f.Doc == "" {
			f.Doc = local.Doc
		}
	}
	return l
}

// All returns every function, ordered by name.
func (l *Library) All() []*Function {
	if l == nil {
		return All()
	}
	all := slices.AppendSeq(All(), maps.Values(l.local))
	slices.SortFunc(all, func(a, b *Function) int { return strings.Compare(a.Name, b.Name) })
	return all
}

// Lookup finds a function by its name, in any case.
func (l *Library) Lookup(name string) (*Function, bool) {
	if l != nil {
		if f, ok := l.local[strings.ToUpper(name)]; ok {
			return f, true
		}
	}
	return Lookup(name)
}

// Faults lists what is wrong with the files of local functions.
func (l *Library) Faults() []Fault {
	if l == nil {
		return nil
	}
	return l.faults
}

// WhyMissing returns the fault of a file that may have been meant to declare a name, or "".
func (l *Library) WhyMissing(name string) string {
	for _, fault := range l.Faults() {
		if strings.Contains(strings.ToUpper(fault.Text), strings.ToUpper(name)) {
			return fault.Message
		}
	}
	return ""
}

// Current returns the overload that now has the types of one that a query was
// planned with, or says why there is none.
func (l *Library) Current(planned *Local) (*Local, error) {
	f, ok := l.Lookup(planned.Name)
	switch why := l.WhyMissing(planned.Name); {
	case !ok && why != "":
		return nil, fmt.Errorf("the local function %s cannot be loaded: %s", planned.Name, why)
	case !ok:
		return nil, fmt.Errorf("the local function %s is gone: it was in %s", planned, planned.Path)
	case f.Category != LocalCategory:
		return nil, fmt.Errorf("the local function %s now has the name of a built-in one", planned.Name)
	}
	for _, o := range f.Overloads {
		if o.Local.SameCalls(planned) && o.Local.Returns.Equal(planned.Returns) {
			return o.Local, nil
		}
	}
	now := mapped(f.Overloads, func(o Overload) string { return o.Local.String() })
	return nil, fmt.Errorf("the local function %s has other types now: %s declares %s", planned, f.Overloads[0].Local.Path, strings.Join(now, ", and "))
}
