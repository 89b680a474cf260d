package notebooks

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"
)

// maxRemembered bounds a moveLog. Forgetting loses no edit: the notebook seems
// deleted, and its editor's next save makes a copy.
const maxRemembered = 10_000

const settleTime = 500 * time.Millisecond

// A moveLog lets an editor find its notebook after a rename.
type moveLog struct {
	moves []move
	// latest numbers the last move. It starts from the clock, so that every
	// move is news to an editor from an earlier run.
	latest int64
	// identities recognise a notebook that another program has renamed.
	identities map[string]fs.FileInfo
}

type move struct {
	number   int64
	from, to string
}

func newMoveLog() moveLog {
	return moveLog{latest: time.Now().UnixMicro(), identities: map[string]fs.FileInfo{}}
}

func (l *moveLog) add(from, to string) {
	l.latest++
	l.moves = append(l.moves[max(0, len(l.moves)-maxRemembered):], move{l.latest, from, to})
}

// follow returns where a notebook is now. For one in the trash, it returns
// where it last was and its place there.
func (l *moveLog) follow(base Base) (name, trashed string) {
	name = base.Path
	at := name
	for _, m := range l.moves {
		if m.number > base.Moves && within(at, m.from) {
			if at = m.to + strings.TrimPrefix(at, m.from); !within(at, trashFolder) {
				name = at
			}
		}
	}
	if at != name {
		return name, at
	}
	return name, ""
}

func (w *Workspace) noteIdentity(name string) {
	if len(w.moves.identities) >= maxRemembered {
		clear(w.moves.identities)
	}
	if info, err := w.root.Lstat(name); err == nil {
		w.moves.identities[name] = info
	}
}

// findRenamed looks, once, for the very file that a name had when it was last read.
func (w *Workspace) findRenamed(name string) (found string) {
	was, known := w.moves.identities[name]
	if !known {
		return ""
	}
	delete(w.moves.identities, name)
	tree, _ := w.Tree()
	for _, other := range tree.Notebooks {
		// A new file may be given a deleted one's inode, but not its time as well.
		if is, err := w.root.Lstat(other); err == nil && os.SameFile(was, is) && was.ModTime().Equal(is.ModTime()) && was.Size() == is.Size() {
			return other
		}
	}
	return ""
}

// A TrashedError says that a notebook is in the trash. It is an fs.ErrNotExist.
type TrashedError struct {
	// ID is that of the item which holds it.
	ID string
}

func (*TrashedError) Error() string { return "the notebook is in the trash" }

func (*TrashedError) Unwrap() error { return fs.ErrNotExist }

// locate returns the name that an editor's notebook has now, even with an
// error, and what it holds.
func (w *Workspace) locate(base Base) (name string, src []byte, err error) {
	if err := checkNames(base.Path); err != nil {
		return base.Path, nil, err
	}
	name, trashed := w.moves.follow(base)
	if trashed != "" { // A file that has taken its name since is another notebook.
		if _, err := w.root.Lstat(trashed); err != nil {
			return name, nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
		}
		return name, nil, &TrashedError{ID: strings.Split(strings.TrimPrefix(trashed, trashFolder+"/"), "/")[0]}
	}
	if src, err = w.readSettled(name, base); errors.Is(err, fs.ErrNotExist) {
		if renamed := w.findRenamed(name); renamed != "" {
			w.moves.add(name, renamed)
			src, err = w.readNotebook(renamed)
			return renamed, src, err
		}
	}
	return name, src, err
}

// readSettled gives a file that has become empty a moment to be filled again, since
// many programs empty a file to write it. Taken at its word, it would end every cell.
func (w *Workspace) readSettled(name string, base Base) ([]byte, error) {
	for deadline := time.Now().Add(settleTime); ; time.Sleep(settleTime / 20) {
		src, err := w.readNotebook(name)
		if err != nil || len(src) > 0 || versionOf(src) == base.Version || time.Now().After(deadline) {
			return src, err
		}
	}
}

// Changed loads an editor's notebook if its content or its path has changed,
// and otherwise returns nil. It compares content, so it needs nothing of the
// file system's clock or notifications.
func (w *Workspace) Changed(base Base) (*Document, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	name, src, err := w.locate(base)
	if err != nil {
		return nil, err
	}
	if name == base.Path && versionOf(src) == base.Version {
		w.noteIdentity(name)
		return nil, nil
	}
	return w.document(name, src)
}
