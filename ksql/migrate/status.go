package migrate

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"
)

// State is where a version stands.
type State string

// The metadata has the first three. The others come from comparing it with the files.
const (
	Running  State = "RUNNING"
	Migrated State = "MIGRATED"
	Failed   State = "ERROR"
	Pending  State = "PENDING"
	Skipped  State = "SKIPPED" // a later version was applied without it
	Changed  State = "CHANGED" // since it was applied
	Missing  State = "MISSING" // it was applied, and its file is gone
)

// An Entry is one version, of the files or of the metadata.
type Entry struct {
	Version int
	Name    string
	State   State
	// Started and Completed are zero where that has not happened.
	Started, Completed time.Time
	// Problem names the file and says what is wrong. It is empty for Migrated and Pending.
	Problem string

	file *File
}

// Status lists every version in order. It writes nothing.
func (m *Migrator) Status(ctx context.Context) ([]Entry, error) {
	h, err := m.readHistory(ctx)
	if err != nil {
		return nil, err
	}
	return m.Project.compare(h), nil
}

func (p *Project) compare(h history) []Entry {
	files := map[int]*File{}
	for key := range h.records {
		if version, err := strconv.Atoi(key); err == nil {
			files[version] = nil
		}
	}
	for i, f := range p.Files {
		files[f.Version] = &p.Files[i]
	}
	var entries []Entry
	latest, _ := strconv.Atoi(h.latest())
	for _, version := range slices.Sorted(maps.Keys(files)) {
		r := h.records[strconv.Itoa(version)]
		e := Entry{Version: version, Name: r.name, Started: timeOf(r.startedOn), Completed: timeOf(r.completedOn), file: files[version]}
		subject := fmt.Sprintf("version %d (%s)", version, r.name)
		if e.file != nil {
			e.Name, subject = e.file.Name, e.file.Path
		}
		if e.State, e.Problem = judge(e, r, latest); e.Problem != "" {
			e.Problem = subject + " " + e.Problem
		}
		entries = append(entries, e)
	}
	return entries
}

func judge(e Entry, r record, latest int) (state State, problem string) {
	switch state := State(r.state); {
	case state == Migrated && e.file == nil:
		return Missing, "was applied, and its file is gone: put it back"
	case state == Migrated && r.checksum == checksum(e.file.raw):
		return Migrated, ""
	case state == Migrated && e.file.differsInLineEndings(r.checksum):
		return Changed, "has other line endings than when it was applied, and the checksum counts them: change them back, and mark the files -text in .gitattributes"
	case state == Migrated:
		return Changed, "has changed since it was applied: undo that, and make the change in a new migration"
	case e.Version < latest:
		return Skipped, fmt.Sprintf("is older than version %d, which was applied without it: renumber it to have it applied", latest)
	case state == Running:
		return Running, "is being applied, or was when its run was cut off"
	case state == Failed:
		return Failed, "failed. " + r.errorReason
	default:
		return Pending, ""
	}
}

func timeOf(millis string) time.Time {
	n, err := strconv.ParseInt(millis, 10, 64)
	if err != nil {
		return time.Time{}
	}
	return time.UnixMilli(n).UTC()
}
