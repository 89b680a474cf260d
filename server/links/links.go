// Package links keeps view-only links: secrets that each open one notebook to whoever has them.
//
// Only a digest of each secret is kept. A Store is safe for concurrent use.
package links

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// MaxLinks is the most that a Store holds.
const MaxLinks = 1000

// Why a link is refused. Their texts are for whoever holds it.
var (
	ErrUnknown = errors.New("this link has been revoked, or its address is incomplete")
	ErrExpired = errors.New("this link has expired")
	ErrTooMany = fmt.Errorf("there are %d view links, which is the limit: revoke some first", MaxLinks)
)

// Kind is how a link shows its notebook.
type Kind string

// The kinds.
const (
	Screen  Kind = "screen"
	Runbook Kind = "runbook"
)

// A Link has no secret in it.
type Link struct {
	ID   string `json:"id"`
	Kind Kind   `json:"kind"`
	// Path is the notebook's in the workspace.
	Path string `json:"path"`
	// Connection identifies the one that it was made for.
	Connection string `json:"connection"`
	// Label says whom it is for.
	Label   string    `json:"label,omitempty"`
	Created time.Time `json:"created"`
	// Expires is zero for a link that does not.
	Expires time.Time `json:"expires,omitzero"`
}

type stored struct {
	Link
	Digest string `json:"sha256"`
}

// A Store is the links of one workspace. Its zero value keeps them in memory.
type Store struct {
	file   string
	broken error

	mu    sync.Mutex
	links []stored
	uses  map[*use]bool
}

// Create returns the link and its secret, which cannot be had again.
func (s *Store) Create(link Link) (_ Link, secret string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.links) >= MaxLinks {
		return Link{}, "", ErrTooMany
	}
	link.ID, link.Created, secret = rand.Text()[:12], time.Now().UTC().Truncate(time.Second), rand.Text()
	if err := s.replace(append(slices.Clone(s.links), stored{link, digest(secret)})); err != nil {
		return Link{}, "", err
	}
	return link, secret, nil
}

// A secret is random, so a plain hash of it can be neither reversed nor guessed at by timing.
func digest(secret string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(secret))) }

// Find returns the link that a secret opens, or ErrUnknown or ErrExpired.
func (s *Store) Find(secret string) (Link, error) {
	want := digest(secret)
	return s.find(func(l stored) bool { return l.Digest == want })
}

// Current is Find for a link that was found earlier. Its notebook may have moved since.
func (s *Store) Current(id string) (Link, error) {
	return s.find(func(l stored) bool { return l.ID == id })
}

func (s *Store) find(is func(stored) bool) (Link, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.links, is)
	switch {
	case i < 0:
		return Link{}, ErrUnknown
	case !s.links[i].Expires.IsZero() && !time.Now().Before(s.links[i].Expires):
		return Link{}, ErrExpired
	}
	return s.links[i].Link, nil
}

// While returns a context that also ends when a link expires or is revoked.
func (s *Store) While(ctx context.Context, link Link) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.ContainsFunc(s.links, func(l stored) bool { return l.ID == link.ID }) {
		cancel()
		return ctx, cancel
	}
	if s.uses == nil {
		s.uses = map[*use]bool{}
	}
	u := &use{id: link.ID, end: cancel}
	if s.uses[u] = true; !link.Expires.IsZero() {
		u.expiry = time.AfterFunc(time.Until(link.Expires), cancel)
	}
	return ctx, func() { s.forget(u) }
}

// A use is a context from While.
type use struct {
	id     string
	end    context.CancelFunc
	expiry *time.Timer
}

func (s *Store) forget(u *use) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if u.end(); u.expiry != nil {
		u.expiry.Stop()
	}
	delete(s.uses, u)
}

// List returns the links, expired ones too, oldest first.
func (s *Store) List() ([]Link, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	list := make([]Link, len(s.links))
	for i, l := range s.links {
		list[i] = l.Link
	}
	return list, s.broken
}

// Revoke removes a link, if there is one with that id.
func (s *Store) Revoke(id string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.replace(slices.DeleteFunc(slices.Clone(s.links), func(l stored) bool { return l.ID == id })); err != nil {
		return err
	}
	for u := range s.uses {
		if u.id == id {
			u.end()
		}
	}
	return nil
}

// Move makes links follow a notebook or a folder, so that none opens another file that takes its name.
func (s *Store) Move(from, to string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	moved := slices.Clone(s.links)
	for i, l := range moved {
		if strings.HasPrefix(l.Path+"/", from+"/") {
			moved[i].Path = to + strings.TrimPrefix(l.Path, from)
		}
	}
	if slices.Equal(moved, s.links) {
		return nil
	}
	s.links = moved // The file has moved, whether or not that can be saved.
	return s.replace(moved)
}
